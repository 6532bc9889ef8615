"""How real DGI's discriminator finds each node, with its true features and with shuffled ones."""

import streamlit as st

from dashboard.explore.inside import figures
from dashboard.explore.inside.subject import Subject, chart
from dashboard.shared.text import literal
from nrl_core.view.sheets import Workings, heated


def show(subject: Subject) -> Workings:
    real, corrupted = subject.run.inside["realness"]
    left, right = st.columns([2, 1], gap="medium")
    with left:
        chart(figures.histograms({"Real": real, "Corrupted": corrupted}, "The discriminator's score"), "realness")
    right.markdown(
        f"The score of **{literal(subject.name())}** is {real[subject.node]:.2f} in the real graph, and "
        f"{corrupted[subject.node]:.2f} when the features are shuffled among the nodes."
    )
    right.caption(
        f"Training pushes real nodes towards 1 and corrupted ones towards 0. Now {(real > 0.5).mean():.0%} of the real "
        f"and {(corrupted > 0.5).mean():.0%} of the corrupted score above 0.5."
    )
    sheets = [
        heated(f"{title}: larger and redder nodes score as more real", scores, 1, fair=True)
        for title, scores in (("The real graph", real), ("With shuffled features", corrupted))
    ]
    return Workings("realness", subject.node, sheets)

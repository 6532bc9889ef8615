"""How much of the graph the embedding gives back, and the edges that it explains least."""

import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.scores import figure_row
from dashboard.explore.tabs import picking
from dashboard.shared.charts import curves
from nrl_core.evaluation.reconstruct import why_no_reconstruction
from nrl_core.runs import questions
from nrl_core.view.colouring import VERMILION
from nrl_core.view.messages import LinkSet, ranked_links


def show(findings: Findings) -> list[LinkSet]:
    asker, reason = findings.session.asker, why_no_reconstruction(findings.data.graph)
    if reason or (found := asker.answer("reconstruction", questions.reconstruction(findings.run))) is None:
        st.caption(reason or asker.status("reconstruction", "Ranking the pairs…"))
        return []
    pairs, count = found.arrays["unlikely_pairs"], findings.link_count("reconstruction")
    left, middle, right = st.columns([1.3, 1.2, 1], gap="medium")
    with left:
        picking.pair_table(findings, "unlikely", pairs, {"Score": found.arrays["unlikely_scores"]}, 280)
    with middle:
        line = {"Embedding": found.arrays["reconstruction_precision"]}
        chart = curves(line, "k most similar pairs", "Precision@k")
        st.plotly_chart(chart, key="reconstruction", config=picking.CHART_CONFIG)
    with right:
        figure_row(found, "reconstruction_precision_at_k", "reconstruction_map")
        about = f"The table lists the least likely edges, by {found.facts['reconstruction_scorer']}. "
        about += "Training saw all of these edges, so this measures fit, not foresight."
        st.caption(" ".join([about, *found.notes]))
        count = picking.choose_count(findings, "reconstruction", "Least likely edges to draw", count, len(pairs))
    return ranked_links("Least likely edge", pairs, count, findings.session.selection, VERMILION)

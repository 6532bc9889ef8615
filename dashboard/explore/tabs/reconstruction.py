"""How much of the graph the embedding gives back, and the edges that it explains least."""

import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.scores import figure_row
from dashboard.explore.tabs import picking
from dashboard.explore.tabs.links import choose_count
from dashboard.shared.charts import curves
from nrl_core.evaluation.reconstruct import why_no_reconstruction
from nrl_core.runs import questions
from nrl_core.view.colouring import VERMILION
from nrl_core.view.messages import LinkSet


def show(findings: Findings) -> list[LinkSet]:
    asker, reason = findings.session.asker, why_no_reconstruction(findings.data.graph)
    if reason or (found := asker.answer("reconstruction", questions.reconstruction(findings.run))) is None:
        st.caption(reason or asker.status("reconstruction", "Ranking the pairs…"))
        return []
    left, right = st.columns(2, gap="medium")
    with left:
        count = choose_count(findings, "Least likely edges to draw", len(findings.data.graph.pairs))
        pairs = found.arrays["unlikely_pairs"][:count]
        picking.pair_table(findings, "unlikely", pairs, {"Score": found.arrays["unlikely_scores"][:count]})
    with right:
        figure_row(found, "reconstruction_precision_at_k", "reconstruction_map")
        line = {"Embedding": found.arrays["reconstruction_precision"]}
        st.plotly_chart(
            curves(line, "k most similar pairs", "Precision@k"), key="reconstruction", config=picking.CHART_CONFIG
        )
    about = f"Pairs are ranked by {found.facts['reconstruction_scorer']}. "
    about += "Training saw all of these edges, so this measures fit, not foresight."
    st.caption(" ".join([about, *found.notes]))
    return [LinkSet("Least likely edge", pairs, VERMILION, dashed=False)]

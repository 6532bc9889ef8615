"""The Nodes tab, top to bottom."""

import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.nodes import neighbours, profile, selections, similar, table
from nrl_core.view.messages import LinkSet

TABLE, SIMILAR, NEIGHBOURS = VIEWS = ("Table", "More like these", "Neighbours")


def show(findings: Findings) -> list[LinkSet] | None:
    session = findings.session
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        key = session.key("nodes-view")
        view = st.segmented_control("View", VIEWS, default=TABLE, required=True, key=key, label_visibility="collapsed")
        total = f"{findings.data.graph.rows:,} {findings.unit}s"
        if count := len(session.selection):
            st.markdown(f"**{count:,}** of {total} selected", width="stretch")
        else:
            st.markdown(
                f":gray[All {total}. Lasso some, or drag across a chart, to see what sets them apart.]", width="stretch"
            )
        selections.menu(findings)
    if view == NEIGHBOURS:
        return neighbours.show(findings)
    # While she reads a group, predicted links would only hide it.
    drawn: list[LinkSet] | None = [] if count > 2 else None
    if view == SIMILAR:
        similar.show(findings)
        return drawn
    left, right = st.columns([1.35, 1], gap="small")
    with left:
        table.show(findings)
    with right:
        profile.show(findings)
    return drawn

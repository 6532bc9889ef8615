"""For one node, its neighbours in the graph beside its nearest vectors."""

import numpy as np
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.tabs import picking
from dashboard.shared.text import literal
from nrl_core.inside.inspection import nearest_rows
from nrl_core.view.messages import LinkSet

LEAST_SHOWN, MOST_SHOWN = 5, 50


def show(findings: Findings) -> list[LinkSet] | None:
    data, selection = findings.data, findings.session.selection
    if len(selection) != 1:
        st.caption(f"Click one {findings.unit} in a picture, or find it by name, to see what lies next to it.")
        return None
    row = int(selection[0])
    name = literal(data.display_names[row])
    linked = data.graph.neighbours(row) if data.level == "node" else np.empty(0, dtype=int)
    count = int(np.clip(len(linked), LEAST_SHOWN, MOST_SHOWN)) if data.level == "node" else 10
    near, scores = nearest_rows(findings.run, row, count)
    measure = {"Cosine" if findings.run.record.facts["metric"] == "cosine" else "Distance": scores}
    if data.level == "graph":
        st.markdown(f"**The graphs nearest to graph {name}**")
        picking.table(findings, "nearest", picking.described(data, near) | measure, near)
        return None
    is_linked = np.isin(near, linked)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**Neighbours of {name} in the graph** ({len(linked):,})")
        picking.table(
            findings, "linked", picking.described(data, linked) | {"Also near": np.isin(linked, near)}, linked
        )
    with right:
        st.markdown(f"**Its {len(near)} nearest vectors** ({is_linked.sum()} of them linked to it)")
        picking.table(findings, "nearest", picking.described(data, near) | measure | {"Linked": is_linked}, near)
    strangers = near[~is_linked]
    return [LinkSet("Near but not linked", np.column_stack([np.full(len(strangers), row), strangers]))]

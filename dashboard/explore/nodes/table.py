"""The sortable table of the selection, or of everything."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.explore import analyses
from dashboard.explore.colours import COMMUNITY
from dashboard.explore.findings import Findings
from dashboard.explore.tabs import picking
from dashboard.shared import choosing
from nrl_core.analysis import node_table
from nrl_core.analysis.columns import free_name, label_heading
from nrl_core.base.record import Record
from nrl_core.runs.run import Run

MOST_LISTED = 5_000
HEIGHT = 308
TITLES = {
    "side": "Kind",
    "label": "",
    "predicted_label": "Predicted",
    "cluster": "Cluster",
    "community": "Community",
    "degree": "Degree",
    "nodes": "Nodes",
    "pagerank": "PageRank × n",
    "betweenness": "Betweenness",
    "outlier_score": "Outlier score",
}


def _everything(
    run: Run, clusters: Record | None, centrality: Record | None, communities: Record | None
) -> dict[str, np.ndarray]:
    data = run.data
    found = node_table.classes_and_clusters(run, clusters) | node_table.structure(run, centrality, communities)
    if "pagerank" in found:
        found["pagerank"] = found["pagerank"] * data.graph.nodes
    table = {data.level.capitalize(): data.display_names}
    titles = TITLES | {"label": free_name(label_heading(data) or "Class", [*table, *TITLES.values()])}
    table |= {title: found[name] for name, title in titles.items() if name in found}
    for name, values in node_table.own_columns(data).items():
        is_whole = values.dtype != object and np.all((values % 1 == 0) & (abs(values) < 2**53), where=~np.isnan(values))
        table[free_name(name, table)] = pd.array(values, dtype="Int64") if is_whole else values
    return table | ({} if data.names is None else {free_name("Id", table): data.ids})


def _leading(findings: Findings, table: dict[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
    """The browser sorts only what it is sent, so a longer table is cut after sorting here."""
    numbers = {
        name: name for name, values in table.items() if values.dtype != object and name not in ("Cluster", "Community")
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(f"The {MOST_LISTED:,} with the", width="content")
        key = findings.session.key("table-order")
        end = st.selectbox("End", ("highest", "lowest"), key=f"{key}:end", label_visibility="collapsed", width=120)
        name = choosing.choose("Sort by", numbers, None, key, label_visibility="collapsed", width=190)
    values = pd.Series(table[name][rows], dtype=float)
    return rows[values.sort_values(ascending=end == "lowest", kind="stable").index[:MOST_LISTED]]


def show(findings: Findings) -> None:
    session, data = findings.session, findings.data
    centrality = analyses.centrality(findings)
    is_wanted = session.choices.groups or session.choices.colour == COMMUNITY
    communities = analyses.communities(findings) if is_wanted else None
    table = session.kept("node table", _everything, findings.run, findings.clusters(), centrality, communities)
    # A click in the table selects that row in the pictures, and must not shrink the table to it.
    chosen = session.selection_outside("table:nodes")
    rows = chosen if len(chosen) else np.arange(data.graph.rows)
    if len(rows) > MOST_LISTED:
        rows = _leading(findings, table, rows)
    elif data.level == "node":
        rows = rows[np.argsort(-data.graph.degrees[rows], kind="stable")]
    picking.table(findings, "nodes", {name: values[rows] for name, values in table.items()}, rows, HEIGHT)
    if centrality:
        sources = centrality.facts["sources"]
        sampled = f" Betweenness is estimated from {sources:,} starting nodes." if sources < data.graph.nodes else ""
        st.caption(
            f"PageRank × n is 1 for the average node. "
            f"An outlier score of 1 means that its neighbours lie no nearer than strangers.{sampled}"
        )

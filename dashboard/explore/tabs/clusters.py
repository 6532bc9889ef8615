"""k-means on the full vectors, against the classes."""

import numpy as np
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.scores import figure_row
from dashboard.explore.tabs import picking
from dashboard.shell import first_pass
from nrl_core.base.record import Record
from nrl_core.view.colouring import by_cluster

MOST_FURTHER_CLUSTERS = 30
"""How far the slider goes beyond the run's own k."""
MOST_LINES = 30


def _choose_k(findings: Findings) -> None:
    session, run = findings.session, findings.run
    own = int(run.record.facts.get("k", 2))
    most = min(max(20, own + min(own, MOST_FURTHER_CLUSTERS)), len(run.vectors))
    if most > 2:
        current = int(np.clip(session.choices.amounts["k"] or own, 2, most))
        about = "How many groups k-means makes. Purity rises with k even by chance, so read the two together."
        k = st.slider("Clusters (k)", 2, most, current, key=session.key(f"k:{run.data.digest}:{own}"), help=about)
        session.choices.amounts["k"] = 0 if k == np.clip(own, 2, most) else k


def _heat_map(findings: Findings, clusters: Record) -> None:
    labels, found = findings.data.labels, clusters.arrays["clusters"]
    colouring = by_cluster(findings.data, clusters)
    assert colouring is not None
    if labels is None or "cluster_table" not in clusters.arrays:
        st.caption("With no classes to compare with, clusters are judged by the graph's edges and by their shape.")
        return
    rows = clusters.arrays["cluster_rows"]
    shown, classes = picking.class_side("Class", labels)
    table = clusters.arrays["cluster_table"][:, shown]
    numbers = np.argsort(-table.sum(axis=1), kind="stable")[: min(MOST_LINES, table.any(axis=1).sum())]
    numbers = numbers[np.argsort(clusters.arrays["cluster_matches"][numbers])]  # agreement then shows as a diagonal
    side = (
        "Cluster" + (f" ({len(numbers)} of {len(table)})" if len(numbers) < len(table) else ""),
        [str(each + 1) for each in numbers],
        [colouring.colour(int(np.argmax(found == each))) for each in numbers],
    )

    def members(line: int, column: int) -> np.ndarray:
        return rows[(found[rows] == numbers[line]) & (labels.primary[rows] == shown[column])]

    picking.grid(findings, "clusters", table[numbers], (side, classes), members)
    unseen = " whose labels the method did not see" if findings.run.record.facts["supervised"] else ""
    st.caption(f"Counted over the {len(rows):,} labelled {findings.unit}s{unseen}. Click a cell to select them.")


def show(findings: Findings) -> None:
    left, right = st.columns([1, 2.4], gap="medium")
    with left:
        _choose_k(findings)
    if (clusters := findings.clusters()) is None:
        right.caption(findings.session.asker.status("clusters", "Clustering…"))
        return
    with right:
        figure_row(clusters, "purity", "nmi", "ari", "clustering_accuracy", "modularity", "silhouette")
    if not first_pass.holds_charts_back():
        _heat_map(findings, clusters)
    if clusters is not findings.run.record and clusters.notes:
        st.caption(" ".join(clusters.notes))

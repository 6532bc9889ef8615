"""The Clusters tab, top to bottom."""

import numpy as np
import streamlit as st

from dashboard.explore import analyses, colours
from dashboard.explore.clusters import groups, probes
from dashboard.explore.findings import Findings
from dashboard.explore.scores import figure_row
from dashboard.explore.session import session
from dashboard.explore.tabs import picking
from nrl_core.base.record import Record
from nrl_core.view.colouring import by_cluster
from nrl_core.view.messages import LinkSet

MOST_FURTHER_CLUSTERS = 30
"""How far the slider goes beyond the run's own k."""
MOST_LINES = 30
GROUPINGS = {"": "k-means", "leiden": "Leiden"}
GROUPS, BRIDGES, CLASSES, PROBES = "Groups", "Bridges", "Against the classes", "What do the vectors know?"


def _choose_k(findings: Findings) -> None:
    session, run = findings.session, findings.run
    own = int(run.record.facts.get("k", 2))
    # An address may ask for more; the slider then keeps that range while it moves.
    asked = st.session_state.setdefault(session.key(f"asked k:{run.data.digest}"), int(session.choices.amounts["k"]))
    most = min(max(MOST_FURTHER_CLUSTERS, asked, own + min(own, MOST_FURTHER_CLUSTERS)), len(run.vectors))
    if most > 2:
        current = int(np.clip(session.choices.amounts["k"] or own, 2, most))
        about = "How many groups k-means makes. Purity rises with k even by chance, so read the two together."
        k = st.slider(
            "Clusters (k)", 2, most, current, key=session.key(f"k:{run.data.digest}:{own}"), help=about, width=190
        )
        session.choices.amounts["k"] = 0 if k == np.clip(own, 2, most) else k


def _heat_map(findings: Findings, clusters: Record) -> None:
    labels, found = findings.data.labels, clusters.arrays["clusters"]
    colouring = by_cluster(findings.data, clusters)
    assert colouring is not None and labels is not None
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


def _colour_by_grouping(key: str) -> None:
    """The table's numbers mean nothing until the pictures have them."""
    page = session()
    if page.choices.groups == st.session_state[key]:  # Streamlit may call this when nothing was chosen.
        return
    page.choices.groups = st.session_state[key]
    page.choices.colour = colours.COMMUNITY if page.choices.groups else colours.CLUSTER
    page.edition += 1


def _choose_grouping(findings: Findings) -> bool:
    """Returns whether Leiden is chosen."""
    if findings.unit != "node" or not findings.data.graph.edges:
        return False
    page = findings.session
    key, about = (
        page.key("groups"),
        "k-means groups the vectors. Leiden groups the graph by its edges alone, so it is the baseline.",
    )
    current = page.choices.groups if page.choices.groups in GROUPINGS else ""
    look = {"format_func": GROUPINGS.__getitem__, "help": about, "on_change": _colour_by_grouping, "args": (key,)}
    return bool(st.segmented_control("Grouped by", list(GROUPINGS), default=current, required=True, key=key, **look))  # type: ignore[call-overload]


def show(findings: Findings) -> list[LinkSet]:
    """No predicted links are drawn, since they would hide the groups."""
    page = findings.session
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if not (is_leiden := _choose_grouping(findings)):
            _choose_k(findings)
        communities = analyses.communities(findings)
        if (grouping := communities if is_leiden else findings.clusters()) is None:
            st.caption(page.asker.status("communities" if is_leiden else "clusters", "Clustering…"))
            return []
        baseline = {"leiden_modularity": communities.scores["modularity"]} if communities and not is_leiden else {}
        scored = Record.merge([grouping, Record(baseline)])
        figure_row(scored, "modularity", "purity", "nmi", "silhouette", unit=findings.unit)
    offered = {
        GROUPS: True,
        BRIDGES: findings.unit == "node",
        CLASSES: "cluster_table" in grouping.arrays,
        PROBES: True,
    }
    views, word = [name for name, fits in offered.items() if fits], "community" if is_leiden else "cluster"
    key = f"clusters-view:{len(views)}"
    view = st.segmented_control("View", views, default=GROUPS, required=True, key=key, label_visibility="collapsed")
    if view == GROUPS:
        groups.table(findings, grouping, word)
    elif view == BRIDGES:
        groups.bridge_table(findings, grouping, word)
    elif view == CLASSES:
        _heat_map(findings, grouping)
        figure_row(grouping, "ari", "clustering_accuracy")
    else:
        probes.show(findings)
    if grouping is not findings.run.record and grouping.notes:
        st.caption(" ".join(grouping.notes))
    return []

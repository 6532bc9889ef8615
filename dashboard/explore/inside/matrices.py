"""The matrix that a method factorises beside what comes back, and the nodes' shares in its factors."""

import numpy as np
import streamlit as st

from dashboard.explore.inside import figures
from dashboard.explore.inside.subject import Subject, chart, percent
from dashboard.shared.linked_view import multiples
from dashboard.shared.text import counted, literal
from nrl_core.base.record import Record
from nrl_core.inside import matrices
from nrl_core.view.colouring import BLUE, VERMILION, by_cluster
from nrl_core.view.sheets import Panel, Sheet, Strokes, Workings, heated

MOST_FACTORS, WIDEST = 6, 6


def _partners(subject: Subject, found: Record) -> Workings:
    node = subject.node
    if not len(rows := found.arrays.get("partners", ())):
        return Workings("partners", node, [subject.star()])
    values = found.arrays["partner_values"]
    pairs, is_edge = np.column_stack([np.full(len(rows), node), rows]), np.isin(rows, subject.graph.neighbours(node))
    width = WIDEST / float(values.max())
    strokes = [
        Strokes(pairs[is_edge], values[is_edge], width, BLUE),
        Strokes(pairs[~is_edge], values[~is_edge], width, VERMILION, dashed=True),
    ]
    caption = f"The top of {subject.name()}'s rebuilt row; dashes are not edges"
    sheet = Sheet(caption, np.asarray(rows), strokes=strokes, labels=[f"{value:.2g}" for value in values])
    return Workings("partners", node, [sheet], focus=np.append(rows, node))


def side_by_side(subject: Subject) -> Workings | None:
    run, method = subject.run, subject.method
    is_large = subject.graph.nodes > matrices.MOST_CELLS
    is_local = is_large and subject.choose("Part", ("Whole matrix", "Around the node")) != "Whole matrix"
    parts = method.target_parts(run.vectors.shape[1]) if method else ()
    part = subject.choose("Matrix", range(len(parts)), parts.__getitem__) if parts else 0
    if (clusters := subject.findings.clusters()) is None:
        st.caption(subject.findings.session.asker.status("clusters", "Clustering…"))
        return None
    codes, colouring = clusters.arrays["clusters"], by_cluster(run.data, clusters)
    question = matrices.side_by_side(run, method, codes, subject.node, is_local=is_local, part=part)
    if (found := subject.ask(question, "Rebuilding the matrix…")) is None or colouring is None:
        return None
    rows, block = found.arrays["rows"], found.facts["block"]
    names = [f"Cluster {code + 1}" for code in codes[rows]] if block > 1 else run.data.display_names[rows].tolist()
    is_square = found.facts["columns"] == "nodes"
    columns = names if is_square else [f"Feature {column + 1}" for column in found.arrays["columns"]]
    pair = dict(zip(found.facts["names"], (found.arrays["target"], found.arrays["rebuilt"]), strict=True))
    marked = np.flatnonzero(rows == subject.node).tolist() if block == 1 else []
    chart(figures.matrices(pair, names, columns, list(map(colouring.colour, rows)), marked), "matrices")
    st.caption(
        "Rows are nodes, ordered by their cluster, whose colour is at the side. "
        + ("Columns are the same nodes. " if is_square else "Columns are the features that differ most by cluster. ")
        + (f"Each row of cells is the mean of about {block:.0f} nodes. " if block >= 1.5 else "")
        + (f"The outline is the row of {literal(subject.name())}. " if marked else "")
        + "Each side has its own scale."
    )
    return _partners(subject, found)


def memberships(subject: Subject) -> Workings:
    shares = matrices.memberships(subject.run.vectors)
    own, sizes = shares[subject.node], shares.sum(axis=0)
    factors = np.lexsort((-sizes, -own.round(3)))
    sheets = [heated(f"Each node's share in factor {each + 1}", shares[:, each], 1) for each in factors[:MOST_FACTORS]]
    panels = [
        Panel(f"Factor {each + 1}: {percent(own[each])}", f"holds {percent(sizes[each] / len(shares))} of all", place)
        for place, each in enumerate(factors[:MOST_FACTORS])
    ]
    multiples()
    st.caption(
        f"The shares of {literal(subject.name())} in its largest of the {counted(len(factors), 'factor')}. Larger and "
        f"redder nodes belong more firmly; {(shares.max(axis=1) > 0.8).mean():.0%} of the nodes have over 80% in one."
    )
    return Workings("memberships", subject.node, sheets, panels)

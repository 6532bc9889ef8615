"""Neighbours and pooling levels of a finished run, in NumPy alone, so that the server can compute them on a click."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from nrl_core.backends.neighbours import nearest
from nrl_core.base.graph import Graph, as_csr
from nrl_core.layouts import LIGHT_NODES, draw
from nrl_core.runs.run import Run

LEAST_SOFT_WEIGHT = 0.5
"""An edge that only soft assignment makes is left out if it stands for less than this share of one edge."""


def nearest_rows(run: Run, row: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The closest other rows by the run's metric, and their cosine similarities or distances."""
    rows, scores = nearest(run.vectors, count, metric=run.record.facts["metric"], rows=np.array([row]))
    return rows[0], scores[0]


@dataclass(frozen=True, eq=False)
class Drawing:
    """A small graph, ready to draw."""

    points: np.ndarray
    pairs: np.ndarray
    nodes: np.ndarray
    """Which node of the collection, or which cluster, each point is."""
    weights: np.ndarray | None = None
    sizes: np.ndarray | None = None
    is_partial: bool = False
    soft_pairs: np.ndarray = field(default_factory=lambda: np.empty((0, 2), int))
    """Clusters that SᵀAS links though no edge joins their members, because nodes have shares in other clusters too."""


def member_drawing(collection: Graph, index: int) -> Drawing:
    """One graph of a collection. Of a large one, only the part around its best-linked node, to stay quick."""
    graph = collection.member(index)
    nodes = np.arange(graph.nodes)
    if is_partial := graph.nodes > LIGHT_NODES:
        reached = sparse.csgraph.breadth_first_order(graph.simple, graph.degrees.argmax(), return_predecessors=False)
        nodes = np.sort(reached[:LIGHT_NODES])
        graph = Graph(as_csr(graph.simple[nodes][:, nodes]))
    return Drawing(draw(graph, 0), graph.pairs, nodes + collection.offsets[index], is_partial=is_partial)


@dataclass(frozen=True, eq=False)
class PoolingLevel:
    """One step of pooling: a graph, what happens to each of its nodes, and the graph that is left."""

    before: Drawing
    after: Drawing
    clusters: np.ndarray | None = None
    """For DiffPool: each node's likeliest cluster."""
    strengths: np.ndarray | None = None
    """How firmly each node belongs to its cluster or, where nodes are kept or dropped, its score."""
    kept: np.ndarray | None = None
    capacity: int = 0
    """How many clusters were on offer."""


def _coarsened(before: Drawing, clusters: np.ndarray, adjacency: np.ndarray) -> Drawing:
    """The clusters in use, linked where their members are."""
    used, members = np.unique(clusters, return_inverse=True)
    weights = adjacency[np.ix_(used, used)]
    linked = np.zeros(weights.shape, bool)
    linked[tuple(members[before.pairs].T)] = True
    linked = (linked | linked.T) & ~np.eye(len(used), dtype=bool)
    # It gets a layout of its own: in a symmetric molecule, the members of different clusters have the same centre.
    points = draw(Graph(as_csr(linked)), 0)
    agreement = (points[members] * (before.points - before.points.mean(axis=0))).sum(axis=0)
    pairs = np.argwhere(np.triu(linked))
    return Drawing(
        np.where(agreement < 0, -points, points),
        pairs,
        used,
        weights[tuple(pairs.T)],
        np.bincount(members, before.sizes),
        soft_pairs=np.argwhere(np.triu(~linked & (weights >= LEAST_SOFT_WEIGHT), k=1)),
    )


def _kept_part(before: Drawing, kept: np.ndarray) -> Drawing:
    pairs = before.pairs[kept[before.pairs].all(axis=1)]
    return Drawing(before.points[kept], (np.cumsum(kept) - 1)[pairs], before.nodes[kept])


def pooling_levels(run: Run, index: int, drawing: Drawing) -> list[PoolingLevel]:
    """What a pooling method did to one graph, level by level. Empty for methods that do not pool."""
    inside = run.inside
    levels: list[PoolingLevel] = []
    while True:
        number, before = len(levels) + 1, levels[-1].after if levels else drawing
        if (assignment := inside.get(f"assignment_{number}")) is not None:
            shares = (assignment if number == 1 else assignment[index])[before.nodes].astype(np.float32)
            clusters = shares.argmax(axis=1)
            after = _coarsened(before, clusters, inside[f"coarse_{number}"][index].astype(np.float32))
            levels.append(PoolingLevel(before, after, clusters, shares.max(axis=1), capacity=shares.shape[1]))
        elif (kept := inside.get(f"kept_{number}")) is not None and len(before.nodes):
            scores = inside[f"score_{number}"] if f"score_{number}" in inside else inside["order"] + 1
            kept = kept[before.nodes].astype(bool)
            levels.append(PoolingLevel(before, _kept_part(before, kept), strengths=scores[before.nodes], kept=kept))
        else:
            return levels

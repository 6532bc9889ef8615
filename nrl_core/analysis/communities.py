"""Leiden communities (Traag, Waltman and van Eck, 2019), from the edges alone, and the nodes that bridge groups."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from nrl_core.base.dataset import Dataset, Split
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.evaluation.cluster import by_size, judged

MOST_TRIED_EDGES = 50_000
"""A graph up to this size gets the best of several trials."""


def leiden(graph: Graph) -> np.ndarray:
    """Community numbers, the largest first. Nodes without edges share one."""
    # scikit-network's Leiden draws on the C library's unseeded generator, so its answer would change between calls.
    from graspologic_native import leiden_csr

    links = graph.simple
    matrix = links.indptr.astype(np.int64), links.indices, links.data.astype(np.float64) / links.data.mean()
    trials = 5 if graph.edges <= MOST_TRIED_EDGES else 1
    _, found = leiden_csr(*matrix, graph.nodes, iterations=2, trials=trials, seed=1)
    numbers = np.array([found.get(node, -1) for node in range(graph.nodes)])
    return by_size(np.where(graph.degrees > 0, numbers, -1))


def communities(data: Dataset, split: Split | None, supervised: bool) -> Record:
    """Judged on the same rows as the run's clusters, so that the two can stand side by side."""
    return judged(data, leiden(data.graph), split, supervised)


@dataclass(frozen=True, eq=False)
class Bridges:
    rows: np.ndarray
    outside: np.ndarray
    """How many of each one's neighbours are in other groups."""
    reaches: list[np.ndarray]
    """Those groups, the most linked first."""


def bridges(graph: Graph, groups: np.ndarray, most: int) -> Bridges:
    """The nodes with the most neighbours in other groups; among equals, those that reach the most groups."""
    source, target = graph.simple.nonzero()
    crosses = groups[source] != groups[target]
    ends = (source[crosses], groups[target[crosses]])
    counts = sparse.csr_array((np.ones(crosses.sum(), int), ends), shape=(graph.nodes, groups.max() + 1))
    outside = counts.sum(axis=1)
    rows = np.lexsort((-np.diff(counts.indptr), -outside))[: min(most, np.count_nonzero(outside))]
    spans = [slice(counts.indptr[row], counts.indptr[row + 1]) for row in rows]
    return Bridges(
        rows, outside[rows], [counts.indices[at][np.argsort(-counts.data[at], kind="stable")] for at in spans]
    )

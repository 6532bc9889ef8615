"""Finds the unlinked pairs that the simple indices rank first, overall or for each of some nodes."""

from dataclasses import dataclass

import numpy as np

from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Graph
from nrl_core.evaluation.links.evidence import MOST_NEIGHBOURS, SEARCHED, node_shares

MOST_SHORT_STEPS, MOST_LONG_STEPS = 100_000_000, 250_000_000
"""Along edges, in one search for paths of two edges and of three."""
LEAST_AFFORDED = 100
STEPS_PER_PIECE = 50_000_000
HUBS_NOTE = "In a graph this large, the search for pairs joined by short paths starts only from the best-linked nodes."


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The best pairs by each of the SEARCHED indices. Keys and scores are shaped (1 or sources, SEARCHED, count)."""

    nodes: int
    keys: np.ndarray
    scores: np.ndarray
    """Zero in an empty place."""
    cutoffs: np.ndarray
    """Shaped (nodes, SEARCHED): what a pair must beat to be listed from that node. Infinite if it was not searched."""
    notes: tuple[str, ...] = ()

    def pairs(self, index: str | None = None, *, clear: bool = False) -> np.ndarray:
        """Rows (source, partner), of one index or of all. `clear` leaves out those that tie with the cutoff."""
        is_listed = self.scores > (self.scores.min(axis=2, keepdims=True) if clear else 0)
        if index:
            is_listed &= (np.array(SEARCHED) == index)[:, None]
        return np.column_stack(np.divmod(self.keys[is_listed], self.nodes))


def _steps(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """About how many steps it takes to follow all the paths of two, and of three, edges from each node."""
    links = graph.simple.sign()
    two = links @ np.minimum(graph.degrees, MOST_NEIGHBOURS).astype(np.float64)
    return two, np.minimum(links @ two, links.nnz)


def _search(
    graph: Graph, sources: np.ndarray, steps: np.ndarray, goes_far: np.ndarray, count: int, *, per_source: bool
) -> tuple[np.ndarray, np.ndarray]:
    from nrl_core.evaluation.links.paths import strongest_pairs

    simple, shares = graph.simple, node_shares(graph)
    turns = np.full(graph.nodes, graph.nodes, np.int32)
    if not per_source:
        turns[sources] = np.arange(len(sources))
    first_index = 0 if graph.sides is None else SEARCHED.index("l3")

    def search(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shape = (len(rows) if per_source else 1, len(SEARCHED), count)
        keys, scores, some = np.zeros(shape, np.int64), np.zeros(shape, np.float32), sources[rows].astype(np.int32)
        strongest_pairs(simple.indptr, simple.indices, shares, some, goes_far[rows], turns, first_index, scores, keys)
        return keys, scores

    pieces = np.split(np.arange(len(sources)), np.flatnonzero(np.diff(np.cumsum(steps) // STEPS_PER_PIECE)) + 1)
    keys, scores = zip(*side_by_side(search, pieces), strict=True)
    return np.concatenate(keys, axis=0 if per_source else 2), np.concatenate(scores, axis=0 if per_source else 2)


def first_side(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """Those of the nodes that are on the first side; all of them in a graph of one kind."""
    return nodes if graph.sides is None else nodes[~graph.sides[nodes]]


def shortlist(graph: Graph, count: int) -> Shortlist:
    """The best pairs in the whole graph. It starts from each node in turn, by falling degree, while the steps last."""
    sources = first_side(graph, np.argsort(-graph.degrees, kind="stable"))
    two, three = (steps[sources] for steps in _steps(graph))
    goes = np.cumsum(two) - two < MOST_SHORT_STEPS
    goes_far = goes & (np.cumsum(three) - three < MOST_LONG_STEPS)
    steps = two + np.where(goes_far, three, 0)
    keys, scores = _search(graph, sources[goes], steps[goes], goes_far[goes], count, per_source=False)
    best = np.argsort(-scores, axis=2, kind="stable")[:, :, :count]
    keys, scores = np.take_along_axis(keys, best, 2), np.take_along_axis(scores, best, 2)
    cutoffs = np.full((graph.nodes, len(SEARCHED)), np.inf, np.float32)
    cutoffs[sources] = np.where(np.column_stack([goes, goes, goes_far, goes_far]), scores[0, :, -1], np.inf)
    return Shortlist(graph.nodes, keys, scores, cutoffs, () if goes_far.all() else (HUBS_NOTE,))


def affordable(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """The first of a sample of nodes, as far as the steps of one search last."""
    count = np.searchsorted(np.cumsum(np.add(*_steps(graph))[nodes]), MOST_LONG_STEPS)
    return nodes[: max(count, LEAST_AFFORDED)]


def shortlist_of_each(graph: Graph, sources: np.ndarray, count: int) -> Shortlist:
    """Each source's best partners."""
    steps, goes_far = np.add(*_steps(graph))[sources], np.ones(len(sources), bool)
    keys, scores = _search(graph, sources, steps, goes_far, count, per_source=True)
    cutoffs = np.full((graph.nodes, len(SEARCHED)), np.inf, np.float32)
    cutoffs[sources] = scores.min(axis=2)
    return Shortlist(graph.nodes, keys, scores, cutoffs)

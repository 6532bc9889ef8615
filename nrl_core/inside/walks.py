"""Walks that leave one node, and the choice that a walk faces there."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from nrl_core.algorithms.walks.node2vec import search_bias
from nrl_core.algorithms.walks.walk_method import WalkMethod
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.inside.nodes import hops_from
from nrl_core.inside.walk_statistics import mean_distances
from nrl_core.runs.questions import QUICK_ROWS, Question
from nrl_core.runs.replay import Report
from nrl_core.runs.request import content_key
from nrl_core.runs.run import Run

if TYPE_CHECKING:
    from nrl_core.algorithms.walks.shared.corpus import Walks

WALKS = 500
BACK, AROUND, OUTWARD = range(3)
MOST_ARRIVALS = 30


@dataclass(frozen=True, eq=False)
class Choice:
    """The edges that a walk can take next."""

    nodes: np.ndarray
    kinds: np.ndarray
    """BACK, AROUND or OUTWARD, which are weighted by 1/p, 1 and 1/q."""
    weights: np.ndarray
    """The edges' own."""
    chances: np.ndarray


def choice(graph: Graph, current: int, previous: int | None, p: float = 1, q: float = 1) -> Choice:
    """The engine's rule in NumPy, so that it can follow a slider without a worker. A first step has no `previous`."""
    row = graph.adjacency[[current]]
    kinds = np.full(row.nnz, AROUND)
    if previous is not None:
        kinds[~np.isin(row.indices, graph.adjacency[[previous]].indices)] = OUTWARD
        kinds[row.indices == previous] = BACK
    weights = row.data * np.array([search_bias(kind, p, q) for kind in (BACK, AROUND, OUTWARD)])[kinds]
    return Choice(row.indices, kinds, row.data, weights / weights.sum())


def arrivals(graph: Graph, node: int) -> list[int]:
    """Nodes from which a walk can come here, with those first that leave it the most even mix of kinds of step."""
    sources = graph.adjacency[:, [node]].tocoo().row
    sources = sources[sources != node][:MOST_ARRIVALS].tolist()
    return sorted(sources, key=lambda each: -np.prod(np.bincount(choice(graph, node, each).kinds, minlength=3) + 0.1))


@dataclass(frozen=True)
class _Source:
    digest: str
    method: WalkMethod
    seed: int
    graph: Graph = field(compare=False)


@lru_cache(maxsize=1)
def _walker(source: _Source) -> Walks:
    """Kept for the next click, because struc2vec's takes a while to build."""
    return source.method.walker(source.graph, source.seed)


@dataclass(frozen=True)
class _Walking:
    source: _Source
    start: int

    def __call__(self, report: Report) -> Record:
        from nrl_core.backends.random_walks import END, Walker

        source, starts = self.source, np.full(WALKS, self.start)
        walks, plain = (
            walker.walks(starts, source.method.walk_length, source.seed)
            for walker in (_walker(source), Walker(source.graph.adjacency))
        )
        hops = hops_from(source.graph, self.start)
        # struc2vec can leap to another component, which is at no distance.
        own, usual = (mean_distances(np.where(hops[each] < 0, END, each), hops) for each in (walks, plain))
        return Record(arrays={"walks": walks, "distances": own, "plain_distances": usual})


def walks_from(run: Run, method: WalkMethod, start: int) -> Question:
    """Walks by the method's own walker, and their mean distance from the start beside that of plain walks."""
    graph, seed = run.data.graph, run.options.seed
    source = _Source(run.data.digest, method, seed, Graph(graph.adjacency, graph.directed))
    key = content_key(source.digest, "walks", repr(method), seed, start)
    return Question(key, _Walking(source, start), graph.nodes <= 10 * QUICK_ROWS)


def window_around(walk: np.ndarray, place: int, window: int) -> np.ndarray:
    """The other places of the walk whose nodes are paired with the node at `place`."""
    places = np.flatnonzero(walk >= 0)
    return places[(places != place) & (np.abs(places - place) <= window)]

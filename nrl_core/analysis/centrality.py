"""PageRank, the random walk with restart, and betweenness."""

from math import ceil, log

import numpy as np
from scipy import sparse

from nrl_core.base.graph import Graph
from nrl_core.base.record import Record

DAMPING = 0.85
TOLERANCE = 1e-6
MOST_EDGE_VISITS, LEAST_SOURCES = 60_000_000, 32
"""Betweenness is exact while a search from every node fits this budget, which is about a second."""


def walk_with_restart(adjacency: sparse.csr_array, restart: np.ndarray, tolerance: float = TOLERANCE) -> np.ndarray:
    """The stationary distribution for each column of `restart`. A walk that reaches a sink restarts."""
    strengths = adjacency.sum(axis=1, dtype=restart.dtype)
    step = (sparse.diags_array(DAMPING / np.where(strengths > 0, strengths, 1)) @ adjacency).T.tocsr()
    visits = restart
    # Each step shrinks the change by DAMPING. What is left after this many is rounding, as in a large hub's sum.
    for _ in range(ceil(log(tolerance / 2, DAMPING)) + 1):
        before, visits = visits, step @ visits
        visits += restart * (1 - visits.sum(axis=0))
        if np.abs(visits - before).sum(axis=0).max() < tolerance:
            break
    return np.asarray(visits)


def pagerank(graph: Graph) -> np.ndarray:
    """Follows the edges' weights and direction."""
    return walk_with_restart(graph.adjacency, np.full(graph.nodes, 1 / graph.nodes))


def betweenness(graph: Graph, sources: np.ndarray) -> np.ndarray:
    """The share of shortest paths between other nodes that pass through each, estimated from paths out of `sources`.

    Paths are counted in hops, and edges go both ways.
    """
    from nrl_core.analysis.brandes import dependencies

    links, nodes = graph.simple, graph.nodes
    total = dependencies(links.indptr, links.indices, sources.astype(np.int32))
    return np.asarray(total * nodes / len(sources) / max((nodes - 1) * (nodes - 2), 1))


def centrality(graph: Graph) -> Record:
    affordable = max(MOST_EDGE_VISITS // (graph.simple.nnz + graph.nodes), LEAST_SOURCES)
    sources = np.random.default_rng(0).permutation(graph.nodes)[:affordable]
    arrays = {"pagerank": pagerank(graph), "betweenness": betweenness(graph, sources)}
    return Record(facts={"sources": len(sources)}, arrays={name: each.astype("f4") for name, each in arrays.items()})

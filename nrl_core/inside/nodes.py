"""Finds a node worth looking at, and what lies around it."""

import numpy as np
from scipy import sparse

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph

EASY_DEGREE = 8
CANDIDATES = 150


def telling_node(data: Dataset, degree: int = EASY_DEGREE) -> int:
    """One with enough neighbours to compare and few enough to read, some linked to each other, of mixed classes."""
    graph = data.graph
    misfit = np.abs(graph.degrees - degree) + EASY_DEGREE * (np.diff(graph.adjacency.indptr) < 2)

    def merit(node: int) -> float:
        neighbours = graph.neighbours(node)[: 4 * EASY_DEGREE]
        triangles = graph.simple[neighbours][:, neighbours].nnz / 2
        classes = len(np.unique(data.labels.primary[neighbours])) if data.labels else 0
        return float(min(triangles, 4) + 2 * min(classes, 3) - misfit[node])

    return int(max(np.argsort(misfit, kind="stable")[:CANDIDATES], key=merit))


def surroundings(graph: Graph, node: int, count: int) -> np.ndarray:
    """The node and those nearest to it in the graph, `count` at most."""
    return sparse.csgraph.breadth_first_order(graph.simple, node, return_predecessors=False)[:count]


def hops_from(graph: Graph, node: int) -> np.ndarray:
    """Each node's distance in edges, whatever their direction; -1 where there is no path."""
    hops = sparse.csgraph.dijkstra(graph.simple, indices=node, unweighted=True)
    return np.where(np.isfinite(hops), hops, -1).astype(np.int32)

"""Node labels, and how often each occurs in each graph."""

import numpy as np
from scipy import sparse

from nrl_core.base.graph import Graph


def codes(values: np.ndarray) -> np.ndarray:
    """Equal values get equal numbers, from 0 without gaps."""
    return np.unique(values, return_inverse=True)[1].astype(np.int32)


def node_labels(graph: Graph, source: str) -> np.ndarray:
    """A code per node: "none" makes all alike; "given" is its kind, or its degree where the data has no kinds."""
    if source == "none":
        return np.zeros(graph.nodes, np.int32)
    return codes(graph.node_kinds if source == "given" and graph.node_kinds is not None else graph.degrees)


def owners(graph: Graph) -> np.ndarray:
    """The graph of each node."""
    return np.repeat(np.arange(graph.rows, dtype=np.int32), np.diff(graph.offsets))


def histograms(graph: Graph, labels: np.ndarray) -> sparse.csr_array:
    """Graphs × labels: how many of the graph's nodes have the label."""
    counts = sparse.csr_array((np.ones(graph.nodes), labels.copy(), graph.offsets.copy()))
    counts.sum_duplicates()
    return counts


def links(adjacency: sparse.csr_array, dtype: type) -> sparse.csr_array:
    """The adjacency with every weight 1."""
    return sparse.csr_array((np.ones(adjacency.nnz, dtype), adjacency.indices, adjacency.indptr), adjacency.shape)

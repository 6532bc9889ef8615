"""The matrices that get factorised."""

import numpy as np
from scipy import sparse

from nrl_core.backends.features import scaled
from nrl_core.base.graph import Graph, Matrix, as_csr


def relative_weights(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Weights that average 1, whatever unit they came in."""
    return as_csr(adjacency.astype(np.float64) / (adjacency.data.mean(dtype=np.float64) if adjacency.nnz else 1))


def balanced_adjacency(graph: Graph) -> sparse.csr_array:
    """A + I with hubs scaled down. Adding the mean to each degree stops tiny components from winning every factor."""
    looped = relative_weights(graph.adjacency) + sparse.eye_array(graph.nodes)
    rows, columns = (sparse.diags_array((sums + sums.mean()) ** -0.5) for sums in (looped.sum(1), looped.sum(0)))
    return as_csr(rows @ looped @ columns)


def transitions(graph: Graph) -> sparse.csr_array:
    """The chance of a walk's step from each row to each column. A walk stays at a node that has no way out."""
    weights = relative_weights(graph.adjacency)
    weights = weights + sparse.diags_array(weights.sum(axis=1) == 0, dtype=np.float64)
    return as_csr(sparse.diags_array(1 / weights.sum(axis=1)) @ weights)


def row_shares(table: Matrix) -> Matrix:
    """Rows that sum to 1, or are all zero."""
    sums = table.sum(axis=1)
    return sparse.diags_array(1 / np.where(sums > 0, sums, 1)) @ table


def feature_table(features: Matrix, *, balance: bool, non_negative: bool) -> tuple[Matrix, list[str]]:
    """The features as a method can take them, and what the user should be told about it."""
    table = scaled(features) if balance else features
    if not non_negative or table.min() >= 0:
        return table, []
    table = table if isinstance(table, np.ndarray) else table.toarray()
    notes = ["Features with negative values were shifted to start at zero."] if features.min() < 0 else []
    return table - np.minimum(table.min(axis=0), 0), notes


def squared_norm(matrix: Matrix) -> float:
    return float(np.square(matrix if isinstance(matrix, np.ndarray) else matrix.data, dtype=np.float64).sum())

"""The sparse matrices by which layers aggregate. Free of torch, so that the dashboard's server can show it."""

import numpy as np
from scipy import sparse

from nrl_core.backends.adjacency import normalised_adjacency
from nrl_core.base.graph import as_csr


def _relative(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Weights in units of their mean, so that a self-loop counts the same whatever their scale."""
    weights = adjacency.astype(np.float64)
    return as_csr(weights / weights.data.mean() if weights.nnz else weights)


def normalised(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The operator of a graph convolution: D^-½ (A + I) D^-½."""
    return normalised_adjacency(_relative(adjacency))


def averaging(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The mean over each node and its neighbours: D⁻¹ (A + I)."""
    return normalised_adjacency(_relative(adjacency), left=1)


def neighbour_mean(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The plain mean over each node's neighbours, without the node itself. That of an isolated node is zero."""
    return sample(adjacency, adjacency.shape[1])


def sample(matrix: sparse.csr_array, most: int, random: np.random.Generator | None = None) -> sparse.csr_array:
    """The mean over up to `most` distinct entries of each row: at random and in random order, or else evenly spaced."""
    counts, listed = np.diff(matrix.indptr), matrix.indices
    if random:
        listed = listed[np.argsort(np.repeat(np.arange(len(counts)), counts) + random.random(matrix.nnz))]
    drawn = np.minimum(counts, most)
    starts = np.concatenate([[0], np.cumsum(drawn)])
    rows = np.repeat(np.arange(len(counts)), drawn)
    places = matrix.indptr[rows] + (np.arange(len(rows)) - starts[rows]) * counts[rows] // drawn[rows]
    return sparse.csr_array((1 / drawn[rows], listed[places], starts), matrix.shape)

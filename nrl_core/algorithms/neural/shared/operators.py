"""Whom each node hears from, and how loudly. Free of torch, so that the dashboard's server can show it."""

import numpy as np
from scipy import sparse

from nrl_core.base.graph import as_csr


def _with_loops(adjacency: sparse.csr_array, loop: float) -> sparse.csr_array:
    """A + loop·I, with weights in units of their mean, so that a loop counts the same whatever their scale."""
    weights = adjacency.astype(np.float64)
    unit = weights.data.mean() if weights.nnz else 1
    return as_csr(weights / unit + loop * sparse.eye_array(adjacency.shape[0]))


def normalised(adjacency: sparse.csr_array, loop: float = 1) -> sparse.csr_array:
    """The operator of a graph convolution: D^-1/2 (A + I) D^-1/2."""
    looped = _with_loops(adjacency, loop)
    scale = sparse.diags_array(looped.sum(axis=1) ** -0.5)
    return as_csr(scale @ looped @ scale)


def averaging(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The mean over each node and its neighbours: D^-1 (A + I)."""
    looped = _with_loops(adjacency, 1)
    return as_csr(sparse.diags_array(1 / looped.sum(axis=1)) @ looped)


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

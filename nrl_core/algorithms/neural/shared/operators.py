"""The sparse matrices by which layers aggregate. Free of torch, so that the dashboard's server can show it."""

from collections.abc import Callable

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


def sample(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """The mean over up to `most` evenly spaced entries of each row."""
    counts = np.diff(matrix.indptr)
    drawn = np.minimum(counts, most)
    starts = np.concatenate([[0], np.cumsum(drawn)])
    rows = np.repeat(np.arange(len(counts)), drawn)
    places = matrix.indptr[rows] + (np.arange(len(rows)) - starts[rows]) * counts[rows] // drawn[rows]
    return sparse.csr_array((1 / drawn[rows], matrix.indices[places], starts), matrix.shape)


def partial_shuffle(listed: np.ndarray, drawn: np.ndarray, swaps: np.ndarray, uniform: np.ndarray) -> None:
    """The first steps of a Fisher–Yates shuffle of each row. Training runs it compiled."""
    for swap in range(len(swaps)):
        first, place, left = swaps[swap, 0], swaps[swap, 1], swaps[swap, 2]
        chosen = first + int(uniform[swap] * left)
        listed[chosen], listed[first] = listed[first], listed[chosen]
        drawn[place] = listed[first]


class Sampler:
    """Draws the mean over up to `most` distinct entries of each row. Unless order matters, only hubs need a draw."""

    def __init__(self, matrix: sparse.csr_array, most: int, *, in_random_order: bool = False) -> None:
        self.mean, self.listed = as_csr(sample(matrix, most)), matrix.indices.astype(np.int32)
        counts = np.diff(matrix.indptr)
        shuffled = np.flatnonzero(counts > (1 if in_random_order else most))
        step, at = np.nonzero(np.arange(most)[:, None] < counts[shuffled])
        row = shuffled[at]
        swaps = matrix.indptr[row] + step, self.mean.indptr[row] + step, counts[row] - step
        self.swaps = np.column_stack(swaps).astype(np.int32)

    def draw(self, random: np.random.Generator, shuffle: Callable[..., None] = partial_shuffle) -> sparse.csr_array:
        drawn = self.mean.indices.copy()
        shuffle(self.listed, drawn, self.swaps, random.random(len(self.swaps)))
        return sparse.csr_array((self.mean.data, drawn, self.mean.indptr), self.mean.shape)

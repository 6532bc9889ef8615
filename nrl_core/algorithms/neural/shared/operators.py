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


def sample(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """The mean over up to `most` evenly spaced entries of each row."""
    counts = np.diff(matrix.indptr)
    drawn = np.minimum(counts, most)
    starts = np.concatenate([[0], np.cumsum(drawn)])
    rows = np.repeat(np.arange(len(counts)), drawn)
    places = matrix.indptr[rows] + (np.arange(len(rows)) - starts[rows]) * counts[rows] // drawn[rows]
    return sparse.csr_array((1 / drawn[rows], matrix.indices[places], starts), matrix.shape)


class Sampler:
    """Draws the mean over up to `most` distinct entries of each row. Unless order matters, only hubs need a draw."""

    def __init__(self, matrix: sparse.csr_array, most: int, *, in_random_order: bool = False) -> None:
        self.matrix, self.mean, self.listed = matrix, as_csr(sample(matrix, most)), matrix.indices.copy()
        counts = np.diff(matrix.indptr)
        rows, self.steps = np.flatnonzero(counts > (1 if in_random_order else most)), []
        for step in range(most):
            if len(rows := rows[counts[rows] > step]):
                places = (np.int64(step) + each.indptr[rows] for each in (matrix, self.mean))
                self.steps.append((*places, counts[rows] - step))

    def draw(self, random: np.random.Generator) -> sparse.csr_array:
        """The first steps of a Fisher–Yates shuffle, on all the rows at once. It goes on from the last draw's order."""
        listed, drawn = self.listed, self.mean.indices.copy()
        for first, place, left in self.steps:
            chosen = first + (random.random(len(left)) * left).astype(np.int64)
            drawn[place] = taken = listed[chosen]
            listed[chosen], listed[first] = listed[first], taken
        return sparse.csr_array((self.mean.data, drawn, self.mean.indptr), self.mean.shape)

"""What t-SNE and UMAP start from: the affinities between neighbours, and an initial layout."""

import numpy as np
from scipy import sparse

from nrl_core.backends.linalg import principal_components
from nrl_core.base.cores import side_by_side
from nrl_core.projections.shared.nearest_neighbours import neighbour_lists

BLOCK_ROWS = 2048


def standardised(vectors: np.ndarray) -> np.ndarray:
    """Centred, and scaled as a whole into [-1, 1], which changes no neighbourhood."""
    centred = np.subtract(vectors, vectors.mean(axis=0, dtype=np.float64), out=np.empty(vectors.shape, np.float32))
    centred /= max(centred.max(), -centred.min()) or 1
    return centred


def pca_initialisation(vectors: np.ndarray, dimensions: int, seed: int) -> np.ndarray:
    """The principal components at unit deviation, with jitter so that equal vectors can separate."""
    points = principal_components(vectors, dimensions)[0]
    noise = np.random.default_rng(seed).standard_normal(points.shape, dtype=np.float32)
    return points / (points[:, 0].std() or 1) + 0.01 * noise


def gaussian_affinities(vectors: np.ndarray, perplexity: float, neighbours: int) -> sparse.csr_array:
    """p(j | i) over each row's nearest rows, with the Gaussian's bandwidth set by the perplexity."""
    indices, distances = neighbour_lists(vectors, neighbours)
    count, k = indices.shape
    blocks = np.array_split(distances, 1 + count // BLOCK_ROWS)
    probabilities = np.concatenate(side_by_side(lambda block: _conditional_probabilities(block, perplexity), blocks))
    starts = np.arange(count + 1, dtype=np.int32) * k
    return sparse.csr_array((probabilities.ravel(), indices.ravel(), starts), shape=(count, count))


def _conditional_probabilities(distances: np.ndarray, perplexity: float) -> np.ndarray:
    squared = np.square(distances) - np.square(distances[:, :1])
    squared /= np.maximum(squared[:, -1:], 1e-30)
    # Bisection on the logarithm of each row's precision.
    log_precision, step = np.full((len(distances), 1), 4, np.float32), 8.0
    for _ in range(16):
        exponents = np.minimum(squared * np.exp(log_precision), 40)
        weights = np.exp(-exponents)
        totals = weights.sum(axis=1)
        entropy = np.log(totals) + np.einsum("ij,ij->i", weights, exponents) / totals
        log_precision[:, 0] += np.where(entropy > np.log(perplexity), step, -step)
        step /= 2
    return weights / totals[:, None]

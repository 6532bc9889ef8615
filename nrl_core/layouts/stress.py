"""Small graphs: stress majorisation (Gansner, Koren and North, 2004), in which distances imitate path lengths."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from nrl_core.backends.linalg import principal_components, unit_rows
from nrl_core.layouts.spacing import spaced

MOST_ROUNDS = 150


def stress_layout(links: sparse.csr_array, seed: int) -> np.ndarray:
    """Draw a connected graph, lying along its longest direction."""
    count = links.shape[0]
    if count <= 2:
        return np.column_stack([np.arange(count), np.zeros(count)]).astype(np.float32)
    distances = csgraph.shortest_path(_edge_lengths(links)).astype(np.float32)
    start = classical_scaling(distances)
    start *= distances.max() / np.ptp(start)
    start += 0.02 * np.random.default_rng(seed).standard_normal(start.shape, dtype=np.float32)
    return spaced(principal_components(_majorise(distances, start), 2)[0], rounds=10)


def classical_scaling(distances: np.ndarray) -> np.ndarray:
    """A rough drawing, at no particular scale, from each node's distances to some or all of the others."""
    squared = np.square(distances)
    return principal_components(squared - squared.mean(axis=1, keepdims=True), 2)[0]


def _edge_lengths(links: sparse.csr_array) -> sparse.csr_array:
    """1 where a graph is as sparse as a molecule. Elsewhere, longer where walks from the two ends go different ways.

    With equal lengths, a few edges between two communities would be enough to draw them on top of each other.
    Edges between two well-linked nodes are longer too, so that a clique has room and leaves stay near their hub.
    """
    degrees = np.diff(links.indptr)
    walks = (links.toarray() / degrees[:, None] + np.eye(len(degrees))).astype(np.float32) / 2
    reach = unit_rows(np.linalg.matrix_power(walks, 6) / np.sqrt(degrees, dtype=np.float32))
    sources, targets = links.nonzero()
    unlike = (1 - (reach @ reach.T)[sources, targets]).clip(0)
    denseness = np.clip((degrees.mean() - 2.5) / 4, 0, 1)
    crowding = denseness * (len(degrees) / 130) ** 1.5
    lengths = 1 + crowding * (unlike / (unlike.mean() + 0.01)).clip(max=2) ** 2
    room = (np.minimum(degrees[sources], degrees[targets]) / degrees.mean()) ** (0.45 * denseness)
    lengths *= room / room.mean()
    return sparse.csr_array((lengths / lengths.mean() ** 0.3, links.indices, links.indptr), shape=links.shape)


def _majorise(distances: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Lower Σ (|x_i - x_j| - d_ij)² / d_ij²."""
    inverse = np.divide(1, distances, out=np.zeros_like(distances), where=distances > 0)
    weights = np.square(inverse, dtype=np.float64)
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / len(points)).astype(np.float32)
    for _ in range(MOST_ROUNDS):
        x, y = points.T.copy()
        pulls = inverse / np.sqrt(np.square(x[:, None] - x) + np.square(y[:, None] - y) + 1e-6)
        previous, points = points, solver @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
        if np.abs(points - previous).max() < 1e-3:
            break
    return points

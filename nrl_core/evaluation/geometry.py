"""The two ways in which tasks look at vectors: by position or by direction."""

from collections.abc import Callable

import numpy as np

from nrl_core.backends.linalg import BLOCK_ROWS, unit_rows

View = Callable[[np.ndarray], np.ndarray]
"""Changes each of some vectors on its own, so that no changed copy of them all need be kept."""


def _centre_and_spread(vectors: np.ndarray) -> tuple[np.ndarray, np.float32]:
    centre = vectors.mean(axis=0, dtype=np.float64)
    blocks = (vectors[first : first + BLOCK_ROWS] - centre for first in range(0, len(vectors), BLOCK_ROWS))
    variance = np.sum([np.einsum("i,i", block.ravel("K"), block.ravel("K")) for block in blocks]) / len(vectors)
    return centre.astype(np.float32), np.float32(max(np.sqrt(variance), 1e-12))


def spread(vectors: np.ndarray) -> np.float32:
    """The root mean squared distance from the centre."""
    return _centre_and_spread(vectors)[1]


def centring(vectors: np.ndarray) -> View:
    """The move and the scaling that `centred` gives these vectors."""
    centre, scale = _centre_and_spread(vectors)
    return lambda some: (some - centre) / scale


def centred(vectors: np.ndarray) -> np.ndarray:
    """Moved to the origin and scaled to a spread of 1, keeping their shape."""
    return centring(vectors)(vectors)


def for_metric(vectors: np.ndarray, metric: str) -> np.ndarray:
    """Vectors whose Euclidean distances rank pairs as the metric does."""
    return unit_rows(vectors) if metric == "cosine" else vectors

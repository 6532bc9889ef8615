"""How far the neighbours in a picture are neighbours among the vectors (Venna and Kaski, 2001)."""

import numpy as np

from nrl_core.backends.linalg import sample_rows
from nrl_core.backends.neighbours import over_remoteness

COMPARED_PAIRS = 10_000_000
FEWEST_ROWS = 200


def _nearest_points(points: np.ndarray, rows: np.ndarray, k: int) -> np.ndarray:
    from scipy.spatial import KDTree

    found = KDTree(points, balanced_tree=False).query(points[rows], k + 1)[1]
    # Among points that coincide, a row need not come first in its own list.
    others_first = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, others_first[:, :k], axis=1)


def trustworthiness(vectors: np.ndarray, points: np.ndarray, neighbours: int = 10) -> float:
    """1 when each point's nearest points are its nearest vectors, and about 0.5 for a random picture.

    Exact up to about 3,000 rows; above that, a fixed sample of rows is ranked against all the others.
    `neighbours` is lowered to under half the rows, and equally distant vectors share the best rank.
    """
    count = len(vectors)
    k = min(neighbours, (count - 1) // 2)
    if k < 1:
        return 1.0
    rows = sample_rows(count, max(FEWEST_ROWS, COMPARED_PAIRS // count))
    shown = _nearest_points(points, rows, k)

    def excess_ranks(part: slice, block: np.ndarray) -> int:
        distances = np.take_along_axis(block, shown[part], axis=1)
        block.sort(axis=1)
        ranks = 1 + np.array([row.searchsorted(own) for row, own in zip(block, distances, strict=True)])
        return int(np.maximum(ranks - k, 0).sum())

    excess = sum(over_remoteness(vectors, rows, "euclidean", excess_ranks))
    return 1 - 2 * excess / (len(rows) * k * (2 * count - 3 * k - 1))

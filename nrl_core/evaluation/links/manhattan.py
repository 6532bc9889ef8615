"""Weighted Manhattan distances between two sets of vectors, which no matrix product gives."""

import numpy as np

from nrl_core.backends.jit import njit


@njit(cache=True, fastmath=True, nogil=True)
def weighted_manhattan(left: np.ndarray, right: np.ndarray, weights: np.ndarray) -> np.ndarray:
    distances = np.empty((len(left), len(right)), dtype=np.float32)
    for start in range(0, len(right), 64):  # a tile of `right` stays in the cache while `left` streams past
        for row in range(len(left)):
            for column in range(start, min(start + 64, len(right))):
                total = np.float32(0)
                for axis in range(len(weights)):
                    total += weights[axis] * abs(left[row, axis] - right[column, axis])
                distances[row, column] = total
    return distances

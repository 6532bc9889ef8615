"""Exact nearest vectors in NumPy alone, a block of rows at a time."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

import numpy as np

from nrl_core.backends.linalg import unit_rows
from nrl_core.base.cores import side_by_side

Metric = Literal["euclidean", "cosine", "dot"]
Result = TypeVar("Result")
BLOCK_ENTRIES = 1 << 22


def nearest(
    vectors: np.ndarray, k: int, *, metric: Metric = "euclidean", rows: Sequence[int] | np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The k nearest other rows of each row (or of `rows`), nearest first, and their scores.

    A score is a distance for "euclidean" and a similarity otherwise. With too few rows, k is lowered.
    """
    asked = np.arange(len(vectors)) if rows is None else np.asarray(rows, dtype=np.intp)
    k = max(0, min(k, len(vectors) - 1))
    indices, scores = np.empty((len(asked), k), np.int32), np.empty((len(asked), k), np.float32)

    def keep(part: slice, block: np.ndarray) -> None:
        indices[part], scores[part] = smallest(block, k)

    if k:
        over_remoteness(vectors, asked, metric, keep)
    return indices, np.sqrt(np.maximum(scores, 0)).astype(np.float32) if metric == "euclidean" else -scores


def over_remoteness(
    vectors: np.ndarray, rows: np.ndarray, metric: Metric, use: Callable[[slice, np.ndarray], Result]
) -> list[Result]:
    """What `use` makes of each slice of `rows` and its squared distances or negated similarities to every row.

    A row is infinitely remote from itself. The slices go side by side.
    """
    # In a drawing, neighbours are so close beside its width that float32 would lose their distances.
    vectors = np.asarray(vectors, dtype=np.float64 if vectors.shape[1] <= 3 else np.float32)
    if metric == "euclidean":
        # |a - b|² is the product of (-2a, 1, |a|²) and (b, |b|², 1). Centring keeps the terms small.
        right = np.ones((len(vectors), vectors.shape[1] + 2), vectors.dtype)
        centred = np.subtract(vectors, vectors.mean(axis=0), out=right[:, :-2])
        right[:, -2] = np.einsum("ij,ij->i", centred, centred)
    else:
        right = unit_rows(vectors) if metric == "cosine" else vectors
    height = max(32, BLOCK_ENTRIES // len(vectors))

    def of_block(first: int) -> Result:
        own = rows[first : first + height]
        left = -right[own]
        if metric == "euclidean":
            left = np.hstack([2 * left[:, :-2], -left[:, :-3:-1]])
        block = left @ right.T
        block[np.arange(len(own)), own] = np.inf
        return use(slice(first, first + height), block)

    return side_by_side(of_block, range(0, len(rows), height))


def smallest(block: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's k smallest entries, in order."""
    height, width = block.shape
    depth = int(np.sqrt(width / k) / 2)
    if depth < 4:
        columns = np.argpartition(block, k - 1, axis=1)[:, :k]
        values = np.take_along_axis(block, columns, axis=1)
    else:
        # Fold each row into short stacks: the k smallest entries lie in the k stacks with the smallest minima.
        stacks = width // depth
        minima = block[:, : depth * stacks].reshape(height, depth, stacks).min(axis=1)
        best = np.argpartition(minima, k - 1, axis=1)[:, :k]
        left_over = np.tile(np.arange(depth * stacks, width), (height, 1))
        columns = np.hstack([*(best + level * stacks for level in range(depth)), left_over])
        values = np.take_along_axis(block, columns, axis=1)
        kept = np.argpartition(values, k - 1, axis=1)[:, :k]
        columns, values = np.take_along_axis(columns, kept, axis=1), np.take_along_axis(values, kept, axis=1)
    order = np.argsort(values, axis=1)
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(values, order, axis=1)

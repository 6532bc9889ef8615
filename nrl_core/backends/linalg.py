"""Linear algebra in NumPy and SciPy alone, light enough for the dashboard's server."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Matrix, as_csr

EXACT_UP_TO = 160
"""With more rows and more columns than this, iterating is quicker than a full eigendecomposition."""
FITTED_ROWS = 20_000
BLOCK_ROWS = 4096


def principal_components(
    vectors: np.ndarray, dimensions: int, start: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centred vectors along their axes of greatest variance, each axis's share of the variance, and the axes.

    The axes are columns, and zero beyond the rank. Each points the way of its largest entry, or the way of the same
    column of `start`: the axes of an earlier frame, which also shorten the search. Above FITTED_ROWS rows, the axes
    come from a fixed sample, while the points and the shares cover every row.
    """
    vectors = np.asarray(vectors, dtype=np.float32)
    rows, width = vectors.shape
    if start is not None and start.shape != (width, dimensions):
        start = None
    axes = np.zeros((width, dimensions), np.float32)
    points = np.zeros((rows, dimensions), np.float32)
    if not vectors.size:
        return points, np.zeros(dimensions), axes

    sampled = rows > FITTED_ROWS
    sample = vectors[sample_rows(rows, FITTED_ROWS)] if sampled else vectors
    centre = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = sample - centre
    # Squares of very large or very small values would leave the range of float32.
    scale = max(centred.max(), -centred.min()) or np.float32(1)
    centred /= scale
    found = _leading_axes(centred, dimensions, start)
    axes[:, : found.shape[1]] = found
    axes *= signs(axes) if start is None else np.where((axes * start).sum(axis=0) < 0, -1, 1)

    total = 0.0
    for first in range(0, rows, BLOCK_ROWS):
        part = slice(first, first + BLOCK_ROWS)
        block = (vectors[part] - centre) / scale if sampled else centred[part]
        points[part] = block @ axes
        total += float(np.vdot(block, block))
    points -= points.mean(axis=0, dtype=np.float64)
    shares = np.square(points, dtype=np.float64).sum(axis=0) / (total or 1)
    return points * scale, shares, axes


def sample_rows(rows: int, most: int) -> np.ndarray:
    """Up to `most` row numbers in ascending order, the same on every call."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def signs(columns: np.ndarray) -> np.ndarray:
    """The factor, 1 or -1, that makes the largest entry of each column positive."""
    largest = columns[np.abs(columns).argmax(axis=0), np.arange(columns.shape[1])]
    return np.where(largest < 0, -1, 1).astype(columns.dtype)


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row at length 1. A row of zeros stays so."""
    if isinstance(matrix, np.ndarray):
        lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
        return matrix / np.where(lengths > 0, lengths, 1)
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return as_csr(sparse.diags_array((1 / np.where(lengths > 0, lengths, 1)).astype(np.float64)) @ matrix)


def in_blocks(work: Callable[[np.ndarray], np.ndarray], rows: np.ndarray) -> np.ndarray:
    """`work(rows)` for work that treats each row on its own: a block at a time, which stays in the cache."""
    first = work(rows[:BLOCK_ROWS])
    result = np.empty((len(rows), *first.shape[1:]), first.dtype)
    result[:BLOCK_ROWS] = first

    def fill(start: int) -> None:
        result[start : start + BLOCK_ROWS] = work(rows[start : start + BLOCK_ROWS])

    side_by_side(fill, range(BLOCK_ROWS, len(rows), BLOCK_ROWS))
    return result


def _leading_axes(centred: np.ndarray, count: int, start: np.ndarray | None) -> np.ndarray:
    rows, width = centred.shape
    if width <= min(rows, EXACT_UP_TO):
        return _leading_eigenvectors(centred.T @ centred, count)
    if rows <= EXACT_UP_TO:
        return unit_rows(_leading_eigenvectors(centred @ centred.T, count).T @ centred).T
    basis = _krylov_basis(centred, count, start)
    reduced = centred @ basis
    return basis @ _leading_eigenvectors(reduced.T @ reduced, count)


def _leading_eigenvectors(gram: np.ndarray, count: int) -> np.ndarray:
    top = max(len(gram) - count, 0), len(gram) - 1
    values, vectors = linalg.eigh(gram.astype(np.float64), subset_by_index=top, check_finite=False)
    rank = int(np.count_nonzero(values > 1e-6 * values[-1]))
    return vectors[:, ::-1][:, :rank].astype(gram.dtype)


def _krylov_basis(centred: np.ndarray, count: int, start: np.ndarray | None) -> np.ndarray:
    """An orthonormal basis of B, CB, C²B and so on, where C is the covariance and B a few first guesses."""
    block = np.random.default_rng(0).standard_normal((centred.shape[1], count + 5), dtype=np.float32)
    if start is not None:
        block[:, :count] = start
    blocks = [block]
    for _ in range(8 if start is None else 3):
        blocks.append(np.linalg.qr(((centred @ blocks[-1]).T @ centred).T)[0])
    return np.linalg.qr(np.hstack(blocks).astype(np.float64))[0].astype(np.float32)

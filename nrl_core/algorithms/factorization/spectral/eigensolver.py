"""The top eigenvectors of a sparse symmetric matrix plus a few terms of rank one, by filtered subspace iteration.

A sparse product waits on memory, since it reads the rows of its dense factor in no order. So the vectors are float32,
and are filtered a panel at a time: a panel's row is one cache line, and a large graph's panel still fits the cache.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

from nrl_core.backends import simd
from nrl_core.backends.jit import njit
from nrl_core.backends.linalg import BLOCK_ROWS
from nrl_core.backends.padding import padded_zeros
from nrl_core.backends.simd import LANES
from nrl_core.base.cores import side_by_side

FILTER_DEGREE = 6
SETTLED = 1e-5
"""The length of Mv - λv at which an eigenvector is good enough."""
AHEAD = 24
"""A panel's row is fetched from memory this many entries before it is needed."""

Panels = list[np.ndarray]
"""A tall matrix, as runs of LANES columns."""


class Operator:
    """M = matrix + terms · diag(weights) · termsᵀ. Its spectrum must lie in [-1, 1]."""

    def __init__(self, matrix: sparse.csr_array, terms: np.ndarray, weights: np.ndarray) -> None:
        self.size = matrix.shape[0]
        columns = np.pad(matrix.indices.astype(np.uint32), (0, AHEAD))
        self._rows = matrix.indptr.astype(np.uint64), columns, matrix.data.astype(np.float32)
        self._terms, self._weighted = (np.ascontiguousarray(each, np.float32) for each in (terms, (terms * weights).T))

    def dense(self) -> np.ndarray:
        image = [np.zeros((self.size, LANES), np.float32) for _ in range(0, self.size, LANES)]
        for index, panel in enumerate(image):
            self.step(np.eye(self.size, LANES, -index * LANES, np.float32), panel)
        return np.hstack(image, dtype=np.float64)[:, : self.size]

    def step(self, panel: np.ndarray, other: np.ndarray, scale: float = 1, shift: float = 0, less: float = 0) -> None:
        """other ← scale · (M - shift) · panel - less · other."""
        factors = map(np.float32, (scale, shift, less))
        _step(*self._rows, self._terms, self._weighted @ panel, panel, other, *factors)


def eigen_sweeps(operator: Operator, count: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ever better top eigenvectors and eigenvalues, until they settle.

    Each sweep applies the Chebyshev polynomial that best damps the unwanted part of the spectrum (Zhou and Saad).
    """
    size, panels = operator.size, -(-(count + max(10, count // 4)) // LANES)
    if 2 * panels * LANES > size:
        values, vectors = np.linalg.eigh(operator.dense())
        yield vectors[:, ::-1][:, :count], values[::-1][:count]
        return
    basis, image = ([padded_zeros(size, LANES)[:size] for _ in range(panels)] for _ in range(2))
    random = np.random.default_rng(seed)
    for panel in basis:
        random.standard_normal(dtype=np.float32, out=panel)
    while True:
        # A filtered basis can be so nearly dependent that only float64 can tell its columns apart.
        _rotate(basis, _whitening(_inner(basis, basis, np.float64)))
        side_by_side(lambda pair: operator.step(*pair), zip(basis, image, strict=True))
        whitening = _whitening(_inner(basis, basis))
        values, rotation = np.linalg.eigh(whitening.T @ _inner(basis, image) @ whitening)
        values, rotation = values[::-1], whitening @ rotation[:, ::-1]
        _rotate(basis, rotation)
        _rotate(image, rotation)
        yield np.hstack(basis)[:, :count], values[:count]
        errors = np.hstack(list(map(_residuals, basis, image, np.split(values.astype(np.float32), panels))))
        if errors[:count].max() < SETTLED:
            return
        unsettled = np.flatnonzero(errors.reshape(panels, LANES).max(axis=1) >= SETTLED)
        filter_ = partial(_filter, operator, basis, image, cut=max(values[-1], -0.5))
        side_by_side(filter_, unsettled)


def _filter(operator: Operator, basis: Panels, image: Panels, panel: int, cut: float) -> None:
    """Damp the eigenvalues from -1 to `cut` in a panel of the basis. Its image serves as scratch."""
    centre, half = (cut - 1) / 2, (cut + 1) / 2
    earlier, later = basis[panel], image[panel]
    later -= np.float32(centre) * earlier
    later /= np.float32(half)
    for _ in range(FILTER_DEGREE - 1):
        operator.step(later, earlier, 2 / half, centre, 1)
        earlier, later = later, earlier
    basis[panel], image[panel] = later, earlier


def _blocks(panels: Panels) -> list[Panels]:
    return [[panel[row : row + BLOCK_ROWS] for panel in panels] for row in range(0, len(panels[0]), BLOCK_ROWS)]


def _inner(left: Panels, right: Panels, dtype: type = np.float32) -> np.ndarray:
    """leftᵀ · right."""

    def product(blocks: tuple[Panels, Panels]) -> np.ndarray:
        first: np.ndarray = np.hstack(blocks[0], dtype=dtype)
        return first.T @ (first if right is left else np.hstack(blocks[1], dtype=dtype))

    return np.array(side_by_side(product, zip(_blocks(left), _blocks(right), strict=True)), np.float64).sum(axis=0)


def _rotate(panels: Panels, rotation: np.ndarray) -> None:
    parts = np.hsplit(rotation.astype(np.float32), len(panels))

    def rotate(block: Panels) -> None:
        rows = np.hstack(block)
        for panel, part in zip(block, parts, strict=True):
            np.matmul(rows, part, out=panel)

    side_by_side(rotate, _blocks(panels))


def _whitening(gram: np.ndarray) -> np.ndarray:
    """What makes columns with these inner products orthonormal."""
    lengths = np.sqrt(gram.diagonal())
    values, vectors = np.linalg.eigh(gram / np.outer(lengths, lengths))
    return vectors / np.sqrt(values.clip(1e-14)) / lengths[:, None]


def _residuals(vectors: np.ndarray, image: np.ndarray, values: np.ndarray) -> np.ndarray:
    errors = (moved - rows * values for rows, moved in _blocks([vectors, image]))
    return np.sqrt(sum(np.einsum("ij,ij->j", each, each) for each in errors))


@njit(cache=True, nogil=True)
def _step(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    terms: np.ndarray,
    projections: np.ndarray,
    panel: np.ndarray,
    other: np.ndarray,
    scale: float,
    shift: float,
    less: float,
) -> None:
    for row in range(len(panel)):
        total = simd.load(panel, row, 0) * -shift
        for term in range(len(projections)):
            total += simd.load(projections, term, 0) * terms[row, term]
        for entry in range(starts[row], starts[row + 1]):
            simd.prefetch(panel, columns[entry + np.uint64(AHEAD)], 0)
            total += simd.load(panel, columns[entry], 0) * values[entry]
        simd.store(other, row, 0, total * scale - simd.load(other, row, 0) * less)

"""From each graph's features to the matrix of all similarities."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from nrl_core.backends.jit import njit

COMMON_SHARE = 1 / 12
"""A feature found in more than this share of the graphs is cheaper to multiply as a dense column."""
DENSE_COLUMNS = 2048


@dataclass(frozen=True)
class KernelForm:
    """How features become similarities."""

    normalise: bool
    sharpness: float | None
    """Of the Gaussian, or None for plain inner products."""

    def rescale(self, features: np.ndarray | sparse.csr_array) -> sparse.csr_array:
        """Each row at length 1, or else all rows by the one factor that makes their mean square length 1."""
        features = sparse.csr_array(features, dtype=np.float64)
        squares = features.power(2).sum(axis=1)
        lengths = np.sqrt(squares if self.normalise else np.full(len(squares), squares.mean()))
        values = features.data / np.repeat(np.where(lengths > 0, lengths, 1), np.diff(features.indptr))
        return sparse.csr_array((values, features.indices, features.indptr), shape=features.shape)

    def gram(self, rescaled: sparse.csr_array) -> np.ndarray:
        products = inner_products(rescaled)
        return products if self.sharpness is None else gaussian(products, self.sharpness)


def inner_products(features: sparse.csr_array) -> np.ndarray:
    """features @ features.T, dense."""
    by_feature = features.tocsc()
    is_common = np.diff(by_feature.indptr) > COMMON_SHARE * features.shape[0]
    common = np.flatnonzero(is_common)
    first, *others = np.split(common, range(DENSE_COLUMNS, len(common), DENSE_COLUMNS))
    gram = _square(by_feature[:, first])
    for columns in others:
        gram += _square(by_feature[:, columns])
    rare = features[:, ~is_common]
    _add_products(*_arrays(rare), *_arrays(rare.tocsc()), gram)
    return gram


def _square(columns: sparse.csc_array) -> np.ndarray:
    block = columns.toarray()
    return block @ block.T


def _arrays(matrix: sparse.csr_array | sparse.csc_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data


@njit(cache=True, nogil=True)
def _add_products(
    row_starts: np.ndarray,
    columns: np.ndarray,
    row_values: np.ndarray,
    column_starts: np.ndarray,
    rows: np.ndarray,
    column_values: np.ndarray,
    gram: np.ndarray,
) -> None:
    for row in range(len(gram)):
        for entry in range(row_starts[row], row_starts[row + 1]):
            column, value = columns[entry], row_values[entry]
            for other in range(np.uint64(column_starts[column]), np.uint64(column_starts[column + 1])):
                gram[row, rows[other]] += value * column_values[other]


def gaussian(gram: np.ndarray, sharpness: float) -> np.ndarray:
    """exp(-sharpness · d² / mean d²) of the distances that the inner products imply, in place."""
    squares = gram.diagonal().copy()
    gram *= 2
    gram -= squares[:, None]
    gram -= squares
    np.minimum(gram, 0, out=gram)
    # The floor keeps the rounding errors among identical graphs from being blown up into differences.
    gram *= sharpness / max(-gram.mean(), 1e-9)
    return np.exp(gram, out=gram)

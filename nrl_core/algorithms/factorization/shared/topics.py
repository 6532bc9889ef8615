"""Topic models. Both share each count among the topics in proportion to left[row, topic] · right[column, topic]."""

import numpy as np
from scipy import sparse

from nrl_core.algorithms.factorization.shared.frames import Factored
from nrl_core.backends.jit import njit
from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Matrix

PIECE_ROWS = 8192
TINY = 1e-100
"""A floor that keeps every chance above zero."""


class Counts:
    """A table of word counts, with a row per document."""

    def __init__(self, table: Matrix) -> None:
        self.by_row = sparse.csr_array(table, dtype=np.float64, copy=True)
        self.by_row.eliminate_zeros()
        self.by_row.data /= self.by_row.data.mean()  # LDA's priors are measured in words.
        self.by_column = self.by_row.T.tocsr()

    def of_rows(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Rows × topics: how much of each row's counts each topic explains."""
        return _share(self.by_row, left, right)[0]

    def of_columns(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return _share(self.by_column, right, left)[0]

    def factored(self, left: np.ndarray, right: np.ndarray) -> Factored:
        """Each row's mixture, the mean of -log P(word | row), and each topic's words."""
        mixtures, topics = normalised(left, axis=1), normalised(right, axis=0)
        chances = _share(self.by_row, mixtures, topics)[1]
        return mixtures, float(-np.average(np.log(chances), weights=self.by_row.data)), topics.T


def normalised(amounts: np.ndarray, axis: int) -> np.ndarray:
    amounts = amounts + TINY
    return amounts / amounts.sum(axis=axis, keepdims=True)


def _share(counts: sparse.csr_array, own: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each topic explains of each row, and the product of the factors at each count."""
    explained, products = np.zeros_like(own), np.empty(counts.nnz)
    starts, columns = counts.indptr.astype(np.int64), counts.indices.astype(np.uint32)

    def piece(first: int) -> None:
        rows = slice(first, first + PIECE_ROWS)
        _explain(starts[first:], columns, counts.data, own[rows], others, explained[rows], products)

    side_by_side(piece, range(0, len(own), PIECE_ROWS))
    return explained * own, products


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _explain(
    starts: np.ndarray, columns: np.ndarray, counts: np.ndarray, own: np.ndarray, others: np.ndarray,
    explained: np.ndarray, products: np.ndarray,
) -> None:  # fmt: skip
    for row in range(len(own)):
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column, product = columns[entry], 0.0
            for topic in range(own.shape[1]):
                product += own[row, topic] * others[column, topic]
            products[entry], ratio = product, counts[entry] / product
            for topic in range(own.shape[1]):
                explained[row, topic] += ratio * others[column, topic]

"""Nearest neighbours: exact where that is quick, and otherwise from an inverted index of k-means cells."""

import numpy as np
from scipy import sparse

from nrl_core.backends.linalg import sample_rows
from nrl_core.backends.neighbours import nearest, smallest
from nrl_core.base.cores import side_by_side
from nrl_core.projections.shared.costs import EXACT_ROWS

CELL_ROWS = 300
CELLS_PER_VECTOR = 12
"""A vector is a candidate in this many of the cells nearest to it."""
MOST_CANDIDATES = 5_000
BLOCK_ROWS = 1024


def neighbour_lists(vectors: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k nearest other rows of each row and their distances, nearest first."""
    return nearest(vectors, k) if len(vectors) <= EXACT_ROWS else nearest_by_cells(vectors, k)


def nearest_by_cells(vectors: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Approximate `nearest`: a row searches only the candidates of its own k-means cell."""
    count = len(vectors)
    centres = _centres(vectors, max(count // CELL_ROWS, CELLS_PER_VECTOR))
    listed = _nearest_centres(vectors, centres, CELLS_PER_VECTOR)
    # Column r * count + i says that the cell is row i's r-th choice, so the nearest candidates come first.
    members, candidates = (
        _membership_matrix(listed[:, 0], len(centres)),
        _membership_matrix(listed.T.ravel(), len(centres)),
    )
    spare = sample_rows(count, k + 1)  # So that even a small cell has k candidates.
    indices, distances = np.empty((count, k), np.int32), np.empty((count, k), np.float32)

    def search(cell: int) -> None:
        asking, listing = (each.indices[each.indptr[cell] : each.indptr[cell + 1]] for each in (members, candidates))
        # Many equal vectors cannot be split into cells, so it is searched in parts.
        for part in np.array_split(asking, 1 + len(asking) // MOST_CANDIDATES):
            pool = np.unique(np.concatenate([part, listing[:MOST_CANDIDATES] % count, spare]))
            found, distances[part] = nearest(vectors[pool], k, rows=np.searchsorted(pool, part))
            indices[part] = pool[found]

    side_by_side(search, np.unique(listed[:, 0]))
    return indices, distances


def _centres(vectors: np.ndarray, cells: int) -> np.ndarray:
    """A few rounds of k-means on a sample."""
    sample = vectors[sample_rows(len(vectors), 40 * cells)]
    centres = sample[np.linspace(0, len(sample) - 1, cells).astype(int)]
    for _ in range(4):
        members = _membership_matrix(_nearest_centres(sample, centres, 1)[:, 0], cells)
        centres = (members @ sample + centres) / (members.sum(axis=1)[:, None] + 1)
    return centres


def _nearest_centres(vectors: np.ndarray, centres: np.ndarray, count: int) -> np.ndarray:
    """Nearest first."""
    halves = np.square(centres).sum(axis=1) / 2

    def of_block(first: int) -> np.ndarray:
        block = vectors[first : first + BLOCK_ROWS] @ centres.T
        np.subtract(halves, block, out=block)
        return (block.argmin(axis=1, keepdims=True) if count == 1 else smallest(block, count)[0]).astype(np.int32)

    return np.concatenate(side_by_side(of_block, range(0, len(vectors), BLOCK_ROWS)))


def _membership_matrix(chosen: np.ndarray, cells: int) -> sparse.csr_array:
    """Cells × choices, with a 1 where the choice is that cell."""
    places = np.arange(len(chosen) + 1, dtype=np.int32)
    return sparse.csc_array((np.ones(len(chosen), np.float32), chosen, places), shape=(cells, len(chosen))).tocsr()

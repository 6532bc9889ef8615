"""How t-SNE's kernels are compiled, and how their rows are divided between threads."""

from itertools import pairwise

import numpy as np

from nrl_core.backends.jit import njit

ONE = np.float32(1)
ZERO = np.float32(0)
PIECE_ENTRIES = 300_000
"""Less work than this is not worth waking a thread for."""
MOST_PIECES = 32

kernel = njit(cache=True, fastmath=True, error_model="numpy", nogil=True)


def row_spans(indptr: np.ndarray, cost: int = 1) -> list[tuple[int, int]]:
    """Runs of a CSR matrix's rows with about equally many entries, each of which counts `cost` times."""
    entries, rows = int(indptr[-1]), len(indptr) - 1
    pieces = min(1 + cost * entries // PIECE_ENTRIES, MOST_PIECES)
    cuts = np.searchsorted(indptr, np.arange(1, pieces) * (entries / pieces))
    return list(pairwise([0, *cuts.tolist(), rows]))

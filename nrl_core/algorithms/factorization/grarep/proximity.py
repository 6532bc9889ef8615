"""GraRep's matrices, built a few columns at a time so that no power of the transition matrix is ever held whole."""

import numpy as np
from scipy import sparse

from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Matrix

BLOCK_ENTRIES = 1 << 21
MOST_ENTRIES = 50_000_000


def positive_log_ratios(transitions: sparse.csr_array, power: int, negatives: float) -> tuple[sparse.csc_array, bool]:
    """max(log(Pᵏ_ij / Σ_i Pᵏ_ij) - log(negatives / n), 0), and whether columns were cut to their largest entries."""
    nodes = transitions.shape[0]
    arrivals = np.ones(nodes)
    for _ in range(power):
        arrivals = arrivals @ transitions
    scale = sparse.diags_array(nodes / (negatives * arrivals.clip(1e-20)), dtype=np.float32)
    first_steps = (transitions @ scale).tocsc()

    width, most = max(BLOCK_ENTRIES // nodes, 1), MOST_ENTRIES // nodes

    def columns_from(first: int) -> tuple[sparse.csc_array, bool]:
        ratios = _above_one(_walk_back(transitions, first_steps[:, first : first + width], power - 1))
        crowded = np.flatnonzero(np.diff(ratios.indptr) > most)
        for column in crowded:
            entries = ratios.data[ratios.indptr[column] : ratios.indptr[column + 1]]
            entries[np.argpartition(entries, -most)[:-most]] = 1
        np.log(ratios.data, out=ratios.data)
        ratios.eliminate_zeros()
        return ratios.copy(), bool(len(crowded))  # The copy lets go of the room that the zeros took.

    blocks, cuts = zip(*side_by_side(columns_from, range(0, nodes, width)), strict=True)
    return sparse.hstack(blocks, format="csc"), any(cuts)


def _walk_back(transitions: sparse.csr_array, columns: sparse.csc_array, steps: int) -> Matrix:
    block = columns.tocsr()
    for _ in range(steps):
        if sparse.issparse(block) and 50 * block.nnz > block.shape[0] * block.shape[1]:
            block = block.toarray()
        block = transitions @ block
    return block


def _above_one(block: Matrix) -> sparse.csc_array:
    """The entries above 1 by more than rounding."""
    least = 1 + 1e-5
    if isinstance(block, np.ndarray):
        kept = np.flatnonzero(block > least)
        places = np.divmod(kept.astype(np.int32), np.int32(block.shape[1]))
        return sparse.csc_array((block.ravel()[kept], places), shape=block.shape)
    return sparse.csc_array(block.multiply(block > least))

"""The edges that are left after pooling. They change at every training step, so they must be quick to find."""

import numpy as np
from scipy import sparse

from nrl_core.backends.jit import njit


def among(adjacency: sparse.csr_array, nodes: np.ndarray, *, two_hops: bool) -> sparse.csr_array:
    """The unweighted graph on some nodes of a symmetric one. `two_hops` also links those with a common neighbour."""
    numbers = np.full(adjacency.shape[0], -1, np.int32)
    numbers[nodes] = np.arange(len(nodes))
    given = adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32), nodes, numbers, two_hops
    starts = np.zeros(len(nodes) + 1, np.int32)
    _link(*given, starts[1:], np.empty(0, np.int32))
    np.cumsum(starts, out=starts)
    columns = np.empty(starts[-1], np.int32)
    _link(*given, starts[:-1].copy(), columns)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(nodes), len(nodes)))


@njit(cache=True, nogil=True)
def _link(
    indptr: np.ndarray, indices: np.ndarray, nodes: np.ndarray, numbers: np.ndarray, two_hops: bool,
    ends: np.ndarray, columns: np.ndarray,
) -> None:  # fmt: skip
    """Add each node to the rows of those it reaches, which leaves them sorted. Without `columns`, only count."""
    reached_by = np.full(len(nodes), -1, np.int32)
    for own, node in enumerate(nodes):
        reached_by[own] = own
        for near in indices[indptr[node] : indptr[node + 1]]:
            for edge in range(indptr[near] - 1, indptr[near + 1] if two_hops else indptr[near]):
                other = numbers[near if edge < indptr[near] else indices[edge]]
                if other >= 0 and reached_by[other] != own:
                    reached_by[other] = own
                    if len(columns):
                        columns[ends[other]] = own
                    ends[other] += 1

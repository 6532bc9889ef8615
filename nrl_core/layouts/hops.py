"""Path lengths in hops, by breadth-first search. SciPy has only Dijkstra's search for them, which is far slower."""

import numpy as np
from scipy import sparse

from nrl_core.backends.jit import njit
from nrl_core.base.cores import side_by_side


def path_lengths(links: sparse.csr_array, sources: np.ndarray) -> np.ndarray:
    """A row for each source, of its distances to the nodes of a connected graph."""
    hops = np.full((len(sources), links.shape[0]), -1, np.float32)
    indptr, indices = (each.astype(np.int32, copy=False) for each in (links.indptr, links.indices))
    side_by_side(lambda row: _search(indptr, indices, int(sources[row]), hops[row]), range(len(sources)))
    return hops


@njit(cache=True, nogil=True)
def _search(indptr: np.ndarray, indices: np.ndarray, source: int, hops: np.ndarray) -> None:
    queue = np.empty(len(hops), np.int32)
    queue[0], hops[source] = source, 0
    head, reached = 0, 1
    while head < reached:
        u = queue[head]
        head += 1
        for edge in range(indptr[u], indptr[u + 1]):
            v = indices[edge]
            if hops[v] < 0:
                queue[reached], hops[v] = v, hops[u] + 1
                reached += 1

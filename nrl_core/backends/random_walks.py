"""The one walk engine: exact weighted, directed, second-order walks, in memory linear in the edges."""

import numpy as np
from scipy import sparse

from nrl_core.backends.jit import njit
from nrl_core.backends.sampling import stream, uniform

END = -1
"""Fills the rest of a walk that has reached a node with no way out."""


class Walker:
    """node2vec's walks on an adjacency in `as_csr` form. With p = q = 1 they are plain random walks.

    Having come from t to v, a walk takes the edge v→x in proportion to its weight times 1/p if x is t, 1 if t has an
    edge to x, and 1/q otherwise.
    """

    def __init__(self, adjacency: sparse.csr_array, p: float = 1, q: float = 1) -> None:
        self.adjacency, self.p, self.q = adjacency, float(p), float(q)
        self.nodes = int(adjacency.shape[0])
        weighted = adjacency.nnz and adjacency.data.min() != adjacency.data.max()
        self._running = _running_weights(adjacency.indptr, adjacency.data) if weighted else np.empty(0)

    def walks(self, starts: np.ndarray, length: int, seed: int) -> np.ndarray:
        """A row of `length` nodes for each start, the start included, filled with END after a sink."""
        walks = np.full((len(starts), length), END, np.int32)
        walks[:, 0] = starts
        graph = self.adjacency
        _walk(graph.indptr, graph.indices, self._running, self.p, self.q, walks, stream(seed))
        return walks


@njit(cache=True)
def _running_weights(indptr: np.ndarray, weights: np.ndarray) -> np.ndarray:
    running = np.empty(len(weights))
    for node in range(len(indptr) - 1):
        total = 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            total += weights[edge]
            running[edge] = total
    return running


@njit(cache=True, forceinline=True)
def _last_at_most(values: np.ndarray, low: int, high: int, value: float) -> int:
    """The last place from low up to high whose sorted value is at most `value`, or else low. It has no branches."""
    size = high - low
    while size > 1:
        half = size >> 1
        low += half * (values[np.uint32(low + half)] <= value)
        size -= half
    return low


@njit(cache=True, forceinline=True)
def _bias(indptr: np.ndarray, indices: np.ndarray, previous: int, node: int, p: float, q: float) -> float:
    if node == previous:
        return 1 / p
    low, high = np.int64(indptr[previous]), np.int64(indptr[previous + 1])
    return 1.0 if low < high and indices[_last_at_most(indices, low, high, node)] == node else 1 / q


@njit(cache=True, forceinline=True)
def _edge_at(running: np.ndarray, low: int, high: int, spot: float) -> int:
    """The edge at a spot along a node's weights laid end to end. Without `running`, each weighs 1."""
    if not len(running):
        return min(low + int(spot), high - 1)
    edge = _last_at_most(running, low, high, spot)
    return min(edge + (running[edge] <= spot), high - 1)


@njit(cache=True, forceinline=True)
def _weight_before(running: np.ndarray, low: int, edge: int) -> float:
    return running[edge - 1] if len(running) and edge > low else float(edge - low)


@njit(cache=True, nogil=True, error_model="numpy")
def _walk(
    indptr: np.ndarray,
    indices: np.ndarray,
    running: np.ndarray,
    p: float,
    q: float,
    walks: np.ndarray,
    state: np.uint64,
) -> None:
    """Extend every walk a step at a time, so that the memory reads of different walks overlap.

    A biased step is drawn by rejection. The way back has a share of its own, so p causes no rejections and a step
    takes max(q, 1/q) tries at worst on average, whatever the degree.
    """
    ceiling, floor = max(1.0, 1 / q), min(1.0, 1 / q)
    for step in range(1, walks.shape[1]):
        for row in range(len(walks)):
            current = walks[row, step - 1]
            if current == END or indptr[current] == indptr[current + 1]:
                continue
            low, high = np.int64(indptr[current]), np.int64(indptr[current + 1])
            total = _weight_before(running, low, high)
            if step == 1 or p == q == 1 or high - low == 1:
                state, chance = uniform(state)
                walks[row, step] = indices[_edge_at(running, low, high, chance * total)]
                continue
            previous = walks[row, step - 2]
            back = _last_at_most(indices, low, high, previous)
            before = _weight_before(running, low, back)
            back_weight = _weight_before(running, low, back + 1) - before if indices[back] == previous else 0.0
            onward = total - back_weight
            while True:
                state, chance = uniform(state)
                spot = chance * (onward + back_weight / (p * ceiling))
                if spot >= onward:
                    node = previous
                    break
                node = indices[_edge_at(running, low, high, spot + back_weight * (spot >= before))]
                state, chance = uniform(state)
                if chance * ceiling < floor or chance * ceiling < _bias(indptr, indices, previous, node, p, q):
                    break
            walks[row, step] = node

"""Brandes's algorithm for betweenness (2001), on an unweighted graph."""

import numpy as np

from nrl_core.backends.jit import njit


@njit(cache=True, nogil=True)
def dependencies(indptr: np.ndarray, indices: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """The sum over sources s of each node's dependency δ_s(v)."""
    nodes = len(indptr) - 1
    total, sigma, delta = np.zeros(nodes), np.zeros(nodes), np.zeros(nodes)
    distance, order = np.full(nodes, -1, np.int32), np.empty(nodes, np.int32)
    for source in sources:
        order[0], distance[source], sigma[source] = source, 0, 1
        head, reached = 0, 1
        while head < reached:
            v = order[head]
            head += 1
            for w in indices[indptr[v] : indptr[v + 1]]:
                if distance[w] < 0:
                    order[reached], distance[w], sigma[w] = w, distance[v] + 1, 0
                    reached += 1
                if distance[w] == distance[v] + 1:
                    sigma[w] += sigma[v]
        for v in order[1:reached][::-1]:
            delta[v] = 0
            for w in indices[indptr[v] : indptr[v + 1]]:
                if distance[w] == distance[v] + 1:
                    delta[v] += sigma[v] / sigma[w] * (1 + delta[w])
            total[v] += delta[v]
        for v in order[:reached]:
            distance[v] = -1
    return total

"""struc2vec's measure of how alike two nodes' surroundings are, ring by ring, with the paper's three shortcuts."""

from functools import partial

import numpy as np
from scipy import sparse

from nrl_core.backends.jit import njit
from nrl_core.base.cores import side_by_side

BINS_PER_DOUBLING = 8
"""Degrees closer than 9% count as one, which keeps a dense graph's sequences short. Up to 12 all are told apart."""
SOURCES_PER_PIECE = 256


def ring_histograms(adjacency: sparse.csr_array, layers: int) -> tuple[np.ndarray, np.ndarray]:
    """counts[k, u, i] nodes of degree degrees[i] lie exactly k steps from u. An isolated node has degree 1/2."""
    degrees = np.maximum(np.diff(adjacency.indptr), 0.5)
    bins = np.unique(np.round(np.log2(degrees) * BINS_PER_DOUBLING), return_inverse=True)[1]
    typical = np.bincount(bins, degrees) / np.bincount(bins)
    counts = np.zeros((layers, len(bins), len(typical)), np.int32)
    count_from = partial(_count_rings, adjacency.indptr, adjacency.indices, bins, counts)
    side_by_side(count_from, range(0, len(bins), SOURCES_PER_PIECE))
    return counts, typical


def candidate_pairs(counts: np.ndarray, degrees: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The pairs worth comparing, as rows (u, v) with u < v: for each node, some 3 log n others of about its degree.

    Some are its neighbours in the order of degree, with ties settled by the outer rings, so that a rare role finds its
    twins. The rest are drawn from all nodes with those neighbours' degrees, so that a common role is well mixed.
    """
    nodes = counts.shape[1]
    reach = int(np.ceil(np.log2(max(nodes, 2))))
    sums = np.stack([ring @ degrees for ring in counts])
    order, ordered = np.lexsort(sums[::-1]), np.sort(sums[0])
    places = np.arange(nodes)[:, None]
    beside = np.minimum(places + np.arange(1, reach + 1), nodes - 1)
    low = np.searchsorted(ordered, ordered[np.maximum(places - reach, 0)], side="left")
    high = np.searchsorted(ordered, ordered[beside[:, -1:]], side="right")
    others = order[np.hstack([beside, random.integers(low, high, (nodes, (reach + 1) // 2))])]
    first, second = np.minimum(order[:, None], others), np.maximum(order[:, None], others)
    return np.column_stack(np.divmod(np.unique((first * nodes + second)[first < second]), nodes))


@njit(cache=True, nogil=True)
def _count_rings(indptr: np.ndarray, indices: np.ndarray, bins: np.ndarray, counts: np.ndarray, first: int) -> None:
    nodes = len(bins)
    queue, seen_from = np.zeros(nodes, np.int32), np.zeros(nodes, np.int32)
    for source in range(first, min(first + SOURCES_PER_PIECE, nodes)):
        queue[0], seen_from[source] = source, source + 1
        counts[0, source, bins[source]] = 1
        head, tail = 0, 1
        for layer in range(1, len(counts)):
            ring_end = tail
            while head < ring_end and tail < nodes:
                for node in indices[indptr[queue[head]] : indptr[queue[head] + 1]]:
                    if seen_from[node] != source + 1:
                        queue[tail], seen_from[node] = node, source + 1
                        counts[layer, source, bins[node]] += 1
                        tail += 1
                head += 1


@njit(cache=True, nogil=True, error_model="numpy")
def ring_distances(counts: np.ndarray, degrees: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Dynamic time warping between the sorted degrees of each pair's rings; infinite where either ring is empty.

    Matching a run of m nodes of degree a with n of degree b costs (max(a, b) / min(a, b) - 1) · max(m, n).
    """
    bins = len(degrees)
    gaps, distances = np.zeros((bins, bins)), np.zeros(len(pairs))
    for a in range(bins):
        for b in range(bins):
            gaps[a, b] = max(degrees[a], degrees[b]) / min(degrees[a], degrees[b]) - 1
    present, costs = np.zeros(bins, np.uint32), np.zeros(bins + 1)
    for pair in range(len(pairs)):
        first, second = counts[pairs[pair, 0]], counts[pairs[pair, 1]]
        size = 0
        for b in range(bins):
            present[size], costs[size + 1] = b, np.inf
            size += second[b] > 0
        costs[0] = 0.0 if size else np.inf
        for a in range(bins):
            if first[a]:
                diagonal, costs[0], left = costs[0], np.inf, np.inf
                for column in range(size):
                    b, above = present[column], costs[column + 1]
                    left = min(min(diagonal, above), left) + gaps[a, b] * max(first[a], second[b])
                    diagonal, costs[column + 1] = above, left
        distances[pair] = costs[size]
    return distances

"""Kernels that count the paths of two and three edges between nodes, one source node at a time.

A path runs u – a – w – v. Walking two steps from u gives, for every w, sums over the shared neighbours a. Adding those
up over the neighbours w of v gives the three-edge sums for the pair (u, v).
"""

import numpy as np

from nrl_core.backends.jit import njit
from nrl_core.evaluation.links.evidence import COLUMNS, MOST_NEIGHBOURS, SEARCHED

COLUMN_COUNT, SEARCHED_COUNT = len(COLUMNS), len(SEARCHED)


@njit(cache=True, nogil=True)
def _two_steps(
    indptr: np.ndarray, indices: np.ndarray, shares: np.ndarray, u: int, sums: np.ndarray, reached: np.ndarray
) -> int:
    """Adds `shares[a]` to `sums[w]` for each path u – a – w. Lists the nodes w in `reached`, and returns how many."""
    count = 0
    for edge in range(indptr[u], indptr[u + 1]):
        a = indices[edge]
        by_log, by_degree, by_root = shares[a, 1], shares[a, 2], shares[a, 3]
        for onward in range(indptr[a], min(indptr[a + 1], indptr[a] + MOST_NEIGHBOURS)):
            w = indices[onward]
            reached[count] = w
            count += sums[w, 0] == 0
            sums[w, 0] += np.float32(1)
            sums[w, 1] += by_log
            sums[w, 2] += by_degree
            sums[w, 3] += by_root
    return count


@njit(cache=True, nogil=True, error_model="numpy")
def path_sums(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    strengths: np.ndarray,
    shares: np.ndarray,
    pairs: np.ndarray,
) -> np.ndarray:
    """The COLUMNS of each pair (u, v), sorted by u. A pair that is an edge is measured as if the edge were missing."""
    nodes = len(shares)
    found = np.zeros((len(pairs), COLUMN_COUNT), np.float32)
    sums, reached = np.zeros((nodes, 4), np.float32), np.zeros(nodes + 1, np.int32)
    weight_from_u, u, count = np.zeros(nodes, np.float32), -1, 0
    for row in range(len(pairs)):
        if pairs[row, 0] != u:
            for place in range(count):
                for column in range(4):
                    sums[reached[place], column] = 0
            if u >= 0:
                for edge in range(indptr[u], indptr[u + 1]):
                    weight_from_u[indices[edge]] = 0
            u = pairs[row, 0]
            for edge in range(indptr[u], indptr[u + 1]):
                weight_from_u[indices[edge]] = weights[edge]
            count = _two_steps(indptr, indices, shares, u, sums, reached)
        v = pairs[row, 1]
        own_edge = 1.0 if weight_from_u[v] > 0 else 0.0
        degree = indptr[u + 1] - indptr[u] - own_edge
        shared = adamic_adar = allocation = weighted = paths = l3 = allocation3 = likeness = 0.0
        closest, closest_jaccard, closest_shared = -1, 0.0, 0.0
        for edge in range(indptr[v], min(indptr[v + 1], indptr[v] + MOST_NEIGHBOURS)):
            w = indices[edge]
            if weight_from_u[w] > 0:
                shared += 1
                adamic_adar += shares[w, 1]
                allocation += shares[w, 2]
                weighted += np.sqrt(float(weight_from_u[w]) * float(weights[edge])) / strengths[w]
            through = sums[w, 0] - own_edge
            if through > 0 and w != u:
                paths += through
                l3 += (sums[w, 3] - own_edge * shares[v, 3]) * shares[w, 3]
                allocation3 += (sums[w, 2] - own_edge * shares[v, 2]) * shares[w, 2]
                jaccard = through / (degree + shares[w, 0] - through)
                likeness += jaccard * jaccard
                if jaccard > closest_jaccard:
                    closest, closest_jaccard, closest_shared = w, jaccard, through
        out = found[row]
        out[0], out[1], out[2], out[3], out[4], out[5] = adamic_adar, allocation, l3, likeness, degree, shared
        out[6], out[7], out[8] = weighted, paths, allocation3
        out[9], out[10], out[11] = closest_jaccard, closest, closest_shared
    return found


@njit(cache=True, nogil=True)
def _replace_least(scores: np.ndarray, keys: np.ndarray, score: float, key: int) -> None:
    """In a binary heap whose first entry is its least."""
    place = 0
    while 2 * place + 1 < len(scores):
        child = 2 * place + 1
        if child + 1 < len(scores) and scores[child + 1] < scores[child]:
            child += 1
        if scores[child] >= score:
            break
        scores[place], keys[place] = scores[child], keys[child]
        place = child
    scores[place], keys[place] = score, key


@njit(cache=True, nogil=True, error_model="numpy")
def strongest_pairs(
    indptr: np.ndarray,
    indices: np.ndarray,
    shares: np.ndarray,
    sources: np.ndarray,
    goes_far: np.ndarray,
    turns: np.ndarray,
    first_index: int,
    scores: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Fills heaps, shaped (1 or sources, SEARCHED, count), with the best unlinked pairs as keys u × nodes + v.

    Only the sources that `goes_far` marks take the third step. By the symmetric indices, a pair is left to whichever
    of its nodes has the earlier turn.
    """
    nodes = len(shares)
    sums, reached = np.zeros((nodes, 4), np.float32), np.zeros(nodes + 1, np.int32)
    far_sums, far_reached = np.zeros((nodes, 2), np.float32), np.zeros(nodes + 1, np.int32)
    linked_to = np.zeros(nodes, np.int32) - 1
    for row in range(len(sources)):
        u = sources[row]
        linked_to[u] = u
        for edge in range(indptr[u], indptr[u + 1]):
            linked_to[indices[edge]] = u
        count, far_count = _two_steps(indptr, indices, shares, u, sums, reached), 0
        for place in range(count if goes_far[row] else 0):
            w = reached[place]
            jaccard = sums[w, 0] / (shares[u, 0] + shares[w, 0] - sums[w, 0])
            l3, likeness = sums[w, 3] * shares[w, 3], jaccard * jaccard
            for edge in range(indptr[w], min(indptr[w + 1], indptr[w] + MOST_NEIGHBOURS)):
                v = indices[edge]
                far_reached[far_count] = v
                far_count += far_sums[v, 0] == 0
                far_sums[v, 0] += l3
                far_sums[v, 1] += likeness
        heap = row if len(scores) > 1 else 0
        for index in range(first_index, SEARCHED_COUNT):
            best, best_keys = scores[heap, index], keys[heap, index]
            is_symmetric = index < SEARCHED_COUNT - 1
            for place in range(count if index < 2 else far_count):
                v = reached[place] if index < 2 else far_reached[place]
                score = sums[v, index + 1] if index < 2 else far_sums[v, index - 2]
                if score > best[0] and linked_to[v] != u and not (is_symmetric and turns[v] < turns[u]):
                    _replace_least(best, best_keys, score, np.int64(u) * nodes + v)
        for place in range(count):
            for column in range(4):
                sums[reached[place], column] = 0
        for place in range(far_count):
            far_sums[far_reached[place], 0] = far_sums[far_reached[place], 1] = 0


def rehearse() -> None:
    """Compiles or loads every kernel here."""
    from nrl_core.base.graph import Graph, as_csr
    from nrl_core.evaluation.links.evidence import Evidence
    from nrl_core.evaluation.links.path_search import shortlist

    graph = Graph(as_csr(np.eye(4, k=1) + np.eye(4, k=-1)))
    Evidence.of(graph, shortlist(graph, 2).pairs())

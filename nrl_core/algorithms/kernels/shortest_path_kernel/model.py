"""Counts of shortest paths by their end labels and length, by breadth-first search from every node."""

import numpy as np
from scipy import sparse

from nrl_core.algorithms.kernels.shared.counts import codes, owners
from nrl_core.backends.jit import njit
from nrl_core.base.graph import Graph


def path_counts(graph: Graph, labels: np.ndarray, longest: int) -> sparse.csr_array:
    """Graphs × (first label, last label, length), over ordered pairs of distinct nodes."""
    kinds, owner = int(labels.max()) + 1, owners(graph)
    # Searches from one graph's nodes of one label share a tally.
    groups = owner.astype(np.int64) * kinds + labels
    sources = np.argsort(groups, kind="stable")
    starts = np.append(np.unique(groups[sources], return_index=True)[1], graph.nodes)
    adjacency, slots = graph.simple, kinds * longest
    ends, keys, counts = _search(adjacency.indptr, adjacency.indices, labels, sources, starts, longest, slots)
    first = np.repeat(sources[starts[:-1]], np.diff(ends))
    columns = codes(labels[first].astype(np.int64) * slots + keys)
    shape = graph.rows, columns.max(initial=0) + 1
    return sparse.csr_array((counts.astype(np.float64), (owner[first], columns)), shape=shape)


@njit(cache=True, nogil=True)
def _search(
    indptr: np.ndarray,
    indices: np.ndarray,
    labels: np.ndarray,
    sources: np.ndarray,
    starts: np.ndarray,
    longest: int,
    slots: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Group after group, each (last label, length) that occurs and its count; and where each group's run ends."""
    nodes = len(labels)
    seen_from, queue = np.zeros(nodes, np.int32), np.zeros(nodes + 1, np.uint32)
    tally, ends = np.zeros(slots, np.int64), np.zeros(len(starts), np.int64)
    keys, counts, used = np.zeros(0, np.int64), np.zeros(0, np.int64), 0
    for group in range(len(starts) - 1):
        if used + slots > len(keys):
            keys, counts = _grown(keys, 2 * used + slots), _grown(counts, 2 * used + slots)
        for source in sources[starts[group] : starts[group + 1]]:
            mark, head, tail, length = source + 1, 0, 1, 0
            queue[0], seen_from[source] = source, mark
            while head < tail and length < longest:
                frontier_end = tail
                for node in queue[head:frontier_end]:
                    for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                        other = np.uint32(indices[edge])
                        queue[np.uint64(tail)] = other
                        tail += seen_from[other] != mark
                        seen_from[other] = mark
                for node in queue[frontier_end:tail]:
                    key = labels[node] * longest + length
                    if not tally[key]:
                        keys[used] = key
                        used += 1
                    tally[key] += 1
                head, length = frontier_end, length + 1
        for entry in range(ends[group], used):
            counts[entry], tally[keys[entry]] = tally[keys[entry]], 0
        ends[group + 1] = used
    return ends, keys[:used], counts[:used]


@njit(cache=True)
def _grown(values: np.ndarray, size: int) -> np.ndarray:
    larger = np.zeros(size, np.int64)
    for index in range(len(values)):
        larger[index] = values[index]
    return larger

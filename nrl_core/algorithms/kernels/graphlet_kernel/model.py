"""Exact counts of every graph on two, three and four nodes, as induced subgraphs.

Only triangles, 4-cycles and 4-cliques are searched for. The rest follows from those and the degrees.
"""

from collections import Counter
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.special import comb

from nrl_core.algorithms.kernels.shared.counts import links, owners
from nrl_core.backends.jit import njit
from nrl_core.base.graph import Graph, as_csr

Shape = tuple[int, ...]
"""Sorted degrees, which tell apart all graphs of up to four nodes."""


def graphlet_counts(graph: Graph) -> dict[Shape, np.ndarray]:
    """For each shape, how many sets of nodes of each graph induce it."""
    counts = _copies(graph)
    for size in (2, 3, 4):
        for shape, within in _contents(size).items():
            for part, times in within.items():
                counts[part] = counts[part] - times * counts[shape]
    # Beyond 2**53 sets of nodes the subtractions round.
    return {shape: np.maximum(count, 0) for shape, count in counts.items()}


def _contents(size: int) -> dict[Shape, Counter[Shape]]:
    """From the densest shape down, how many copies of each sparser one it holds."""

    def shape(edges: tuple[tuple[int, int], ...]) -> Shape:
        return tuple(sorted(sum(node in edge for edge in edges) for node in range(size)))

    def proper_subsets(edges: tuple[tuple[int, int], ...]) -> list[tuple[tuple[int, int], ...]]:
        return [subset for kept in reversed(range(len(edges))) for subset in combinations(edges, kept)]

    complete = tuple(combinations(range(size), 2))
    examples = {shape(edges): edges for edges in (complete, *proper_subsets(complete))}
    return {name: Counter(map(shape, proper_subsets(edges))) for name, edges in examples.items()}


def _copies(graph: Graph) -> dict[Shape, np.ndarray]:
    """Counts of subgraphs that need not be induced."""
    order = np.argsort(graph.degrees, kind="stable")
    edges = as_csr(links(graph.simple, np.float32)[order][:, order])
    owner, degrees = owners(graph)[order], graph.degrees[order].astype(np.float64)
    on_edge, cycles, cliques = _search(edges.indptr, edges.indices)
    triangles_on = sparse.csr_array((on_edge, edges.indices, edges.indptr), edges.shape)
    triangles_on = triangles_on + triangles_on.T
    triangles_at = triangles_on.sum(axis=1) / 2

    def total(per_node: np.ndarray) -> np.ndarray:
        return np.bincount(owner, per_node, graph.rows)

    n, m = np.diff(graph.offsets), total(degrees) / 2
    wedges, triangles = total(comb(degrees, 2)), total(triangles_at) / 3
    counts = {
        (0, 0): comb(n, 2),
        (1, 1): m,
        (0, 0, 0): comb(n, 3),
        (0, 1, 1): m * (n - 2),
        (1, 1, 2): wedges,
        (2, 2, 2): triangles,
        (0, 0, 0, 0): comb(n, 4),
        (0, 0, 1, 1): m * comb(n - 2, 2),
        (1, 1, 1, 1): comb(m, 2) - wedges,
        (0, 1, 1, 2): wedges * (n - 3),
        (0, 2, 2, 2): triangles * (n - 3),
        (1, 1, 1, 3): total(comb(degrees, 3)),
        (1, 1, 2, 2): total((degrees - 1) * (edges @ (degrees - 1))) / 2 - 3 * triangles,
        (1, 2, 2, 3): total(triangles_at * (degrees - 2)),
        (2, 2, 2, 2): total(cycles),
        (2, 2, 3, 3): total((triangles_on * triangles_on - triangles_on).sum(axis=1)) / 4,
        (3, 3, 3, 3): total(cliques),
    }
    return {shape: count.round() for shape, count in counts.items()}


@njit(cache=True, nogil=True)
def _search(indptr: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Triangles per edge (at its upward entry), and 4-cycles and 4-cliques, each credited to one of its nodes.

    Nodes come in order of degree, so no search fans out from a hub (Chiba and Nishizeki, 1985).
    """
    nodes = len(indptr) - 1
    on_edge, cycles, cliques = np.zeros(len(indices)), np.zeros(nodes), np.zeros(nodes)
    upward, wedges = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    for top in range(nodes):
        upward[top] = indptr[top]
        while upward[top] < indptr[top + 1] and indices[upward[top]] < top:
            upward[top] += 1
        for change in (1, 0):  # The second pass clears the first one's tallies.
            for middle in indices[indptr[top] : upward[top]]:
                for far in indices[indptr[middle] : indptr[middle + 1]]:
                    if far >= top:
                        break
                    cycles[top] += change * wedges[far]
                    wedges[far] = change * (wedges[far] + 1)
    edge_to, shared_with = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    for a in range(nodes):
        for ab in range(upward[a], indptr[a + 1]):
            edge_to[indices[ab]] = ab + 1
        for ab in range(upward[a], indptr[a + 1]):
            b = indices[ab]
            for bc in range(indptr[b + 1] - 1, upward[b] - 1, -1):
                c = indices[bc]
                if edge_to[c] > upward[a]:
                    for edge in (ab, bc, edge_to[c] - 1):
                        on_edge[edge] += 1
                    shared_with[c], fourth = ab + 1, 0
                    for d in indices[upward[c] : indptr[c + 1]]:
                        fourth += shared_with[d] == ab + 1
                    cliques[a] += fourth
    return on_edge, cycles, cliques

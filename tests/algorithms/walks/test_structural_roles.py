"""struc2vec's distances and its layered walk against the paper's definitions."""

from collections import Counter
from functools import cache

import networkx as nx
import numpy as np
import pytest

from nrl_core.algorithms.walks.struc2vec.role_walks import RoleWalker
from nrl_core.algorithms.walks.struc2vec.structural_distance import candidate_pairs, ring_distances, ring_histograms
from nrl_core.base.graph import as_csr


def adjacency(graph):
    return as_csr(nx.to_scipy_sparse_array(graph, weight=None))


def ring(graph, node, steps):
    return sorted(Counter(graph.degree(other) for other in nx.descendants_at_distance(graph, node, steps)).items())


def warped(first, second):
    @cache
    def cost(i, j):
        if min(i, j) < 0:
            return 0 if i == j else np.inf
        (a, m), (b, n) = first[i], second[j]
        return (max(a, b) / min(a, b) - 1) * max(m, n) + min(cost(i - 1, j), cost(i, j - 1), cost(i - 1, j - 1))

    return cost(len(first) - 1, len(second) - 1) if first and second else np.inf


def test_distances_are_time_warping_between_rings():
    graph = nx.disjoint_union(nx.barabasi_albert_graph(16, 2, seed=0), nx.star_graph(3))
    rings, degrees = ring_histograms(adjacency(graph), 4)
    pairs = np.column_stack(np.triu_indices(len(graph), 1))
    for steps, counts in enumerate(rings):
        expected = [warped(ring(graph, u, steps), ring(graph, v, steps)) for u, v in pairs]
        np.testing.assert_allclose(ring_distances(counts, degrees, pairs), expected, atol=1e-9)


def test_few_pairs_are_compared_and_twins_are_among_them():
    half = nx.barabasi_albert_graph(500, 2, seed=0)
    rings, degrees = ring_histograms(adjacency(nx.disjoint_union(half, half)), 4)
    pairs = candidate_pairs(rings, degrees, np.random.default_rng(0))
    assert len(pairs) < 2 * 1000 * np.log2(1000)
    assert (pairs[:, 1] - pairs[:, 0] == 500).sum() == 500


@pytest.mark.parametrize("stay", [0.3, 1])
def test_the_walk_is_the_papers_with_its_changes_of_layer_summed_out(stay):
    nodes, layers = 4, 3
    pairs = np.column_stack(np.triu_indices(nodes, 1))
    distances = np.random.default_rng(0).uniform(0, 2, (layers, len(pairs))).cumsum(axis=0)
    distances[2, pairs[:, 1] == 3] = np.inf
    step, change = np.zeros((2, layers, nodes, layers, nodes))
    weights = np.zeros((layers + 1, nodes, nodes))
    weights[:-1, pairs[:, 0], pairs[:, 1]] = weights[:-1, pairs[:, 1], pairs[:, 0]] = np.exp(-distances)
    for k, u in np.argwhere(weights.any(axis=2)):
        step[k, u, k] = weights[k, u] / weights[k, u].sum()
        crowd = (weights[k, u] > weights[k][weights[k] > 0].mean()).sum()
        moves = {k + 1: np.log(crowd + np.e) * weights[k + 1, u].any(), k - 1: k > 0}
        for to, weight in moves.items():
            if weight:
                change[k, u, to, u] = weight / sum(moves.values())
    step, change = step.reshape(12, 12), change.reshape(12, 12)
    next_node = sum(np.linalg.matrix_power((1 - stay) * change, changes) for changes in range(80)) @ (stay * step)
    expected = np.linalg.matrix_power(next_node, 3)[:nodes].reshape(nodes, layers, nodes).sum(axis=1)

    walker = RoleWalker(nodes, pairs, distances, stay)
    np.testing.assert_allclose(walker.states.adjacency.toarray()[:-1], next_node[:-1], atol=1e-5)
    ends = walker.walks(np.repeat(np.arange(nodes), 20_000), 4, seed=0)[:, 3].reshape(nodes, -1)
    np.testing.assert_allclose([np.bincount(row) / len(row) for row in ends], expected, atol=0.012)

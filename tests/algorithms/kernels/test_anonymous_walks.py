from collections import Counter

import networkx as nx
import numpy as np
import pytest

from nrl_core.algorithms.kernels.awe.model import STUCK, PatternSampler, distributions, patterns


def exact_chances(graph, length):
    walks = {(node,): 1 / len(graph) for node in graph}
    for _ in range(length - 1):
        walks = {
            (*walk, other): chance * edge.get("weight", 1) / graph.degree(walk[-1], weight="weight")
            for walk, chance in walks.items()
            for other, edge in graph[walk[-1]].items()
        }
    chances = Counter()
    for walk, chance in walks.items():
        chances[tuple(map(list(dict.fromkeys(walk)).index, walk))] += chance
    return [chances[pattern] for pattern in patterns(length)]


def sampled(collection, length, walks):
    return list(distributions(PatternSampler(collection, length, 0), walks))[-1].features ** 2


def test_the_patterns_are_counted_by_the_bell_numbers():
    assert [len(patterns(length)) - 1 for length in range(2, 10)] == [1, 2, 5, 15, 52, 203, 877, 4140]


def test_sampled_shares_approach_the_exact_chances(collect, molecules):
    weighted = nx.Graph([(0, 1, {"weight": 9}), (1, 2), (2, 0), (2, 3)])
    graphs = [*molecules[:3], weighted]
    expected = [exact_chances(graph, 6) for graph in graphs]
    np.testing.assert_allclose(sampled(collect(graphs), 6, 50_000), expected, atol=0.007)


def test_walks_from_isolated_nodes_have_a_pattern_of_their_own(collect):
    half_isolated = nx.disjoint_union(nx.empty_graph(2), nx.path_graph(2))
    shares = sampled(collect([nx.empty_graph(3), half_isolated, nx.path_graph(2)]), 4, 10_000)
    np.testing.assert_allclose(shares[:, STUCK], [1, 0.5, 0], atol=0.02)
    np.testing.assert_allclose(shares[:, patterns(4).index((0, 1, 0, 1))], [0, 0.5, 1], atol=0.02)


@pytest.mark.parametrize("variant", ["feature-based", "data-driven"])
def test_the_seed_fixes_the_result(last_step, molecules, variant):
    first, again, other = (last_step("awe", molecules, seed, variant=variant).vectors for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)

"""Each kernel against GraKeL, or against a count by brute force."""

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from nrl_core.algorithms.kernels.graphlet_kernel.model import graphlet_counts
from nrl_core.algorithms.kernels.random_walk_kernel import model as label_walks

COSINE = {"normalise": True, "gaussian": False}


@pytest.fixture
def grakel():
    return pytest.importorskip("grakel")


def kinds(graph):
    return dict(graph.nodes(data="kind"))


def oracle(kernel, graphs, labels=kinds):
    return kernel.fit_transform([[nx.to_numpy_array(graph), labels(graph)] for graph in graphs])


def cosines(gram):
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))


@pytest.mark.parametrize("rounds", [1, 4])
def test_wl_equals_grakel(grakel, last_step, molecules, rounds):
    expected = oracle(grakel.WeisfeilerLehman(n_iter=rounds), molecules)
    np.testing.assert_allclose(last_step("wl_kernel", molecules, rounds=rounds, **COSINE).gram, cosines(expected))
    plain = last_step("wl_kernel", molecules, rounds=rounds, normalise=False, gaussian=False).gram
    np.testing.assert_allclose(plain, expected / expected.diagonal().mean())


def test_degrees_stand_in_for_missing_labels(grakel, last_step, molecules):
    expected = oracle(grakel.WeisfeilerLehman(n_iter=2, normalize=True), molecules, lambda graph: dict(graph.degree))
    bare = [nx.from_numpy_array(nx.to_numpy_array(graph)) for graph in molecules]
    np.testing.assert_allclose(last_step("wl_kernel", bare, rounds=2, **COSINE).gram, expected)
    by_degree = last_step("wl_kernel", molecules, rounds=2, node_labels="degree", **COSINE)
    np.testing.assert_allclose(by_degree.gram, expected)


def test_wl_colours_spread_inward_from_the_ends_of_a_path(last_step):
    step = last_step("wl_kernel", [nx.path_graph(7), nx.cycle_graph(3)], rounds=3, node_labels="none")
    colours = step.inside["colours"]
    assert colours.shape == (4, 10)
    assert [len(set(row[:7])) for row in colours] == [1, 2, 3, 4]
    assert (colours[:, :7] == colours[:, 6::-1]).all()
    assert (colours[:, 3] == colours[:, 7]).tolist() == [True, True, True, True]
    assert (colours[:, 2] == colours[:, 7]).tolist() == [True, True, True, False]


def test_wl_separates_graphs_that_mean_aggregation_cannot(last_step):
    pair = [nx.cycle_graph(6), nx.complete_bipartite_graph(3, 3)]
    means = [nx.to_numpy_array(graph) @ np.ones(6) / [degree for _, degree in graph.degree] for graph in pair]
    np.testing.assert_array_equal(*means)
    step = last_step("wl_kernel", pair, rounds=1, node_labels="none", **COSINE)
    assert step.gram[0, 1] == pytest.approx(0.5)
    assert np.linalg.norm(step.vectors[0] - step.vectors[1]) == pytest.approx(1)


def test_wl_cannot_tell_a_hexagon_from_two_triangles_but_graphlets_can(last_step):
    pair = [nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))]
    assert last_step("wl_kernel", pair, **COSINE).gram[0, 1] == pytest.approx(1)
    assert last_step("graphlet_kernel", pair, **COSINE).gram[0, 1] < 0.95


def test_shortest_paths_equal_grakel(grakel, last_step, molecules):
    expected = oracle(grakel.ShortestPath(normalize=True), molecules)
    np.testing.assert_allclose(last_step("shortest_path_kernel", molecules, **COSINE).gram, expected)


def test_shortest_paths_leave_out_distant_and_unconnected_pairs(last_step):
    graphs = [nx.path_graph(6), nx.disjoint_union(nx.path_graph(3), nx.path_graph(2))]
    pairs_at_1_and_2 = np.array([[5, 4], [3, 1]])
    step = last_step("shortest_path_kernel", graphs, max_distance=2, node_labels="none", **COSINE)
    np.testing.assert_allclose(step.gram, cosines(pairs_at_1_and_2 @ pairs_at_1_and_2.T))


def test_propagation_equals_grakel_when_bins_are_too_narrow_to_share_by_chance(grakel, last_step, molecules):
    expected = oracle(grakel.Propagation(t_max=4, w=1e-8, normalize=True, random_state=0), molecules)
    step = last_step("propagation_kernel", molecules, rounds=3, bin_width=1e-8, **COSINE)
    np.testing.assert_allclose(step.gram, expected)


def test_wider_bins_make_graphs_more_alike(last_step, molecules):
    narrow, wide = (last_step("propagation_kernel", molecules, bin_width=w, **COSINE).gram for w in (1e-6, 0.3))
    assert wide.mean() > narrow.mean() + 0.1


def test_random_walks_equal_the_walks_of_the_product_graph(last_step, molecules):
    def common_walks(first, second):
        alike = np.equal.outer(list(kinds(first).values()), list(kinds(second).values())).ravel()
        product = np.kron(nx.to_numpy_array(first), nx.to_numpy_array(second))[np.ix_(alike, alike)]
        return sum(np.linalg.matrix_power(0.3 * product, steps).sum() for steps in range(5))

    graphs = molecules[:8]
    expected = np.array([[common_walks(first, second) for second in graphs] for first in graphs])
    step = last_step("random_walk_kernel", graphs, walk_length=5, decay=0.3, **COSINE)
    np.testing.assert_allclose(step.gram, cosines(expected))


def test_walks_that_outgrow_memory_are_cut_short_with_a_note(last_step, molecules, monkeypatch):
    expected = last_step("random_walk_kernel", molecules, walk_length=3).gram
    monkeypatch.setattr(label_walks, "MOST_ENTRIES", 2500)
    step = last_step("random_walk_kernel", molecules, walk_length=8)
    assert step.progress == 1
    assert "lowered from 8 to 3" in step.notes[0]
    np.testing.assert_allclose(step.gram, expected)


def induced(graph, size):
    subsets = combinations(graph, size)
    return Counter(tuple(sorted(len(graph[node].keys() & set(nodes)) for node in nodes)) for nodes in subsets)


def test_graphlet_counts_equal_an_enumeration(collect, molecules):
    graphs = [*molecules, nx.empty_graph(1), nx.path_graph(2), nx.empty_graph(5), nx.complete_graph(7)]
    counts = graphlet_counts(collect(graphs))
    assert len(counts) == 2 + 4 + 11
    for row, graph in enumerate(graphs):
        found = {shape: count[row] for shape, count in counts.items() if count[row]}
        assert found == induced(graph, 2) + induced(graph, 3) + induced(graph, 4)


def test_graphlet_shares_give_the_papers_kernel(last_step, molecules):
    tallies = [induced(graph, 4) for graph in molecules[:6]]
    expected = np.array([[sum(a[shape] * b[shape] for shape in a) for b in tallies] for a in tallies])
    np.testing.assert_allclose(
        last_step("graphlet_kernel", molecules[:6], scale="share", **COSINE).gram, cosines(expected)
    )


def test_the_graphlet_kernel_runs_the_equation_on_its_card_or_with_the_preset_the_papers(last_step, collect, molecules):
    counts = graphlet_counts(collect(molecules))
    features = np.log1p(np.column_stack(list(counts.values())))
    squares = np.square(features[:, None] - features).sum(axis=2)
    np.testing.assert_allclose(last_step("graphlet_kernel", molecules).gram, np.exp(-squares / squares.mean()))

    fours = np.column_stack([count for shape, count in counts.items() if len(shape) == 4])
    shares = fours / fours.sum(axis=1, keepdims=True)
    products = shares @ shares.T
    papers = last_step("graphlet_kernel", molecules, preset="paper").gram
    np.testing.assert_allclose(papers, products / products.diagonal().mean())

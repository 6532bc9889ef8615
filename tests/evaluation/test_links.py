"""Splits, scorers and searches for pairs, against brute force."""

import itertools
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from nrl_core.base.record import Record
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation import splits
from nrl_core.evaluation.geometry import centred
from nrl_core.evaluation.links import scorers, vector_search
from nrl_core.evaluation.links.held_out import score_links
from nrl_core.evaluation.links.paths import rehearse
from nrl_core.evaluation.links.suggestions import Suggester
from nrl_core.evaluation.outliers import outliers
from nrl_core.evaluation.reconstruct import reconstruct
from tests.support import graphs


def as_set(pairs):
    return {frozenset(pair) for pair in pairs.tolist()}


@given(st.integers(4, 14), st.floats(0, 1), st.booleans(), st.integers(0, 99))
def test_no_pair_is_in_two_parts(nodes, density, directed, seed):
    network = nx.gnp_random_graph(nodes, density, seed, directed) if density > 0.2 else nx.path_graph(nodes)
    graph = graphs.dataset(network).graph
    if splits.why_no_links(graph):
        with pytest.raises(NotApplicableError):
            splits.split_links(graph, seed)
        return
    split = splits.split_links(graph, seed)
    parts = (split.train, split.validation, split.test)
    everything = np.concatenate([part.both for part in parts])
    assert len(as_set(everything)) == len(everything) and (everything[:, 0] < everything[:, 1]).all()
    assert all(len(part.linked) and len(part.unlinked) for part in parts)
    assert set().union(*(as_set(part.linked) for part in parts)) == as_set(graph.pairs)
    assert as_set(np.column_stack(split.graph.adjacency.nonzero())) == as_set(split.train.linked)


def test_unlinked_pairs_are_drawn_from_all_of_them():
    network = nx.gnp_random_graph(12, 0.6, seed=0)
    drawn = splits.sample_unlinked(graphs.dataset(network).graph, 1000, np.random.default_rng(0))
    assert as_set(drawn) == {frozenset(pair) for pair in nx.non_edges(network)}


@pytest.fixture(scope="module")
def case():
    graph = graphs.communities([30, 30], 0.3, 0.03).graph
    return graph, np.random.default_rng(0).standard_normal((60, 6), dtype=np.float32)


@pytest.mark.parametrize("name", scorers.SCORERS)
def test_the_search_finds_what_brute_force_does(case, name, monkeypatch):
    graph, vectors = case
    monkeypatch.setattr(vector_search, "MOST_HEIGHT", 3)
    monkeypatch.setattr(vector_search, "BLOCKS_PER_PIECE", 4)
    scorer = scorers.make_scorer(name, vectors, scorers.example_pairs(graph))
    candidates = np.array([pair for pair in itertools.combinations(range(60), 2) if not graph.simple[pair]])
    weights = np.array([0, 0.5, 4]) * scorer.pairs(candidates).std()
    found = vector_search.best_pairs(scorer, graph, vector_search.regions(graph, vectors), 25, weights.tolist())
    for weight, (pairs, _) in zip(weights, found, strict=True):
        scores = scorer.pairs(candidates) + weight * np.log(graph.degrees[candidates]).sum(axis=1)
        assert as_set(pairs) == as_set(candidates[np.argsort(-scores)[:25]])


@pytest.mark.parametrize("name", scorers.EDGE_OPERATORS)
def test_a_classifier_scorer_is_logistic_regression_on_edge_vectors(case, name):
    graph, vectors = case
    pairs = scorers.example_pairs(graph)
    features = centred(scorers.edge_vectors(name, centred(vectors), pairs.both))
    expected = LogisticRegression().fit(features, pairs.truth).decision_function(features)
    assert scorers.make_scorer(name, vectors, pairs).pairs(pairs.both) == pytest.approx(expected, abs=1e-3)


def test_adamic_adar_equals_networkx(case):
    graph, pairs = case[0], scorers.example_pairs(case[0]).both
    expected = [score for *_, score in nx.adamic_adar_index(nx.Graph(graph.simple), pairs.tolist())]
    assert scorers.adamic_adar(graph, pairs) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("few", [0, 100])
def test_ranks_among_tied_scores_equal_brute_force(case, few, monkeypatch):
    monkeypatch.setattr(vector_search, "FEW_TARGETS", few)
    graph, vectors = case[0], case[1].round()
    scorer, expected = scorers.make_scorer("dot", vectors, scorers.example_pairs(graph)), []
    for node, scores in enumerate(vectors @ vectors.T):
        own, rivals = np.sort(scores[graph.neighbours(node)])[::-1], np.delete(scores, [node, *graph.neighbours(node)])
        expected.append([n + (rivals > x).sum() + (rivals == x).sum() / 2 for n, x in enumerate(own, 1)])
    assert sorted(each.tolist() for each in vector_search.neighbour_ranks(scorer, graph, 60)) == sorted(expected)


def test_the_baseline_suggests_the_pairs_that_networkx_ranks_first(case):
    expected = sorted((score for *_, score in nx.adamic_adar_index(nx.Graph(case[0].simple))), reverse=True)
    found = Suggester.of(*case, "adamic_adar", Record()).overall(20)
    assert found.arrays["scores"] == pytest.approx(expected[:20], abs=1e-5)


def exact_vectors(graph):
    """Vectors of equal length whose dot products are the adjacency."""
    values, axes = np.linalg.eigh(graph.simple.toarray() + 60 * np.eye(graph.nodes))
    return (axes * np.sqrt(values)).astype(np.float32)


def test_vectors_that_know_the_graph_score_perfectly_and_constant_ones_do_not(case):
    graph, split = case[0], splits.split_links(case[0], 0)
    perfect = score_links(split, exact_vectors(graph), "cosine")
    assert perfect.scores["link_auc"] == perfect.scores["link_precision_at_k"] == 1
    assert perfect.arrays["link_at_top"].all() and perfect.arrays["link_node_precision"][0] == 1
    assert reconstruct(graph, exact_vectors(graph)).scores == {
        "reconstruction_precision_at_k": 1,
        "reconstruction_map": 1,
    }
    blind = score_links(split, np.ones((60, 3), dtype=np.float32))
    assert blind.scores["link_auc"] == 0.5 and blind.scores["link_precision_at_k"] < 0.15


def test_a_misplaced_node_is_the_outlier_and_its_edges_the_least_likely():
    data = graphs.communities([20, 20], 0.5, 0)
    vectors = np.eye(2, dtype=np.float32)[data.labels.values] + np.random.default_rng(0).normal(0, 0.01, (40, 2))
    vectors[7] = vectors[7, ::-1].copy()
    assert outliers(data.graph, vectors, "euclidean").arrays["outlier_distance"].argmax() == 7
    unlikely = reconstruct(data.graph, vectors).arrays["unlikely_pairs"][: data.graph.degrees[7]]
    assert (unlikely == 7).any(axis=1).all()


def test_a_large_search_needs_little_memory_and_finds_a_planted_pair():
    graph = graphs.dataset(nx.cycle_graph(30_000)).graph
    vectors = np.random.default_rng(0).standard_normal((30_000, 16), dtype=np.float32)
    vectors[20_000] = vectors[5]
    rehearse()
    tracemalloc.start()
    found = Suggester.of(graph, vectors, "embedding", Record()).overall()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.arrays["pairs"][0].tolist() == [5, 20_000]
    assert peak < 100e6

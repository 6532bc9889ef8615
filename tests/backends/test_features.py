"""Input features, given or made from the structure."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from nrl_core.backends.features import node_features, scaled, structural
from nrl_core.base.graph import Graph, as_csr


def adjacency_of(graph):
    return as_csr(nx.to_scipy_sparse_array(graph))


@pytest.mark.parametrize("container", [np.asarray, as_csr])
def test_a_table_loses_its_units_signs_and_constant_columns(container):
    table = np.random.default_rng(0).normal(size=(50, 4))
    awkward = (table * [1e30, 1e-30, -1, 0] + [0, 0, 100, 0.1]).astype(np.float32)
    expected = (table - table.mean(axis=0)) / table.std(axis=0) * [1, 1, -1, 0] / np.sqrt(3)
    np.testing.assert_allclose(scaled(container(awkward)), expected, atol=1e-4)


def test_a_bag_of_words_stays_sparse_and_no_column_drowns_the_rest():
    words = (np.random.default_rng(0).random((40, 100)) < 0.1).astype(np.float32)
    words[0] = 0
    result = scaled(words * np.logspace(-9, 9, 100, dtype=np.float32))
    assert sparse.issparse(result)
    np.testing.assert_allclose(result.toarray(), words / np.sqrt(words.sum(axis=1, keepdims=True)).clip(1), atol=1e-6)


def test_constant_features_count_as_none():
    adjacency = adjacency_of(nx.karate_club_graph())
    constant = node_features(Graph(adjacency, features=np.ones((34, 3), np.float32)), 0)
    np.testing.assert_array_equal(constant, node_features(Graph(adjacency), 0))


@pytest.mark.parametrize(
    ("groups", "size", "inside", "between"),
    [(4, 100, 0.06, 0.003), (3, 60, 0.6, 0.2), (30, 15, 0.6, 0.002), (9, 500, 0.02, 0.0003)],
)
def test_structural_features_find_communities(groups, size, inside, between):
    features = structural(adjacency_of(nx.planted_partition_graph(groups, size, inside, between, seed=0)), 0)
    centres = features.reshape(groups, size, -1)[:, :5].mean(axis=1)
    assert ((features @ centres.T).argmax(axis=1) == np.arange(groups * size) // size).mean() > 0.85


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.empty_graph(5), nx.path_graph(2), nx.complete_graph(9), nx.star_graph(5000)]
)
def test_structural_features_are_finite_and_narrow(graph):
    features = structural(adjacency_of(graph), 0)
    assert np.isfinite(features).all() and features.dtype == np.float32
    assert len(features) == len(graph) and features.shape[1] <= 65

"""Each factorisation against the same thing worked out with small dense matrices."""

from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse

from nrl_core import catalog
from nrl_core.algorithms.factorization.grarep import proximity
from nrl_core.algorithms.factorization.shared.tables import transitions
from nrl_core.base.graph import Graph, as_csr
from nrl_core.method import Inputs
from tests.support.graphs import dataset

WEIGHTED = dataset(nx.les_miserables_graph()).graph
A = WEIGHTED.adjacency.toarray().astype(np.float64)
RANDOM = np.random.default_rng(0)
DIRECTED = Graph(as_csr(RANDOM.random((120, 120)) * (RANDOM.random((120, 120)) < 0.015)), directed=True)
BLOCKS = np.kron(np.eye(3), np.ones((8, 5))) * RANDOM.uniform(1, 2, (24, 1)) * RANDOM.uniform(1, 2, 15)
"""A table of rank 3: three groups of rows, each with five columns of its own."""


def steps(name, graph, **settings):
    return list(catalog.algorithm(name, settings).steps(Inputs(graph), 0))


def on_table(name, table, **settings):
    graph = Graph(as_csr(sparse.eye_array(len(table))), features=table.astype(np.float32))
    return steps(name, graph, matrix="features", balance=False, **settings)


def assert_same_up_to_rotation(found, expected, tolerance=1e-3):
    gram = expected @ expected.T
    assert np.linalg.norm(found @ found.T - gram) < tolerance * np.linalg.norm(gram)


def dense_transitions(graph):
    weights = graph.adjacency.toarray().astype(np.float64)
    weights += np.diag(~weights.any(axis=1))
    return weights / weights.sum(axis=1, keepdims=True)


def dense_log_ratios(graph, power, negatives=1):
    reached = np.linalg.matrix_power(dense_transitions(graph), power)
    return np.log((reached / reached.sum(axis=0).clip(1e-30) * graph.nodes / negatives).clip(1))


def test_gradient_descent_reaches_the_best_dot_products_and_reports_their_loss():
    target = A / A[A > 0].mean()
    values, vectors = np.linalg.eigh(target)
    last = steps("adjacency", WEIGHTED, dimensions=4, epochs=400)[-1]
    assert_same_up_to_rotation(last.vectors, vectors[:, -4:] * np.sqrt(values[-4:]))
    assert last.loss == pytest.approx(np.square(last.vectors @ last.vectors.T - target).sum(), rel=1e-4)


@pytest.mark.parametrize("graph", [WEIGHTED, DIRECTED], ids=["weighted", "directed"])
def test_svd_is_the_dense_one(graph):
    left, values, _ = np.linalg.svd(graph.adjacency.toarray())
    last = steps("svd", graph, dimensions=5, balance=False)[-1]
    assert_same_up_to_rotation(last.vectors, left[:, :5] * values[:5], 5e-3)
    assert last.loss == pytest.approx(np.square(values[5:]).sum(), rel=1e-4)


@pytest.mark.parametrize("dimensions", [4, 76], ids=["iterated", "all"])
@pytest.mark.parametrize("regularisation", [0, 1])
def test_spectral_solves_the_generalised_eigenproblem(regularisation, dimensions):
    weights = A / A[A > 0].mean()
    weights += regularisation * weights.mean()
    degrees = np.diag(weights.sum(axis=1))
    values, vectors = linalg.eigh(degrees - weights, degrees)
    last = steps("spectral", WEIGHTED, dimensions=dimensions, regularisation=regularisation, diffusion=0)[-1]
    assert_same_up_to_rotation(last.vectors, vectors[:, 1 : dimensions + 1])
    assert last.loss == pytest.approx(values[1 : dimensions + 1].sum(), rel=1e-4)


def test_spectral_with_its_defaults_is_the_equation_on_its_card():
    weights = A / A[A > 0].mean()
    weights += 0.4 * weights.sum(axis=1).mean() / len(A)
    degrees = np.diag(weights.sum(axis=1))
    values, vectors = (each[..., 1:5] for each in linalg.eigh(degrees - weights, degrees))
    expected = vectors * ((2 - values) / (2 - values[0])) ** 8
    np.testing.assert_allclose(
        np.abs(steps("spectral", WEIGHTED, dimensions=4)[-1].vectors), np.abs(expected), atol=1e-4
    )


def test_nmf_recovers_an_exact_factorisation():
    last = on_table("nmf", BLOCKS, dimensions=3)[-1]
    assert last.vectors.min() >= 0 and last.loss < 1e-6
    assert_same_up_to_rotation(last.vectors, BLOCKS)


def test_k_means_assigns_each_row_to_its_nearest_centre():
    table = RANDOM.random((60, 6))
    last = on_table("kmeans", table, dimensions=4)[-1]
    centres = np.linalg.lstsq(last.vectors, table)[0]
    distances = np.square(table[:, None] - centres).sum(axis=2)
    np.testing.assert_array_equal(last.vectors, np.eye(4)[distances.argmin(axis=1)])
    assert last.loss == pytest.approx(distances.min(axis=1).sum(), rel=1e-4)
    soft = on_table("kmeans", table, dimensions=4, hard=False)[-1].vectors
    np.testing.assert_array_equal(soft.argmax(axis=1), distances.argmin(axis=1))


@pytest.mark.parametrize(("name", "settings"), [("plsi", {}), ("lda", {"concentration": 0.01})])
def test_topic_models_find_the_mixture_in_each_row(name, settings):
    topics = BLOCKS[::8] / BLOCKS[::8].sum(axis=1, keepdims=True)
    table = np.vstack([BLOCKS, 10 * np.array([0.75, 0.25, 0]) @ topics])
    mixtures = on_table(name, table, dimensions=3, **settings)[-1].vectors
    in_order = mixtures[:, mixtures[:24:8].argmax(axis=1)]
    np.testing.assert_allclose(in_order, np.vstack([np.repeat(np.eye(3), 8, axis=0), [0.75, 0.25, 0]]), atol=0.03)


@pytest.mark.parametrize("name", ["svd", "spectral", "nmf", "kmeans", "plsi", "tadw"])
def test_no_round_raises_the_loss(name):
    losses = [step.loss for step in steps(name, WEIGHTED, dimensions=6) if step.loss is not None]
    assert len(losses) > 1 and all(later <= earlier * (1 + 1e-5) for earlier, later in pairwise(losses))


def test_tadw_reaches_the_optimum_which_is_a_shrunken_svd():
    graph = replace(DIRECTED, features=RANDOM.standard_normal((120, 10)).astype(np.float32))
    text = linalg.orth(graph.features - graph.features.mean(axis=0))
    step = dense_transitions(graph)
    left, values, right = np.linalg.svd((step + step @ step) / 2 @ text, full_matrices=False)
    kept = np.sqrt((values - 0.5 * values[1] / 2).clip(0))
    vectors = steps("tadw", graph, dimensions=20, window=2, penalty=0.5, iterations=100)[-1].vectors
    assert_same_up_to_rotation(vectors[:, :10], left * kept)
    assert_same_up_to_rotation(vectors[:, 10:], text @ right.T * kept)


@pytest.mark.parametrize("graph", [WEIGHTED, DIRECTED], ids=["dense blocks", "sparse blocks"])
@pytest.mark.parametrize(("power", "negatives"), [(1, 1), (2, 3), (5, 1)])
def test_grarep_matrices_follow_the_equation(graph, power, negatives, monkeypatch):
    monkeypatch.setattr(proximity, "BLOCK_ENTRIES", 3000)
    ratios, cut = proximity.positive_log_ratios(transitions(graph), power, negatives)
    np.testing.assert_allclose(ratios.toarray(), dense_log_ratios(graph, power, negatives), atol=1e-4)
    assert not cut


def test_grarep_sets_the_svds_side_by_side():
    parts = np.split(steps("grarep", WEIGHTED, dimensions=9, window=3)[-1].vectors, 3, axis=1)
    for power, part in enumerate(parts, 1):
        left, values, _ = np.linalg.svd(dense_log_ratios(WEIGHTED, power))
        assert_same_up_to_rotation(part, left[:, :3] * np.sqrt(values[:3]), 0.02)


def test_grarep_short_of_memory_keeps_the_strongest_pairs_and_says_so(monkeypatch):
    monkeypatch.setattr(proximity, "MOST_ENTRIES", 5 * WEIGHTED.nodes)
    ratios = np.sort(proximity.positive_log_ratios(transitions(WEIGHTED), 3, 1)[0].toarray(), axis=0)
    np.testing.assert_allclose(ratios[-5:], np.sort(dense_log_ratios(WEIGHTED, 3), axis=0)[-5:], atol=1e-4)
    assert not ratios[:-5].any()
    assert "only the strongest pairs" in steps("grarep", WEIGHTED)[-1].notes[0]

"""What holds for every kernel."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist

from nrl_core import catalog
from nrl_core.algorithms.kernels.shared import gram
from nrl_core.base.graph import Graph, as_csr
from nrl_core.method import Inputs

EXACT = ["wl_kernel", "graphlet_kernel", "random_walk_kernel", "propagation_kernel", "shortest_path_kernel"]
EVERY = [*((name, {}) for name in EXACT), *(("awe", {"variant": v}) for v in ("feature-based", "data-driven"))]
COSINE = {"normalise": True, "gaussian": False}


def shuffled(graph, random):
    result, nodes = nx.Graph(), list(graph.nodes(data=True))
    result.add_nodes_from(nodes[index] for index in random.permutation(len(nodes)))
    result.add_edges_from(graph.edges)
    return result


@pytest.mark.parametrize("name", EXACT)
def test_node_order_changes_nothing(last_step, molecules, name):
    random = np.random.default_rng(0)
    first, second = last_step(name, molecules), last_step(name, [shuffled(graph, random) for graph in molecules])
    np.testing.assert_allclose(first.gram, second.gram, atol=1e-9)
    np.testing.assert_allclose(first.vectors, second.vectors, atol=1e-5)


@pytest.mark.parametrize("name", EXACT)
def test_the_similarity_of_two_graphs_ignores_the_others(last_step, molecules, name):
    everyone, few = last_step(name, molecules, **COSINE), last_step(name, molecules[5:9], **COSINE)
    np.testing.assert_allclose(everyone.gram[5:9, 5:9], few.gram)


@pytest.mark.parametrize("name", EXACT)
def test_vectors_are_the_kernels_principal_components(last_step, molecules, name):
    step = last_step(name, molecules, dimensions=2, **COSINE)
    centring = np.eye(30) - 1 / 30
    values, axes = np.linalg.eigh(centring @ step.gram @ centring)
    np.testing.assert_allclose(pdist(step.vectors), pdist(axes[:, -2:] * np.sqrt(values[-2:])), atol=0.01)


@pytest.mark.parametrize(("name", "settings"), EVERY)
@pytest.mark.parametrize(
    "graphs",
    [
        [
            nx.empty_graph(1),
            nx.empty_graph(4),
            nx.path_graph(5),
            nx.cycle_graph(5),
            nx.barabasi_albert_graph(500, 2, 0),
        ],
        [nx.empty_graph(1), nx.empty_graph(3)],
        [nx.cycle_graph(5)] * 3,
        [nx.path_graph(4)],
        [nx.Graph([(0, 0), (0, 1)]), nx.star_graph(3000)],
    ],
    ids=["uneven", "no edges", "identical", "one graph", "a loop and a hub"],
)
def test_awkward_collections_give_a_valid_kernel(collect, name, settings, graphs):
    steps = list(catalog.algorithm(name, settings).steps(Inputs(collect(graphs)), 0))
    assert [step.progress for step in steps] == sorted({step.progress for step in steps})
    assert steps[-1].progress == 1
    assert all(len(step.vectors) == len(graphs) and np.isfinite(step.vectors).all() for step in steps)
    np.testing.assert_allclose(steps[-1].gram, steps[-1].gram.T, atol=1e-12)
    assert np.linalg.eigvalsh(steps[-1].gram).min() > -1e-6


@pytest.mark.parametrize(("name", "settings"), EVERY)
def test_a_graphs_nearest_neighbour_grew_the_same_way(last_step, name, settings):
    rings = [nx.connected_watts_strogatz_graph(30, 4, 0.1, seed=seed) for seed in range(15)]
    hubs = [nx.barabasi_albert_graph(32, 2, seed=seed) for seed in range(15)]
    vectors = last_step(name, rings + hubs, **settings).vectors
    nearest = cdist(vectors, vectors).argsort(axis=1)[:, 1]
    assert np.mean(nearest // 15 == np.arange(30) // 15) >= 0.9


@pytest.mark.parametrize("name", ["wl_kernel", "propagation_kernel"])
@pytest.mark.parametrize("rounds", [0, 3])
def test_each_round_is_a_step(collect, molecules, name, rounds):
    assert len(list(catalog.algorithm(name, {"rounds": rounds}).steps(Inputs(collect(molecules)), 0))) == rounds + 1


def test_a_search_that_would_take_too_long_is_refused():
    def alone(adjacency):
        return Graph(as_csr(adjacency), graph_index=np.zeros(adjacency.shape[0], int))

    long_path = alone(sparse.eye_array(110_000, k=1) + sparse.eye_array(110_000, k=-1))
    clique = alone(1 - np.eye(1100))
    paths, graphlets = catalog.algorithm("shortest_path_kernel"), catalog.algorithm("graphlet_kernel")
    assert "too large" in paths.unfit(long_path)
    assert "too dense" in graphlets.unfit(clique)
    assert paths.unfit(clique) is graphlets.unfit(long_path) is None


def test_vectors_are_no_wider_than_their_rank(last_step):
    step = last_step("wl_kernel", [nx.path_graph(4), nx.star_graph(3), nx.cycle_graph(4), nx.complete_graph(4)] * 5)
    assert step.vectors.shape == (20, 3)
    assert "lowered from 32 to 3" in step.notes[0]


def test_common_and_rare_features_add_up_to_the_plain_product(monkeypatch):
    monkeypatch.setattr(gram, "DENSE_COLUMNS", 16)
    random = np.random.default_rng(0)
    features = random.random((100, 200)) * (random.random((100, 200)) < np.linspace(0, 0.3, 200))
    products = gram.inner_products(sparse.csr_array(features))
    np.testing.assert_allclose(products, features @ features.T)
    squares = cdist(features, features, "sqeuclidean")
    np.testing.assert_allclose(gram.gaussian(products, 3), np.exp(-3 * squares / squares.mean()))

import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csgraph

import nrl_core as nrl
from nrl_core.backends.neighbours import nearest
from nrl_core.layouts import LIGHT_NODES, draw
from nrl_core.layouts.hops import path_lengths
from tests.support.graphs import AWKWARD, communities, dataset

SHAPES = {
    "karate": nx.karate_club_graph(),
    "star": nx.star_graph(60),
    "complete": nx.complete_graph(12),
    "tree": nx.balanced_tree(3, 4),
    "large tree": nx.balanced_tree(3, 6),
    "large star": nx.star_graph(1000),
    "large path": nx.path_graph(600),
    "isolated nodes": nx.empty_graph(2000),
}


def edge_lengths(graph, points):
    return np.linalg.norm(points[graph.pairs[:, 0]] - points[graph.pairs[:, 1]], axis=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("data", [*AWKWARD.values(), *map(dataset, SHAPES.values())], ids=[*AWKWARD, *SHAPES])
def test_every_node_gets_a_place_of_its_own(data):
    points = draw(data.graph, 0)
    assert points.shape == (data.graph.nodes, 2) and points.dtype == np.float32
    assert nearest(points, 1)[1].min() > 0.2
    assert np.array_equal(points, draw(data.graph, 0))


@pytest.mark.parametrize("shape", ["karate", "large tree", "large path"])
def test_path_lengths_are_dijkstras(shape):
    links, sources = dataset(SHAPES[shape]).graph.simple, np.array([0, 33, 7])
    assert np.array_equal(path_lengths(links, sources), csgraph.dijkstra(links, indices=sources, unweighted=True))


def test_a_molecule_has_equal_bonds_and_open_rings():
    graph = dataset(nx.convert_node_labels_to_integers(nx.hexagonal_lattice_graph(2, 2))).graph
    points = draw(graph, 0)
    lengths = edge_lengths(graph, points)
    assert lengths.max() < 1.2 * lengths.min()
    assert nearest(points, 1)[1].min() == pytest.approx(lengths.min(), rel=1e-3)


def test_a_path_lies_straight_across_the_pane():
    x, y = draw(dataset(nx.path_graph(12)).graph, 0).T
    assert abs(np.sign(np.diff(x)).sum()) == 11 and np.ptp(y) < 0.05 * np.ptp(x)


@pytest.mark.parametrize("size", [50, 200])
def test_communities_are_drawn_apart(size):
    data = communities([size] * 4, 10 / size, 0.6 / size)
    classes = data.labels.values
    assert (classes[nearest(draw(data.graph, 0), 5)[0]] == classes[:, None]).mean() > 0.9


def test_small_components_stand_on_shelves_beside_the_large_one():
    graph = dataset(nx.gnm_random_graph(1200, 1100, seed=1)).graph
    points = draw(graph, 0)
    component = csgraph.connected_components(graph.simple)[1]
    sizes = np.bincount(component)[component]
    giant, alone = sizes == sizes.max(), sizes == 1
    assert points[giant, 0].max() < points[~giant, 0].min()
    assert np.ptp(points[~giant, 1]) <= 1.05 * np.ptp(points[giant, 1])
    assert np.ptp(points[~giant, 0]) < 0.4 * np.ptp(points[giant, 0])
    assert points[alone, 1].max() <= points[sizes == 3, 1].min()
    assert len(np.unique(points[alone, 1].round(3))) < alone.sum() / 5
    assert nearest(points, 1)[1].min() > 0.2


def test_components_of_one_size_fill_the_pane():
    points = draw(dataset(nx.disjoint_union_all([nx.cycle_graph(5)] * 60)).graph, 0)
    assert 1.1 < np.ptp(points[:, 0]) / np.ptp(points[:, 1]) < 1.7
    assert nearest(points, 1)[1].min() > 0.5


def test_spokes_of_several_hubs_gather_round_one_of_them():
    random, network = np.random.default_rng(0), nx.complete_graph(12)
    network.add_edges_from(
        (spoke, hub) for spoke in range(12, 600) for hub in random.choice(12, 3, replace=False).tolist()
    )
    graph = dataset(network).graph
    points = draw(graph, 0)
    distances = np.linalg.norm(points[12:, None] - points[:12], axis=2)
    assert (graph.simple[np.arange(12, 600), distances.argmin(axis=1)] > 0).mean() > 0.9
    first, second = np.sort(distances)[:, :2].T
    assert np.median(second / first) > 2


def test_on_cora_most_of_a_nodes_nearest_points_are_its_neighbours(nrl_data):
    graph = nrl.load("cora").graph
    closest, _ = nearest(draw(graph, 0), graph.degrees.max())
    recalls = [np.isin(closest[u, :degree], graph.neighbours(u)).mean() for u, degree in enumerate(graph.degrees)]
    assert np.mean(recalls) > 0.6


def test_what_the_server_calls_loads_nothing_heavy():
    script = f"""
import sys
from scipy import sparse
from nrl_core.evaluation.trustworthiness import trustworthiness
from nrl_core.base.graph import Graph, as_csr
from nrl_core.layouts import draw
path = sparse.eye_array({LIGHT_NODES}, k=1)
points = draw(Graph(as_csr(path + path.T)), 0)
print(trustworthiness(points, points), sorted({{"numba", "sklearn", "torch", "umap"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "1.0 []"

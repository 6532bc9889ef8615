"""What the four methods learn."""

import networkx as nx
import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.backends.linalg import unit_rows
from nrl_core.method import Inputs
from tests.support import graphs


def steps(data, name, **settings):
    return list(catalog.algorithm(name, settings).steps(Inputs(data.graph), seed=0))


def agreement(vectors, classes):
    """The share of nodes whose nearest vector is of their own class."""
    similarity = unit_rows(vectors) @ unit_rows(vectors).T
    np.fill_diagonal(similarity, -2)
    return np.mean(classes[similarity.argmax(axis=1)] == classes)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("node2vec", {"p": 0.25, "q": 4}),
        ("node2vec", {"add_context": False}),
        ("deepwalk", {}),
        ("deepwalk", {"objective": "negative_sampling"}),
        ("deepwalk", {"architecture": "cbow"}),
        ("deepwalk", {"architecture": "cbow", "objective": "negative_sampling"}),
        ("line", {"order": "first"}),
        ("line", {"order": "second"}),
        ("line", {"dimensions": 33}),
    ],
    ids=str,
)
def test_every_variant_lowers_its_loss_and_finds_communities(name, settings):
    data = graphs.communities([60, 50, 40], 0.25, 0.01)
    first, second, *_, last = steps(data, name, **settings)
    assert first.progress == 0 and agreement(first.vectors, data.labels.values) < 0.55
    assert last.loss < second.loss - 0.15
    assert last.vectors.shape == (150, settings.get("dimensions", 128))
    assert agreement(last.vectors, data.labels.values) > 0.9


@pytest.mark.parametrize("name", ["node2vec", "deepwalk", "line"])
def test_weights_alone_can_make_communities(name):
    classes = np.arange(40) % 4
    weights = np.where(classes[:, None] == classes, 30, 1) * (1 - np.eye(40))
    data = graphs.dataset(nx.from_numpy_array(weights))
    assert agreement(steps(data, name)[-1].vectors, classes) == 1


@pytest.mark.parametrize("name", ["node2vec", "deepwalk", "line"])
def test_defaults_split_the_karate_club(name):
    assert nrl.run("karate", name, tasks=["cluster"]).scores["purity"] > 0.9


def test_walks_that_sinks_cut_short_are_repeated_until_they_teach_something():
    data = graphs.communities([150, 150], 0.03, 0.001)
    one_way = graphs.dataset(nx.from_numpy_array(np.triu(data.graph.adjacency.toarray()), create_using=nx.DiGraph))
    last = steps(one_way, "node2vec")[-1]
    assert "no way out" in last.notes[0]
    assert agreement(last.vectors, data.labels.values) > 0.88


def test_lines_second_order_joins_nodes_with_the_same_neighbours_and_its_first_order_linked_nodes():
    data = graphs.dataset(nx.disjoint_union_all([nx.complete_bipartite_graph(4, 4)] * 8))
    first, second = (unit_rows(steps(data, "line", order=order)[-1].vectors) for order in ("first", "second"))
    twin, neighbour, stranger = 1, 4, 8
    assert first[0] @ first[neighbour] > first[0] @ first[stranger] + 0.4
    assert second[0] @ second[twin] > 0.9 > 0.6 > second[0] @ second[neighbour]


def test_lines_second_order_follows_direction():
    """Sources 0 and 1 point at the same nodes, which in turn point at 2."""
    fan = nx.DiGraph([(source, middle) for source in (0, 1) for middle in (3, 4, 5)] + [(3, 2), (4, 2), (5, 2), (2, 6)])
    vectors = unit_rows(steps(graphs.dataset(fan), "line", order="second")[-1].vectors)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.4


def test_struc2vec_groups_roles_where_node2vec_groups_neighbours():
    roles, places = (nrl.run("mirrored-roles", name, tasks=["cluster"]).scores for name in ("struc2vec", "node2vec"))
    assert roles["purity"] > 0.95 > 0.7 > places["purity"]


@pytest.mark.parametrize("name", ["node2vec", "deepwalk", "line", "struc2vec"])
@pytest.mark.parametrize("network", [nx.path_graph(2), nx.star_graph(120), nx.complete_graph(5)], ids=str)
def test_the_boldest_settings_together_stay_bounded(name, network):
    boldest = {"learning_rate": 0.1, "negatives": 20, "window": 30, "walks_per_node": 2, "dimensions": 16}
    boldest |= {"architecture": "cbow", "objective": "negative_sampling"}
    settings = {key: value for key, value in boldest.items() if key in catalog.algorithms()[name].declared()}
    assert abs(steps(graphs.dataset(network), name, **settings)[-1].vectors).max() < 100


def test_node2vec_on_cora(nrl_data):
    scores = nrl.run("cora", "node2vec", tasks=["classify", "links"]).scores
    assert scores["accuracy"] > 0.69 and scores["link_auc"] > 0.83

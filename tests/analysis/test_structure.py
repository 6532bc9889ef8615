"""Centrality and communities, against NetworkX."""

import networkx as nx
import numpy as np
import pytest

import nrl_core as nrl
from nrl_core.analysis import centrality, communities
from nrl_core.evaluation.cluster import cluster
from nrl_core.evaluation.metrics import modularity


def in_order(data, values):
    return np.array([values[int(each)] for each in data.ids])


@pytest.mark.parametrize("directed", [False, True])
def test_pagerank_and_betweenness_are_networkxs(directed):
    graph = nx.gnm_random_graph(60, 90, seed=1, directed=directed)  # with isolated nodes and, if directed, sinks
    nx.set_edge_attributes(graph, {edge: 1 + number % 4 for number, edge in enumerate(graph.edges)}, "weight")
    found = centrality.centrality((data := nrl.load(graph)).graph).arrays
    assert found["pagerank"] == pytest.approx(in_order(data, nx.pagerank(graph, tol=1e-10)), abs=1e-5)
    expected = nx.betweenness_centrality(graph.to_undirected())
    assert found["betweenness"] == pytest.approx(in_order(data, expected), abs=1e-6)


def test_sampled_betweenness_keeps_its_scale_and_its_leaders(monkeypatch):
    graph = nrl.load(nx.barabasi_albert_graph(1000, 2, seed=0)).graph
    exact = centrality.centrality(graph).arrays["betweenness"]
    monkeypatch.setattr(centrality, "MOST_EDGE_VISITS", 500_000)
    sampled = centrality.centrality(graph)
    assert sampled.facts["sources"] < 150
    assert sampled.arrays["betweenness"].sum() == pytest.approx(exact.sum(), rel=0.05)
    assert len({*np.argsort(-exact)[:10]} & {*np.argsort(-sampled.arrays["betweenness"])[:10]}) >= 8


def test_leiden_repeats_and_is_as_good_as_louvain():
    rival = nx.les_miserables_graph()
    graph = nrl.load(rival).graph
    found = communities.leiden(graph)
    assert np.array_equal(found, communities.leiden(graph))
    louvain = nx.community.modularity(rival, nx.community.louvain_communities(rival, seed=0))
    assert modularity(graph.simple, found) >= louvain - 1e-3


def test_bridges_are_the_ends_of_the_edges_between_groups():
    graph = nx.disjoint_union_all([nx.complete_graph(6)] * 3)
    graph.add_edges_from([(0, 6), (0, 12), (0, 13)])
    graph.add_nodes_from([18, 19])
    data = nrl.load(graph)
    groups = communities.leiden(data.graph)
    assert np.bincount(groups).tolist() == [6, 6, 6, 2]
    found = communities.bridges(data.graph, groups, 10)
    assert data.ids[found.rows].tolist() == ["0", "6", "12", "13"] and found.outside.tolist() == [3, 1, 1, 1]
    assert found.reaches[0].tolist() == [groups[12], groups[6]]


def test_without_labels_k_goes_above_ten_where_the_graph_has_more_groups():
    data = nrl.load(nx.connected_caveman_graph(20, 6))
    vectors = np.eye(20, dtype=np.float32)[data.ids.astype(int) // 6]
    assert cluster(data, vectors, "euclidean", None, False).facts["k"] == 20

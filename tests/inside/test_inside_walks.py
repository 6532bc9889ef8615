"""The walks on show are the engine's, and the step's weights are the ones that it follows."""

import networkx as nx
import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.backends.random_walks import Walker
from nrl_core.inside import walks
from nrl_core.inside.nodes import telling_node
from nrl_core.inside.walk_statistics import window_pairs
from nrl_core.runs.replay import ignore
from tests.support import graphs
from tests.support.walks import formula


@pytest.mark.parametrize("name", ["a sink and a source", "extreme weights and loops", "no labels"])
def test_the_choice_follows_the_engines_formula(name):
    graph = graphs.AWKWARD[name].graph
    weights = graph.adjacency.toarray().astype(float)
    for previous, current in zip(*graph.adjacency.nonzero(), strict=True):
        for came_from in (None, int(previous)):
            chances = formula(weights, came_from, current, p=4, q=0.25)
            found = walks.choice(graph, current, came_from, p=4, q=0.25)
            assert found.nodes.tolist() == np.flatnonzero(weights[current]).tolist()
            np.testing.assert_allclose(found.chances, chances[found.nodes], rtol=1e-6)


def test_the_papers_example():
    graph = graphs.dataset(nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (1, 4)])).graph
    found = walks.choice(graph, 1, 0, p=2, q=0.5)
    assert found.kinds.tolist() == [walks.BACK, walks.AROUND, walks.OUTWARD, walks.OUTWARD]
    np.testing.assert_allclose(found.chances, np.array([0.5, 1, 2, 2]) / 5.5)
    assert walks.arrivals(graph, 1)[0] in (0, 2)  # Only these leave all three kinds of step.


def test_a_walk_arrives_only_along_an_edge():
    graph = graphs.AWKWARD["a sink and a source"].graph
    assert sorted(walks.arrivals(graph, 4)) == [2, 3] and walks.arrivals(graph, 0) == []


def test_walks_follow_settings_that_were_not_trained(trained):
    run = trained("node2vec", dimensions=8, walk_length=10)

    def walked(q):
        return walks.walks_from(run, catalog.algorithm("node2vec", run.parameters | {"q": q}), 5).work(ignore).arrays

    roaming, plain, staying = walked(1 / 16), walked(1), walked(16)
    engine = Walker(run.data.graph.adjacency, 1, 16).walks(np.full(walks.WALKS, 5), 10, 0)
    assert np.array_equal(staying["walks"], engine)
    assert np.array_equal(plain["distances"], staying["plain_distances"])
    assert plain["distances"][:2].tolist() == [0, 1]
    assert roaming["distances"][2] > plain["distances"][2] + 0.15 > staying["distances"][2] + 0.3


def test_struc2vec_leaps_between_twins_that_no_path_joins():
    data = graphs.dataset(nx.disjoint_union(nx.star_graph(5), nx.star_graph(5)))
    run = nrl.run(data, "struc2vec", tasks=[], dimensions=4, walks_per_node=1, walk_length=10)
    found = walks.walks_from(run, catalog.algorithm("struc2vec", run.parameters), 0).work(ignore).arrays
    assert np.bincount(found["walks"][:, 1]).argmax() == 6
    assert (found["distances"] >= 0).all()


def test_the_sliding_window_makes_every_training_pair():
    walk = np.array([3, 1, 4, 1, 5, 9, -1, -1])
    slid = [(walk[at], walk[other]) for at in range(6) for other in walks.window_around(walk, at, 2)]
    forward = window_pairs(walk[None], 2).tolist()
    assert sorted(slid) == sorted([(u, v) for u, v in forward] + [(v, u) for u, v in forward])


def test_the_telling_node_is_neither_a_hub_nor_a_leaf():
    data = nrl.load("les-miserables")
    assert 5 <= data.graph.degrees[telling_node(data)] <= 12

"""Skip-gram in blocks: the same pairs and gradient as in turn, and the same result on any number of threads."""

from collections import Counter, deque

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.algorithms.walks.deepwalk.hierarchical_softmax import HierarchicalSoftmax
from nrl_core.algorithms.walks.shared.blocks import BlockSkipGram, count_parts
from nrl_core.algorithms.walks.shared.corpus import Corpus
from nrl_core.algorithms.walks.shared.groups import Grouper
from nrl_core.backends.linalg import unit_rows
from nrl_core.backends.random_walks import END, Walker
from nrl_core.backends.sampling import stream
from nrl_core.base import cores
from nrl_core.base.graph import Graph, as_csr
from nrl_core.method import Inputs

LIGHT = {"dimensions": 16, "walks_per_node": 4, "walk_length": 30}


def trained(graph, name, threads=2, **settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cores, "_allowance", lambda: threads)
        return list(catalog.algorithm(name, settings).steps(Inputs(graph), seed=0))


def star(leaves):
    spokes = sparse.coo_array((np.ones(leaves), (np.zeros(leaves, int), np.arange(1, leaves + 1))), (leaves + 1,) * 2)
    return Graph(as_csr(spokes + spokes.T))


@pytest.fixture(scope="module")
def communities():
    return nrl.load("communities", size=5000, communities=5, mixing=0.05)


def test_groups_hold_each_pair_of_the_walks_once_and_carry_over():
    parts, rows, size = 4, 5, 3
    walks = np.random.default_rng(0).integers(parts * rows, size=(200, 9), dtype=np.int32)
    walks[::3, 5:] = END
    steps = np.column_stack([walks[:, :-1].ravel(), walks[:, 1:].ravel()])
    steps = steps[steps[:, 1] != END].tolist()
    expected = Counter(map(tuple, steps + [step[::-1] for step in steps]))
    found = Counter()
    for part in range(parts):
        grouper = Grouper(part, parts, rows, window=1, size=size)
        for stretch in np.array_split(walks, 40):
            grouper.add(stretch, stream(0))
            for other in range(parts):
                for companions, centre in zip(*grouper.groups(other), strict=True):
                    found.update((centre * parts + part, row * parts + other) for row in companions[:size])
    assert not found - expected
    waiting = Counter((centre, companion % parts) for centre, companion in (expected - found).elements())
    assert max(waiting.values()) < size


def test_blocks_add_up_to_the_gradient_of_the_walks():
    """At a tiny rate, a pair d apart counts (window + 1 - d) / window times, against its centre's own part's tree."""
    nodes, window, rate, parts = 23, 4, 1e-8, 4
    corpus = Corpus(Walker(as_csr(nx.to_scipy_sparse_array(nx.cycle_graph(nodes)))), 3000, 12, seed=0)
    model = BlockSkipGram(corpus.census()[0], parts, 16, HierarchicalSoftmax, 0, window=window)
    pull = np.zeros((nodes, 16))
    for part, members in enumerate(model.members):
        model.inputs[part][:] = 0
        model.outputs[part][:-1] = np.random.default_rng(part).normal(size=(len(members), 16))
        rows, signs = model.objectives[part].targets(np.arange(len(members), dtype=np.int32), stream(0))
        pull[members] = np.einsum("ts,tsd->td", signs / 2, model.outputs[part][rows])
    walks, pairs = np.vstack(list(corpus)), np.zeros((nodes, nodes))
    for apart in range(1, window + 1):
        np.add.at(pairs, (walks[:, apart:], walks[:, :-apart]), (window + 1 - apart) / window)
    expected = (pairs + pairs.T) @ pull
    deque(model.learn(corpus, 1, rate), maxlen=0)
    # A part comes early or late in a stretch, as the rate falls, so many stretches even that out.
    assert np.linalg.norm(model.embedding() / (rate / 2) - expected) < 0.06 * np.linalg.norm(expected)


@pytest.mark.parametrize(("name", "settings"), [("node2vec", {"q": 0.5}), ("deepwalk", {})])
def test_blocks_find_communities_and_give_the_same_bits_on_any_number_of_threads(communities, name, settings):
    assert count_parts(5000, 4 * 30 * 11, 10) == 4
    alone, shared = (trained(communities.graph, name, threads, **LIGHT, **settings) for threads in (1, 3))
    assert [step.loss for step in alone] == [step.loss for step in shared]
    np.testing.assert_array_equal(alone[-1].vectors, shared[-1].vectors)
    assert alone[-1].progress == 1 and alone[-1].loss < alone[1].loss
    vectors, classes = unit_rows(alone[-1].vectors), communities.labels.values
    nearest = (vectors[::10] @ vectors.T).argpartition(-10, axis=1)[:, -10:]
    assert np.mean(classes[nearest] == classes[::10, None]) > 0.9


@pytest.mark.parametrize("name", ["node2vec", "line"])
def test_work_that_overlaps_on_a_small_graph_gives_the_same_bits(name):
    alone, shared = (trained(nrl.load("karate").graph, name, threads)[-1] for threads in (1, 3))
    np.testing.assert_array_equal(alone.vectors, shared.vectors)


@pytest.mark.parametrize("name", ["node2vec", "deepwalk"])
@pytest.mark.parametrize("shape", ["star", "one-way star", "no edges"])
def test_hubs_sinks_and_lone_nodes_stay_bounded_in_blocks(name, shape):
    spokes = star(4200).adjacency
    adjacency = {"star": spokes, "one-way star": sparse.tril(spokes), "no edges": 0 * spokes}[shape]
    last = trained(Graph(as_csr(adjacency), shape == "one-way star"), name, learning_rate=0.1, **LIGHT)[-1]
    assert last.progress == 1 and abs(last.vectors).max() < 100


def test_too_little_training_to_fill_the_groups_is_done_in_turn():
    assert [count_parts(100_000, pairs, 10) for pairs in (20, 300, 9000)] == [1, 2, 16]
    assert [count_parts(nodes, 9000, 10) for nodes in (2047, 2048)] == [1, 2]


@pytest.mark.parametrize("name", ["node2vec", "deepwalk", "line", "mean_node2vec"])
def test_only_large_graphs_get_lighter_defaults(name):
    kind, large = catalog.algorithms()[name], star(500_000)
    assert not kind.defaults_for(star(25_000))
    lighter = kind.defaults_for(large)
    assert all(value <= getattr(kind(), key) for key, value in lighter.items())
    assert kind(**lighter).seconds(large) < 0.6 * kind().seconds(large)

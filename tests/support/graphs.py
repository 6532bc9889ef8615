"""Small graphs to test on, the awkward ones included."""

from dataclasses import replace

import networkx as nx
import numpy as np
from scipy import sparse

from nrl_core.base.card import Card
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.graph import Graph, as_csr


def labels_of(classes):
    classes = np.asarray(classes, dtype=np.int32)
    return Labels(tuple(f"class {each}" for each in range(classes.max() + 1)), classes)


def _dataset(graph, classes):
    ids = np.array([str(row) for row in range(graph.rows)], dtype=object)
    return Dataset(graph, ids, Card("Test graph"), None if classes is None else labels_of(classes))


def dataset(network, classes=None, features=None):
    adjacency = as_csr(nx.to_scipy_sparse_array(network, nodelist=sorted(network)))
    return _dataset(Graph(adjacency, network.is_directed(), features), classes)


def collection(networks, classes=None):
    adjacency = as_csr(sparse.block_diag([nx.to_scipy_sparse_array(each) for each in networks]))
    index = np.repeat(np.arange(len(networks)), [len(each) for each in networks])
    return _dataset(Graph(adjacency, graph_index=index), classes)


def alternating(network, **more):
    return dataset(network, np.arange(len(network)) % 2, **more)


def communities(sizes, inside, between, seed=0):
    """Planted communities, with the nodes shuffled so that their numbers give nothing away."""
    chances = np.where(np.eye(len(sizes)), inside, between).tolist()
    order = np.random.default_rng(seed).permutation(sum(sizes))
    network = nx.relabel_nodes(nx.stochastic_block_model(sizes, chances, seed=seed), dict(enumerate(order.tolist())))
    return dataset(network, np.repeat(np.arange(len(sizes)), sizes)[np.argsort(order)])


def _with_several_labels(data):
    values = np.random.default_rng(0).random((data.graph.rows, 3)) < 0.5
    return replace(data, labels=Labels(("a", "b", "c"), values))


def _weighted_with_loops():
    network = nx.cycle_graph(9)
    network.add_edges_from([(0, 0), (4, 4), (2, 6)])
    nx.set_edge_attributes(network, dict(zip(network.edges, np.logspace(-4, 6, 12), strict=True)), "weight")
    return alternating(network)


AWKWARD = {
    "isolated nodes and components": alternating(
        nx.disjoint_union_all([nx.path_graph(size) for size in (5, 3, 2, 1, 1)])
    ),
    "a sink and a source": alternating(nx.DiGraph([(0, 1), (1, 2), (2, 3), (3, 1), (3, 4), (2, 4), (5, 2)])),
    "two nodes": alternating(nx.path_graph(2)),
    "three nodes": alternating(nx.path_graph(3)),
    "no edges": alternating(nx.empty_graph(5)),
    "complete": alternating(nx.complete_graph(6)),
    "a tree": alternating(nx.balanced_tree(2, 3)),
    "no labels": dataset(nx.barbell_graph(4, 1)),
    "a class of one and unlabelled nodes": dataset(nx.cycle_graph(10), [0, 0, 0, 1, 1, 1, 2, -1, -1, -1]),
    "several labels": _with_several_labels(dataset(nx.cycle_graph(12))),
    "constant features": alternating(nx.cycle_graph(8), features=np.ones((8, 3), dtype=np.float32)),
    "huge signed features": alternating(
        nx.cycle_graph(8), features=np.linspace(-1e9, 1e9, 16, dtype=np.float32).reshape(8, 2)
    ),
    "extreme weights and loops": _weighted_with_loops(),
}

AWKWARD_COLLECTIONS = {
    "one node, no edges and a giant": collection(
        [nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(400), *(nx.cycle_graph(4) for _ in range(9))], [0, 1] * 6
    ),
    "two graphs": collection([nx.path_graph(3), nx.cycle_graph(3)], [0, 1]),
    "no labels": collection([nx.path_graph(size) for size in range(2, 8)]),
}

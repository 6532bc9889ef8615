"""Small collections, and a way to run a kernel on them."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from nrl_core import catalog
from nrl_core.base.graph import Graph, as_csr
from nrl_core.method import Inputs


def _collect(graphs):
    blocks = [nx.to_scipy_sparse_array(graph) for graph in graphs]
    kinds = [kind for graph in graphs for _, kind in graph.nodes(data="kind")]
    return Graph(
        as_csr(sparse.block_diag(blocks)),
        graph_index=np.repeat(np.arange(len(graphs)), [len(graph) for graph in graphs]),
        node_kinds=None if None in kinds else np.array(kinds),
    )


@pytest.fixture
def collect():
    return _collect


@pytest.fixture
def last_step():
    def run(algorithm, graphs, seed=0, **settings):
        return list(catalog.algorithm(algorithm, settings).steps(Inputs(_collect(graphs)), seed))[-1]

    return run


@pytest.fixture
def molecules():
    """Thirty connected graphs of 5 to 11 nodes, from trees to dense ones, with three kinds of node."""
    random, graphs = np.random.default_rng(0), []
    for seed in range(30):
        size = int(random.integers(5, 12))
        graph = nx.gnp_random_graph(size, 0.6 * random.random(), seed=seed)
        graph.add_edges_from(nx.random_labeled_tree(size, seed=seed).edges)
        nx.set_node_attributes(graph, dict(enumerate(random.integers(3, size=size).tolist())), "kind")
        graphs.append(graph)
    return graphs

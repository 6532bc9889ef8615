"""Small collections to pool."""

import networkx as nx
import numpy as np
import pytest
import torch
from scipy import sparse

from nrl_core.base.graph import Graph, as_csr


def _collect(members, features=None):
    adjacency = as_csr(sparse.block_diag([nx.to_scipy_sparse_array(member) for member in members]))
    index = np.repeat(np.arange(len(members)), [len(member) for member in members])
    return Graph(adjacency, features=features, graph_index=index)


@pytest.fixture(scope="session")
def collect():
    """NetworkX graphs -> a collection."""
    return _collect


@pytest.fixture(scope="session")
def mixed():
    """Random graphs of very different sizes, whose random features leave no two nodes tied."""
    sizes = [12, 1, 40, 5, 9, 23, 7, 11]
    members = [nx.gnp_random_graph(size, 3 / (size + 8), seed=size) for size in sizes]
    return _collect(members, np.random.default_rng(0).normal(size=(sum(sizes), 4)).astype(np.float32))


@pytest.fixture(autouse=True)
def seeded_weights():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield

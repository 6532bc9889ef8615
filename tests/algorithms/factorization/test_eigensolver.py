"""Spectral's iteration against a dense solve, on spectra that strain float32."""

from collections import deque

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse

from nrl_core.algorithms.factorization.spectral import eigensolver
from nrl_core.algorithms.factorization.spectral.model import eigenmap
from nrl_core.base import cores

GRAPHS = {
    "hubs": nx.barabasi_albert_graph(300, 3, seed=0),
    "star": nx.star_graph(200),
    "complete": nx.complete_graph(120),
    "few cliques": nx.caveman_graph(5, 30),
    "fewer triangles than columns": nx.caveman_graph(40, 3),
    "bipartite": nx.complete_bipartite_graph(60, 70),
    "mostly isolated": nx.disjoint_union(nx.path_graph(10), nx.empty_graph(150)),
}


def solved(weights, dimensions, regularisation):
    states = eigenmap(sparse.csr_array(weights), dimensions, regularisation, 0, 0)
    return deque(zip(range(31), states, strict=False), maxlen=1)[0][1]


@pytest.mark.parametrize("regularisation", [1e-4, 0.4])
@pytest.mark.parametrize("dimensions", [2, 32])
@pytest.mark.parametrize("name", GRAPHS)
def test_the_iteration_finds_the_smallest_eigenpairs(name, dimensions, regularisation):
    adjacency = nx.to_numpy_array(GRAPHS[name])
    vectors, loss = solved(adjacency, dimensions, regularisation)
    weights = adjacency + regularisation * adjacency.mean()
    degrees = np.diag(weights.sum(axis=1))
    values = linalg.eigh(degrees - weights, degrees, eigvals_only=True)[1 : dimensions + 1]
    np.testing.assert_allclose(vectors.T @ degrees @ vectors, np.eye(dimensions), atol=1e-5)
    np.testing.assert_allclose(vectors.T @ (degrees - weights) @ vectors, np.diag(values), atol=1e-5)
    assert loss == pytest.approx(values.sum(), abs=1e-4)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    monkeypatch.setattr(eigensolver, "BLOCK_ROWS", 64)
    found = []
    for threads in (1, 3):
        monkeypatch.setattr(cores, "_allowance", lambda threads=threads: threads)
        found.append(solved(nx.to_numpy_array(GRAPHS["hubs"]), 32, 0.4)[0])
    np.testing.assert_array_equal(*found)

"""Large inputs: what is refused, what gets lighter, what stays small, and what threads may not change."""

import tracemalloc
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.factorization.grarep import proximity
from nrl_core.algorithms.factorization.shared import topics
from nrl_core.backends import linalg, training
from nrl_core.base import cores
from nrl_core.base.options import TASKS
from nrl_core.errors import InputError, NotApplicableError
from nrl_core.evaluation import classify, cluster
from nrl_core.evaluation.links import scorers, vector_search
from nrl_core.runs import experiment
from nrl_core.runs.request import Request
from nrl_core.sweeps.effort import quickest_first
from tests.support import graphs

COSTED = [name for name, kind in catalog.algorithms().items() if issubclass(kind, Costed)]


@pytest.fixture(scope="module")
def star():
    return graphs.alternating(nx.star_graph(60_000))


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_settings_that_would_fill_the_memory_are_refused_until_more_is_allowed(star, monkeypatch):
    deep = {"dimensions": 512, "layers": 32}
    Request.checked(star, "gcn")
    with pytest.raises(NotApplicableError, match=r"GCN would need about [\d.]+ GB .* NRL_MEMORY_GB allows 4; try"):
        Request.checked(star, "gcn", deep)
    monkeypatch.setenv("NRL_MEMORY_GB", "200")
    Request.checked(star, "gcn", deep)
    monkeypatch.setenv("NRL_MEMORY_GB", "plenty")
    with pytest.raises(InputError, match="NRL_MEMORY_GB must be a number"):
        Request.checked(star, "gcn")


@pytest.mark.parametrize("name", COSTED)
def test_every_method_heeds_its_memory_estimate(name, monkeypatch):
    kind = catalog.algorithms()[name]
    data = nrl.load("karate" if kind.info.level == "node" else "mutag")
    assert kind().unfit(data.graph) is None and kind.defaults_for(data.graph) == {}
    monkeypatch.setattr(kind, "memory", lambda method, graph: 5e9)
    assert "5.6 GB" in kind().unfit(data.graph)


@pytest.mark.parametrize("name", ["adjacency", "svd", "spectral", "nmf", "kmeans", "lda", "plsi", "tadw"])
def test_a_factorisation_stays_within_its_memory_estimate(name):
    nrl.embed("karate", name)
    data, rounds = nrl.load("communities", size=3000), "epochs" if name == "adjacency" else "iterations"
    request = Request.checked(data, name, {rounds: 3}, tasks=())
    assert 0.25 < peak_bytes(lambda: experiment.train(request)) / request.method.memory(data.graph) < 1.25


def test_the_order_of_methods_follows_the_data(star):
    small, large = quickest_first(nrl.load("karate")), quickest_first(star)
    assert small.index("svd") < small.index("gcn") < small.index("gat")
    assert "grarep" in small and "grarep" not in large and "wl_kernel" not in small


def test_a_hub_costs_adamic_adar_no_memory(star):
    pairs = np.array([[0, 1]] * 2000 + [[1, 2]])
    assert peak_bytes(lambda: scorers.adamic_adar(star.graph, pairs)) < 2e7
    assert scorers.adamic_adar(star.graph, pairs)[-2:] == pytest.approx([0, 1 / np.log(60_000)])


def test_fewer_steps_leave_the_result_as_it_was(monkeypatch):
    request = Request.checked(nrl.load("karate"), "gcn", {"epochs": 12})
    every = list(experiment.steps(request))
    monkeypatch.setattr(training, "FEWER_STEPS_ABOVE", (10, 20))
    fewer = list(experiment.steps(request))
    assert [step.progress for step in fewer] == [0, 0.25, 0.5, 0.75, 1]
    assert np.array_equal(fewer[-1].vectors, every[-1].vectors)


@pytest.mark.parametrize(("name", "labelled"), [("grarep", True), ("lda", False), ("wl_kernel", True)])
def test_the_number_of_threads_changes_nothing(name, labelled, monkeypatch):
    for module, constant, value in [
        (linalg, "BLOCK_ROWS", 64),
        (topics, "PIECE_ROWS", 64),
        (proximity, "BLOCK_ENTRIES", 10_000),
        (classify, "FEW_ROWS", 0),
        (cluster, "MOST_FITTED_ROWS", 100),
        (vector_search, "MOST_EXACT_NODES", 100),
        (vector_search, "REGION_NODES", 100),
        (vector_search, "MOST_HEIGHT", 32),
        (vector_search, "BLOCKS_PER_PIECE", 2),
    ]:
        monkeypatch.setattr(module, constant, value)
    data = nrl.load("mutag" if name == "wl_kernel" else "communities")
    tasks = TASKS[not labelled : 2 if data.level == "graph" else None]
    request, records = Request.checked(data if labelled else replace(data, labels=None), name, tasks=tasks), []
    for threads in (1, 3):
        monkeypatch.setattr(cores, "_allowance", lambda threads=threads: threads)
        records.append(experiment.perform(request))
    alone, together = records
    assert alone.scores == together.scores
    assert all(np.array_equal(array, together.arrays[key], equal_nan=True) for key, array in alone.arrays.items())

"""node2vec's weight decay: how much it shrinks, what it spares, and that older runs had none."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.algorithms.walks.shared import blocks
from nrl_core.backends.linalg import unit_rows
from nrl_core.base.record import Record
from nrl_core.evaluation.cluster import k_means


@pytest.mark.parametrize("in_blocks", [False, True])
def test_a_vector_that_learns_nothing_shrinks_by_the_stated_amount(in_blocks, monkeypatch):
    if in_blocks:
        monkeypatch.setattr(blocks, "FEWEST_NODES", 100)
        monkeypatch.setattr(blocks, "NODES_PER_PART", 100)
    graph = nx.random_regular_graph(4, 200, seed=0)
    graph.add_node(200)
    data, settings = nrl.load(graph), {"walks_per_node": 4, "walk_length": 40, "dimensions": 16, "add_context": False}
    free, decayed = (nrl.embed(data, "node2vec", weight_decay=decay, **settings).vectors[-1] for decay in (0, 2))
    visits, mean_rate, root_degree = 4 * 40, 0.025 / 2, 2
    np.testing.assert_allclose(decayed, free * np.exp(-2 / root_degree * visits * mean_rate), rtol=0.06)


def test_the_faint_groups_of_a_dense_graph_survive():
    data = nrl.load(nx.planted_partition_graph(2, 100, 0.62, 0.38, seed=0))
    vectors = nrl.embed(data, "node2vec", dimensions=16).vectors
    assert normalized_mutual_info_score(np.arange(200) // 100, k_means(unit_rows(vectors), 2)) > 0.9


@pytest.mark.parametrize("name", ["node2vec", "mean_node2vec"])
def test_a_run_from_before_weight_decay_says_that_it_had_none(name):
    for saved, expected in ({"q": 2}, 0), ({"q": 2, "weight_decay": 1}, 1):
        record = catalog.restated(Record(facts={"algorithm": name, "parameters": saved}))
        assert catalog.algorithm(name, record.facts["parameters"]).weight_decay == expected

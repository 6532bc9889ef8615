"""What the neural methods promise, beyond the contract that every method keeps."""

from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import torch

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.backends.device import device
from nrl_core.backends.sparse import tensor
from nrl_core.base.graph import Graph, as_csr
from nrl_core.method import Examples, Inputs

CLASSES = np.arange(120) // 40
# NetworkX 3.6's planted_partition_graph(3, 40, 0.15, 0.01, seed=0), stored because 3.7 draws another from that seed.
GRAPH = Graph(as_csr(nx.to_scipy_sparse_array(nx.read_graph6(Path(__file__).with_name("planted.g6")))))
FEATURES = (np.eye(3, 6)[CLASSES] * 2 + np.random.default_rng(0).normal(size=(120, 6))).astype(np.float32)


def inputs_for(method, graph=GRAPH, targets=CLASSES):
    train, validation = (Examples(rows, targets[rows]) for rows in (np.arange(0, 120, 8), np.arange(1, 120, 8)))
    return Inputs(graph, 3, train, validation) if method.supervised else Inputs(graph)


def steps(name, graph=GRAPH, targets=CLASSES, **settings):
    method = catalog.algorithm(name, {"epochs": 30, "dimensions": 16} | settings)
    return list(method.steps(inputs_for(method, graph, targets), 0))


def right(step):
    """For each node, whether the method, or else the nearest class centre, gives its class."""
    if step.class_scores is not None:
        return step.class_scores.argmax(axis=1) == CLASSES
    centres = step.vectors.reshape(3, 40, -1)[:, ::8].mean(axis=1)
    return np.linalg.norm(step.vectors[:, None] - centres, axis=2).argmin(axis=1) == CLASSES


LIGHT = {"dropout": 0.5, "input_dropout": 0.5}
"""The defaults for skip connections on these inputs; `steps` gives the catalog no data to find them from."""
VARIANTS = [
    ("gcn", {"layers": 1}),
    ("gcn", {"layers": 5}),
    ("gcn", {"self_training": 1}),
    ("gat", {"heads": 3, "layers": 3}),
    *[("graphsage", {"aggregator": kind}) for kind in ("mean", "pool", "lstm", "gcn")],
    *[(name, {"skip": True} | LIGHT) for name in ("gcn", "gat", "graphsage", "jknet")],
    *[("jknet", {"combine": kind}) for kind in ("concat", "max", "lstm")],
    ("graph_unet", {"levels": 3}),
]
UNSUPERVISED = [
    ("graphsage", {"loss": "unsupervised"}),
    ("dgi", {"encoder": "mean"}),
    ("gae", {"variational": True}),
    ("autoencoder", {"layers": 3, "sparsity": 0.1}),
]


@pytest.mark.parametrize(("name", "settings"), VARIANTS + UNSUPERVISED, ids=str)
def test_each_variant_learns_communities_without_features(name, settings):
    _, first, *_, last = steps(name, epochs=60, dimensions=32, **settings)
    assert last.loss < first.loss
    assert right(last).mean() > 0.8


@pytest.mark.parametrize(("name", "settings"), VARIANTS, ids=str)
def test_a_receptive_field_gives_what_the_whole_graph_does(name, settings):
    method, rows = catalog.algorithm(name, settings), np.array([77, 3, 40])
    ring = Graph(as_csr(nx.to_scipy_sparse_array(nx.cycle_graph(120))))
    learner = method.learner(inputs_for(method, ring), FEATURES).to(device()).eval()
    torch.testing.assert_close(learner.class_scores(rows), learner.output().class_scores[tensor(rows)])


@pytest.mark.parametrize("name", ["gcn", "gat"])
def test_class_scores_are_linear_in_the_vectors(name):
    last = steps(name, graph=Graph(as_csr(nx.to_scipy_sparse_array(nx.cycle_graph(120)))))[-1]
    vectors = np.column_stack([last.vectors, np.ones(120)])
    np.testing.assert_allclose(vectors @ np.linalg.lstsq(vectors, last.class_scores)[0], last.class_scores, atol=1e-4)


@pytest.mark.parametrize("self_training", [0, 1])
def test_several_labels_per_node(self_training):
    targets = np.array([[1, 1, 0], [0, 1, 1], [0, 0, 1]], bool)[CLASSES]
    last = steps("gcn", targets=targets, epochs=200, self_training=self_training)[-1]
    assert ((last.class_scores > 0) == targets).mean() > 0.9


def test_self_training_from_a_label_per_class_keeps_both_classes():
    karate = nrl.load("karate")
    truth, leaders = karate.labels.values, np.array([0, 33])
    *_, last = catalog.algorithm("jknet").steps(Inputs(karate.graph, 2, Examples(leaders, truth[leaders])), 0)
    assert (last.class_scores.argmax(axis=1) == truth).mean() > 0.85
    assert any("own guesses" in note for note in last.notes)


def test_an_untrained_gcn_needs_no_labels_and_already_groups_neighbours():
    (only,) = steps("gcn", epochs=0, layers=4, dimensions=64, start_from="identity")
    assert only.progress == 1 and only.class_scores is None
    assert right(only).mean() > 0.7


def test_starting_from_the_structure_ignores_the_features():
    with_features = steps("gae", replace(GRAPH, features=FEATURES), epochs=2, start_from="structure")[-1]
    np.testing.assert_array_equal(with_features.vectors, steps("gae", epochs=2)[-1].vectors)


def test_gat_shows_each_nodes_attention_over_its_edges():
    last = steps("gat", heads=3, epochs=5)[-1]
    source, target = last.inside["attention_edges"]
    assert np.array_equal([target, source], (GRAPH.simple + np.eye(120)).nonzero())
    for layer, heads in (1, 3), (2, 1):
        attention = last.inside[f"attention_{layer}"]
        np.testing.assert_allclose(np.eye(120)[target].T @ attention, np.ones((120, heads)), rtol=1e-5)
    assert last.vectors.shape == (120, 18) and any("raised to 18" in note for note in last.notes)


@pytest.mark.parametrize("loss", ["supervised", "unsupervised"])
@pytest.mark.parametrize("features", [None, FEATURES], ids=["bare", "features"])
def test_unseen_nodes_take_no_part_in_training_and_land_with_their_class(loss, features):
    settings = {"unseen": 0.25, "loss": loss, "dropout": 0.5, "input_dropout": 0}  # 30 epochs are too few for more.
    *_, before, last = steps("graphsage", replace(GRAPH, features=features), **settings)
    unseen = last.inside["unseen"]
    assert unseen.dtype == bool and unseen.sum() == 30
    assert right(last)[unseen].mean() > 0.8

    rewired = GRAPH.adjacency.toarray()
    rewired[unseen], rewired[:, unseen] = 1, 1
    altered = None if features is None else np.where(unseen[:, None], 50 - features, features)
    *_, other, _ = steps("graphsage", Graph(as_csr(rewired), features=altered), **settings)
    np.testing.assert_array_equal(other.vectors, before.vectors)


def test_labelled_nodes_are_never_unseen():
    last = steps("graphsage", unseen=0.8, epochs=1)[-1]
    assert np.array_equal(last.inside["unseen"], np.arange(120) % 8 > 1)
    assert any("could not be 96" in note for note in last.notes)


def test_the_unet_keeps_its_ratio_at_each_level():
    survived = steps("graph_unet", levels=3, ratio=0.5, epochs=2)[-1].inside["levels_survived"]
    assert np.bincount(survived).tolist() == [60, 30, 15, 15]


def test_the_mlp_ignores_the_edges():
    linked, apart = (Graph(as_csr(GRAPH.adjacency * weight), features=FEATURES) for weight in (1, 0))
    last = steps("mlp", linked)[-1]
    np.testing.assert_array_equal(last.vectors, steps("mlp", apart)[-1].vectors)
    assert right(last).mean() > 0.6


def test_a_sparse_autoencoder_has_more_values_near_zero():
    plain, thin = (
        steps("autoencoder", replace(GRAPH, features=FEATURES), matrix="features", epochs=150, sparsity=sparsity)[-1]
        for sparsity in (0, 0.3)
    )
    assert (abs(thin.vectors) < 0.03).mean() > (abs(plain.vectors) < 0.03).mean() + 0.3


@pytest.mark.parametrize(("name", "least"), [("gcn", 0.805), ("gat", 0.81)])
def test_cora_with_defaults(nrl_data, name, least):
    assert nrl.run(nrl.load("cora"), name, tasks=["classify"]).scores["accuracy"] > least

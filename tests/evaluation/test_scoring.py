"""Label splits, metrics, and the guarantee that test labels reach no method."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

import nrl_core as nrl
from nrl_core.base.dataset import Labels
from nrl_core.evaluation import metrics, splits
from nrl_core.evaluation.classify import classify
from nrl_core.evaluation.cluster import cluster
from nrl_core.method import Step
from nrl_core.runs import experiment
from nrl_core.runs.replay import aligned
from nrl_core.runs.request import Request
from tests.support import graphs

CLASSES = st.lists(st.integers(0, 4), min_size=6, max_size=60)


@given(CLASSES, st.floats(0.01, 0.95), st.integers(0, 9))
def test_a_split_is_a_partition_and_every_class_is_trained_on(classes, share, seed):
    labels = graphs.labels_of([*classes, -1])
    split = splits.split_labels(labels, share, seed)
    assert sorted([*split.train, *split.validation, *split.test]) == list(range(len(classes)))
    assert set(labels.values[split.train]) == set(classes) and len(split.test)


def test_shares_and_folds_are_stratified():
    labels = graphs.labels_of([0] * 300 + [1] * 100)
    assert np.bincount(labels.values[splits.split_labels(labels, 0.8, 0).test]).tolist() == [60, 20]
    folds = splits.split_folds(labels, 10, 0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(400))
    for fold in folds:
        assert np.bincount(labels.values[fold.test]).tolist() == [30, 10]
        assert len({*fold.train, *fold.validation, *fold.test}) == 400 == sum(map(len, vars(fold).values()))


@given(CLASSES, st.integers(0, 9), st.booleans())
def test_classification_metrics_equal_scikit_learn(classes, seed, several):
    random = np.random.default_rng(seed)
    truth, said = np.array(classes), random.integers(0, 5, len(classes))
    if several:
        truth, said = (random.random((len(classes), 4)) < 0.4 for _ in range(2))
        truth[0] = True
    precision, recall, macro, _ = oracle.precision_recall_fscore_support(truth, said, average="macro", zero_division=0)
    micro, accuracy = oracle.f1_score(truth, said, average="micro"), oracle.accuracy_score(truth, said)
    expected = {"accuracy": accuracy, "micro_f1": micro, "macro_f1": macro, "precision": precision, "recall": recall}
    assert metrics.classification(truth, said) == pytest.approx(expected)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=40))
def test_ranking_metrics_equal_scikit_learn_with_ties(rows):
    truth, scores = map(np.array, zip((True, 2), (False, 3), *rows, strict=True))
    expected = {"auc": oracle.roc_auc_score(truth, scores), "ap": oracle.average_precision_score(truth, scores)}
    assert metrics.ranking(truth, scores) == pytest.approx(expected)
    curve = np.column_stack(oracle.roc_curve(truth, scores, drop_intermediate=False)[:2])
    assert metrics.roc_points(truth, scores) == pytest.approx(curve)


def test_purity_matching_and_chance():
    classes, clusters = np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 2, 2])
    scores = metrics.clustering(classes, clusters)
    assert (scores["purity"], scores["clustering_accuracy"]) == pytest.approx((1, 4 / 6))
    many = np.arange(1000) % 2
    assert metrics.chance_purity(many, np.arange(1000) // 500) == pytest.approx(0.51, abs=0.015)
    assert metrics.chance_purity(many, np.arange(1000)) == 1


def test_modularity_equals_networkx():
    network = nx.karate_club_graph()
    clusters = np.arange(34) // 12
    expected = nx.community.modularity(network, [np.flatnonzero(clusters == each) for each in range(3)])
    assert metrics.modularity(graphs.dataset(network).graph.simple, clusters) == pytest.approx(expected)


def test_without_labels_k_is_the_number_of_communities():
    data = graphs.communities([20] * 4, 0.6, 0.01)
    vectors = np.eye(4, dtype=np.float32)[data.labels.values] + np.random.default_rng(0).normal(0, 0.05, (80, 4))
    found = cluster(replace(data, labels=None), vectors, "cosine", None, False)
    assert found.facts["k"] == 4 and found.scores["modularity"] > 0.6 and "purity" not in found.scores


def test_several_labels_are_learned_and_unlabelled_rows_predicted():
    truth = np.random.default_rng(0).random((300, 4)) < 0.4
    given_labels = Labels(tuple("abcd"), truth & (np.arange(300) >= 20)[:, None])
    found = classify(
        Step(1, truth.astype(np.float32)), given_labels, splits.split_labels(given_labels, 0.5, 0), refit=True
    )
    assert found.scores["macro_f1"] == 1 and found.scores["majority_micro_f1"] < 0.7
    hidden = np.flatnonzero(truth[:20].any(axis=1))
    assert np.array_equal(found.arrays["predicted"][hidden], truth[hidden])


def test_test_labels_cannot_change_a_supervised_result():
    data = graphs.communities([30, 30], 0.3, 0.05)
    data = replace(data, split=splits.split_labels(data.labels, 0.5, 0))
    flipped = data.labels.values.copy()
    flipped[data.split.test] = 1 - flipped[data.split.test]
    honest, other = (
        nrl.run(each, "gcn", epochs=30) for each in (data, replace(data, labels=graphs.labels_of(flipped)))
    )
    assert np.array_equal(honest.vectors, other.vectors)
    assert honest.scores["accuracy"] == pytest.approx(1 - other.scores["accuracy"])
    assert np.array_equal(honest.record.arrays["cluster_rows"], data.split.test)


def test_two_classes_get_the_area_under_the_roc_curve():
    random = np.random.default_rng(0)
    labels, logits = graphs.labels_of(random.random(200) < 0.2), random.standard_normal((200, 2)).astype(np.float32)
    logits[:, 1] += 2 * labels.values
    split = splits.split_labels(labels, 0.5, 0)
    expected = oracle.roc_auc_score(labels.values[split.test], np.diff(logits)[split.test, 0])
    found = classify(Step(1, logits, class_scores=logits), labels, split, refit=False).scores
    assert found["roc_auc"] == pytest.approx(expected)
    assert classify(Step(1, logits), labels, split, refit=True).scores["roc_auc"] > 0.75


def test_thousands_of_classes_are_scored_by_their_centres():
    random, classes = np.random.default_rng(0), np.arange(8000) // 4
    vectors = (random.standard_normal((2000, 16))[classes] + 0.1 * random.standard_normal((8000, 16))).astype("f")
    labels = Labels(tuple(map(str, range(2000))), classes)
    found = classify(Step(1, vectors), labels, splits.split_labels(labels, 0.5, 0), refit=True)
    assert found.scores["accuracy"] > 0.99 and "centre is nearest" in found.notes[0]


def test_held_out_edges_never_reach_the_second_training(monkeypatch):
    data, seen = graphs.communities([30, 30], 0.3, 0.05), []
    request = Request.checked(data, "svd")
    original = type(request.method).steps
    monkeypatch.setattr(type(request.method), "steps", lambda *given: seen.append(given[1]) or original(*given))
    held_out = experiment.perform(request).arrays["held_out_pairs"]
    whole, partial = (inputs.graph.adjacency.toarray() for inputs in seen)
    assert whole[tuple(held_out.T)].all()
    assert not partial[tuple(held_out.T)].any() and not partial.T[tuple(held_out.T)].any()
    assert all(inputs.train is None for inputs in seen)


def test_edges_with_a_class_are_classified():
    data = graphs.communities([40, 40], 0.3, 0.1)
    crosses = np.not_equal(*data.labels.values[data.graph.pairs].T)
    scores = nrl.run(replace(data, edge_labels=graphs.labels_of(crosses)), "spectral", dimensions=2).scores
    assert scores["edge_accuracy"] > 0.9 > scores["edge_majority_accuracy"]


def test_replay_frames_neither_spin_nor_flip():
    random = np.random.default_rng(0)
    points = random.standard_normal((50, 2))
    frames = [points @ np.linalg.qr(random.standard_normal((2, 2)))[0] * (step + 1) for step in range(10)]
    steady = np.array(list(aligned(frames, 2, anchor=random.standard_normal((50, 2)))))
    assert np.abs(steady - steady[0]).max() < 1e-4

"""The defaults follow from the data, are the values that train, and say when a network has learnt nothing."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import nrl_core as nrl
from dashboard.explore.choices import Choices
from nrl_core import catalog
from nrl_core.backends import training
from nrl_core.base.dataset import Labels
from nrl_core.base.record import Record
from nrl_core.runs import verdict
from nrl_core.runs.replay import ignore
from tests.support import graphs

RANDOM = np.random.default_rng(0)
DEPARTMENTS = graphs.communities([30, 30, 30], 0.25, 0.02, seed=1)
WORDS = (RANDOM.random((90, 400)) < 0.05).astype(np.float32)


def with_features(data, features):
    return replace(data, graph=replace(data.graph, features=features.astype(np.float32)))


def measured(nodes=300):
    """The class is the largest of a node's own three measurements, and the edges are random."""
    features = np.random.default_rng(1).standard_normal((nodes, 3), np.float32)
    return graphs.dataset(nx.gnm_random_graph(nodes, 3 * nodes, seed=0), features.argmax(axis=1), features)


def scores(data, name, **settings):
    return nrl.run(data, name, tasks=["classify"], epochs=80, **settings).scores


def test_inputs_are_dropped_where_they_are_words_and_not_where_they_are_measurements():
    words, table = (catalog.algorithm("gcn", data=with_features(DEPARTMENTS, each)) for each in (WORDS, WORDS[:, :7]))
    assert (words.input_dropout, words.start_from) == (0.8, "features")
    assert (table.input_dropout, table.start_from) == (0, "trial")
    gat, graph = catalog.algorithm("gat"), with_features(DEPARTMENTS, WORDS).graph
    assert [gat.suited_defaults(graph, labels)["attention_dropout"] for labels in (6, 45)] == [0.6, 0]
    assert catalog.algorithm("gcn", data=DEPARTMENTS).start_from == "structure"
    assert catalog.algorithm("gcn", {"dropout": 0.1}, with_features(DEPARTMENTS, WORDS)).input_dropout == 0.1


@pytest.mark.parametrize("name", ["gcn", "gat", "graphsage", "dgi"])
def test_a_weak_column_does_no_harm(name):
    with_age = with_features(DEPARTMENTS, np.random.default_rng(0).normal(40, 10, (90, 1)))
    assert scores(with_age, name)["accuracy"] >= scores(DEPARTMENTS, name)["accuracy"] - 0.025 > 0.9


def test_telling_measurements_are_not_drowned_by_the_structure():
    run = nrl.run(measured(), "graphsage", tasks=["classify"], epochs=80)
    assert run.scores["accuracy"] > 0.88 and "chose to start from features" in run.notes[0]


def test_the_parameters_are_the_values_that_train(monkeypatch):
    used, adam = [], training._Adam
    monkeypatch.setattr(training, "_Adam", lambda weights, *rest: used.append(rest) or adam(weights, *rest))
    data = nrl.load("communities", size=1000)
    run = nrl.run(data, "gcn", tasks=[], layers=8, epochs=1, start_from="features")
    assert used == [(0.01, run.parameters["weight_decay"])] and 0 < used[0][1] < 0.0001
    nrl.run(data, "gcn", tasks=[], layers=8, epochs=1, start_from="features", weight_decay=0.01)
    assert used[-1] == (0.01, 0.01)
    given = {"layers": 8, "epochs": 1, "start_from": "features"}
    assert catalog.given_settings("gcn", run.parameters, data) == given


def test_the_pages_controls_follow_the_layers_until_they_are_touched():
    choices = Choices(algorithm="gcn")
    settings = choices.settings["gcn"]
    choices.suit_data(DEPARTMENTS)
    settings |= {"layers": 9, "dropout": 0.3}
    choices.suit_data(DEPARTMENTS)
    assert settings == catalog.algorithm("gcn", {"layers": 9, "dropout": 0.3}, DEPARTMENTS).model_dump()
    assert settings["weight_decay"] < 0.0001 and settings["dropout"] == 0.3


def test_a_run_from_before_the_settings_were_split_says_what_it_did():
    old = {"aggregator": "mean", "layers": 4, "dropout": 0.6, "weight_decay": 0.002}
    record = Record(facts={"algorithm": "graphsage", "parameters": old}, arrays={"split_train": np.arange(300)})
    now = catalog.restated(record)
    expected = {"aggregator": "gcn", "layers": 4, "dropout": 0.4, "input_dropout": 0.6, "weight_decay": 0.001 * 0.75**4}
    assert now.facts["parameters"] == pytest.approx(expected)
    assert catalog.restated(now).facts == now.facts


def test_a_network_that_the_mlp_beats_is_told_what_to_try_and_that_helps():
    data = measured()
    run = nrl.run(data, "gcn", tasks=["classify"], epochs=80)
    mlp = verdict.mlp_baseline(run).work(ignore)
    assert verdict.shortfall(run) is None
    assert "no better than an MLP" in (told := verdict.shortfall(run, mlp)) and "Skip connections" in told
    assert scores(data, "gcn", skip=True)["accuracy"] > run.scores["accuracy"] + 0.15


def test_a_network_at_the_majority_is_told_so():
    data = graphs.dataset(nx.gnm_random_graph(200, 600, seed=0), (np.arange(200) % 10 == 0).astype(int))
    assert "commonest class" in verdict.shortfall(nrl.run(data, "gcn", tasks=["classify"], epochs=60))
    assert verdict.shortfall(nrl.run(DEPARTMENTS, "gcn", tasks=["classify"], epochs=60)) is None


def test_a_spectral_input_gets_its_credit():
    tasks = ["classify", "cluster"]
    run = nrl.run(DEPARTMENTS, "dgi", tasks=tasks, epochs=3, dimensions=32)
    assert run.scores["untrained_purity"] > 0.9 and "spectral embedding" in run.notes[0]
    assert f"purity {run.scores['untrained_purity']:.2f} before training" in verdict.spectral_credit(run)
    assert verdict.spectral_credit(nrl.run(with_features(DEPARTMENTS, WORDS), "dgi", tasks=tasks, epochs=1)) is None


def test_the_epoch_that_was_kept_is_marked():
    run = nrl.run(DEPARTMENTS, "gcn", tasks=[], epochs=40)
    assert f"epoch {round(40 * run.record.facts['kept_progress'])} of 40" in run.notes[-1]


def test_thousands_of_classes_count_towards_memory(monkeypatch):
    monkeypatch.setenv("NRL_MEMORY_GB", "1")
    data = graphs.alternating(nx.cycle_graph(20_000))
    assert catalog.why_defaults_unfit("gcn", data) is None
    data = replace(data, labels=Labels(tuple(map(str, range(5000))), np.arange(20_000) // 4))
    assert "5,000 classes" in catalog.why_defaults_unfit("gcn", data)

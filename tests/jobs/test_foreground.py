"""One run shared between the calling process and workers."""

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.base import cores
from nrl_core.base.options import RunOptions
from nrl_core.jobs import foreground
from nrl_core.runs import experiment
from nrl_core.runs.request import Request


def test_workers_change_nothing_in_the_result():
    request = Request.checked(nrl.load("karate"), "gcn", {"epochs": 20}, RunOptions(folds=4))
    updates = []
    shared, alone = foreground.perform(request, updates.append, 2), experiment.perform(request)
    assert shared.scores == alone.scores and shared.facts.keys() == alone.facts.keys()
    assert shared.facts["fold_accuracies"] == alone.facts["fold_accuracies"]
    assert all(np.array_equal(shared.arrays[name], array, equal_nan=True) for name, array in alone.arrays.items())
    progress = [update.progress for update in updates]
    assert progress == sorted(progress) and 0 < progress[-1] <= 1


def test_only_a_long_run_starts_workers(monkeypatch):
    monkeypatch.setattr(cores, "on_machine", lambda: 8)
    monkeypatch.setattr(catalog.algorithms()["gin"], "seconds", lambda method, graph: 10)
    mutag = nrl.load("mutag")
    assert foreground.useful_workers(Request.checked(nrl.load("karate"), "node2vec")) == 1
    assert foreground.useful_workers(Request.checked(mutag, "gin", {}, RunOptions(folds=3))) == 3
    with pytest.raises(nrl.NrlError, match="workers must be"):
        nrl.run("karate", "svd", workers=0, seed=77)

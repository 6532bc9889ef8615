import argparse
import subprocess
import sys

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.commands.reproduce import cells as cells_module
from nrl_core.commands.reproduce import command
from nrl_core.commands.reproduce.cells import Protocol, Target, cells, select, tables
from nrl_core.commands.reproduce.page import markdown
from nrl_core.commands.reproduce.results import Measurement
from nrl_core.errors import InputError
from nrl_core.runs import experiment

CLASSIFY = Protocol(table="4.1", tasks=("classify", "cluster"), metric="accuracy", seeds=3, new_splits=True)
CLUSTER = CLASSIFY.model_copy(update={"table": "4.2", "metric": "clustering_accuracy"})


def cell(**fields):
    return Target(**{"title": "WL", "algorithm": "wl_kernel", "data": "mutag", "protocol": CLASSIFY} | fields)


def result(accuracies, **fields):
    return Measurement(cell(**fields), "MUTAG", tuple({"accuracy": value} for value in accuracies))


@pytest.fixture
def reproduce(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty home, giving its exit code, its page, and how many trainings it did."""
    monkeypatch.setenv("NRL_HOME", str(tmp_path))
    perform, trainings = experiment.perform, []
    monkeypatch.setattr(experiment, "perform", lambda *arguments: trainings.append(1) or perform(*arguments))

    def run(*words, among=None):
        if among:
            monkeypatch.setattr(cells_module, "cells", lambda: among)
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        trainings.clear()
        return command.main(parser.parse_args(words)), capsys.readouterr().out, len(trainings)

    return run


def test_every_cell_names_a_real_method_preset_and_table():
    everything = list(cells())
    for entry in everything:
        catalog.algorithm(entry.algorithm, entry.settings | {"preset": entry.preset})
        assert entry.runs
        assert not entry.above or any(map(entry.must_beat, everything))
    assert {entry.protocol.table for entry in everything} == set(tables())


def test_the_floors_follow_the_rules_that_the_page_states():
    for entry in select(table=["4.1", "4.2", "5.1", "5.2"]):
        if entry.protocol.table in ("4.1", "4.2"):
            margin = 1 if entry.protocol.table == "4.1" else 2
        elif entry.fair:
            margin = 1.5
        elif catalog.family_of(entry.algorithm) == "Kernels":
            margin = 2.5
        else:
            margin = 5 if entry.data in ("mutag", "ptc_mr") else 3.5
        assert entry.floor == pytest.approx((entry.fair or entry.published) - margin), entry


def test_clustering_is_scored_on_the_trainings_that_were_classified():
    def training(entry):
        return entry.algorithm, entry.data, entry.preset, entry.settings, entry.runs, entry.protocol.tasks

    classified = [training(entry) for entry in select(table=["4.1"])]
    assert all(training(entry) in classified for entry in select(table=["4.2"]))


def test_a_real_cell_shows_what_a_cross_validation_gives(reproduce):
    code, page, trainings = reproduce("--data", "MUTAG", "--algorithm", "graphlet_kernel")
    scores = nrl.run("mutag", "graphlet_kernel", folds=10, tasks=["classify"]).scores
    assert (code, trainings) == (0, 1)
    assert (
        f"| Graphlet kernel | {100 * scores['accuracy']:.1f} ± {100 * scores['accuracy_deviation']:.1f} (80.99) |"
        in page
    )


def test_runs_are_shared_resumed_and_redone_on_request(reproduce):
    _, page, trainings = reproduce("--report", among=[cell(), cell(protocol=CLUSTER)])
    assert (trainings, page.count("not run")) == (0, 2)
    _, page, trainings = reproduce("--seeds", "1")
    assert (trainings, page.count("1 of 3 seeds")) == (1, 2)
    _, page, trainings = reproduce()
    assert trainings == 2
    accuracies = [100 * nrl.run("mutag", "wl_kernel", seed=s, split_seed=s).scores["accuracy"] for s in range(3)]
    assert f"| WL | {np.mean(accuracies):.1f} ± {np.std(accuracies):.1f} |" in page
    assert reproduce("--report") == reproduce() == (0, page, 0)
    assert reproduce("--fresh") == (0, page, 3)


def test_a_failed_cell_is_reported_and_the_rest_still_run(reproduce, tmp_path):
    broken, out = cell(title="GCN", algorithm="gcn"), tmp_path / "accuracy.md"
    assert reproduce("--fresh", "--out", str(out), among=[broken, cell()]) == (1, "", 3)
    page = out.read_text(encoding="utf-8")
    assert "| GCN | failed |" in page
    assert "this is a collection" in page


def test_the_page_marks_misses_presets_and_gaps():
    page = markdown(
        [
            result([0.79, 0.81, 0.80], title="Met", published=81, floor=80, preset="deep"),
            result([0.7, 0.7, 0.7], title="Low", published=81, fair=79, floor=77.5, tried="More rounds did not help."),
            result([], title="Absent", published=70, floor=69),
        ]
    )
    assert "Cells with a floor: 3. Met: 1. Missed: 1. Without a figure: 1." in page
    assert "| Met | 80.0 ± 0.8 (81.0) `deep` |" in page
    assert "| Low | 70.0 ± 0.0 (81.0; fair 79.0) **miss** |" in page
    assert "below the floor of 77.5. More rounds did not help." in page
    assert "| Absent | not run (70.0) |" in page


def test_a_ceiling_or_a_rival_can_also_be_missed():
    assert result([0.5], floor=45, ceiling=55).miss() is None
    assert result([0.6], floor=45, ceiling=55).miss() == "above the ceiling of 55"
    rivals = [result([0.65], title="AWE", algorithm="awe"), result([0.9], algorithm="awe", data="proteins")]
    assert result([0.62], above="awe").miss(rivals) == "not above AWE's 65.0"
    assert result([0.66], above="awe").miss(rivals) is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--algorithm wl_kernal", "did you mean wl_kernel"),
        ("--table 9", "choose from"),
        ("--data cora --table 5.1", "No published figure"),
        ("--seeds 0", "1 or more"),
        ("--report --data mutag --algorithm wl_kernel --out no/such/folder/page.md", "Could not write"),
    ],
)
def test_bad_arguments_get_a_sentence(reproduce, words, message):
    with pytest.raises(InputError, match=message):
        reproduce(*words.split())


def test_the_command_imports_without_numpy():
    code = "import sys, nrl_core.commands.reproduce.command; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

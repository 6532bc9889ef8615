"""Sweeps on real worker processes: results, reuse, failures, stopping, and leaving room for other work."""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import nrl_core as nrl
from nrl_core.base.options import RunOptions
from nrl_core.cli import main
from nrl_core.errors import TrainingError
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.pool import BACKGROUND, WorkerPool
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.scheduler import Scheduler
from nrl_core.jobs.work import RunWork
from nrl_core.method import Info, Method, Step
from nrl_core.runs import experiment, questions
from nrl_core.runs.request import Request
from nrl_core.storage.store import Store
from nrl_core.sweeps import plan
from nrl_core.sweeps.result import Sweep
from tests.support.servers import ROOT, wait_until

pytestmark = pytest.mark.usefixtures("home")


def scripted(behaviour, folder=""):
    """A request whose training ends well, fails, crashes, or waits for a file called "go"."""

    class Scripted(Method):
        __module__ = "__main__"
        info = Info("Scripted", "")
        does: str

        def steps(self, inputs, seed):
            if self.does == "fail":
                raise TrainingError("The loss stopped being finite.")
            if self.does == "crash":
                os._exit(9)
            if self.does == "wait":
                Path(folder, f"worker-{os.getpid()}").touch()
                while not Path(folder, "go").exists():
                    time.sleep(0.02)
            yield Step(1, np.eye(inputs.graph.nodes, 4, dtype=np.float32))

    return Request(nrl.load("karate"), Scripted(does=behaviour), RunOptions(), ())


def waiting_worker(folder):
    return psutil.Process(int(wait_until(lambda: list(folder.glob("worker-*")), 120)[0].name.removeprefix("worker-")))


def test_a_sweep_gives_the_numbers_of_single_runs_and_repeats_none(pool, monkeypatch):
    data, sent = nrl.load("karate"), []
    earlier = nrl.run(data, "svd", dimensions=2)
    parts = RunWork.parts
    monkeypatch.setattr(RunWork, "parts", lambda work: sent.append(work.key) or parts(work))
    grid = plan.grid(data, "svd", {"dimensions": [2, 8]}, seeds=2)
    batch = Batch(pool, Store(), grid.requests)
    assert batch.wait(120) and batch.state == "done" and batch.progress == 1
    sweep = Sweep(grid, Store(), batch.failures)
    assert set(sent) == {run.id for run in sweep[1:]} and sweep[0].id == earlier.id and len(sweep) == 4
    assert [run.scores for run in sweep[2:]] == [experiment.perform(each).scores for each in grid.cells[1].requests]
    means = sweep.to_frame().groupby("dimensions")["validation_link_auc"].mean()
    assert means[sweep.best("link_auc").parameters["dimensions"]] == means.max()


def test_a_batch_outlives_a_failure_and_a_crash_then_stops_and_resumes(pool, tmp_path):
    requests = [scripted(each, str(tmp_path)) for each in ("fail", "crash", "first", "wait", "last")]
    failed, crashed, first, slow, last = requests
    batch, store = Batch(pool, Store(), requests), Store()
    worker = waiting_worker(tmp_path)
    wait_until(lambda: first.id in batch.ended)
    assert batch.failures.keys() == {failed.id, crashed.id} and "ended early" in batch.failures[crashed.id]
    batch.stop()
    assert batch.wait(60) and batch.state == "stopped" and wait_until(lambda: not worker.is_running())
    assert [store.has_run(each) for each in requests] == [False, False, True, False, False]

    (tmp_path / "go").touch()
    again = Batch(pool, store, [failed, first, slow, last])
    assert again.wait(120) and again.failures == {failed.id: "The loss stopped being finite."}
    assert store.has_run(slow) and store.has_run(last)


def test_long_cells_hold_up_neither_a_run_nor_a_question(pool, tmp_path):
    scheduler, store = Scheduler(Pools(pool, pool, WorkerPool(1, niceness=BACKGROUND), pool)), Store()
    batch = scheduler.start_batch(store, "sweep", [scripted("wait", str(tmp_path)), scripted("queued")])
    try:
        assert waiting_worker(tmp_path).nice() > psutil.Process().nice()
        job = scheduler.run(store, Request.checked(nrl.load("karate"), "svd"))
        assert job.wait(120) and scheduler.ask(store.owner, questions.clusters(job.result, 3)).wait(120)
        assert not batch.ended and scheduler.batch(store.owner, "sweep") is batch
        assert not scheduler.batch("other", "sweep")
        assert scheduler.start_batch(store, "sweep", []).wait(60) and batch.state == "stopped"
    finally:
        batch.stop()
        scheduler.pools.background.shutdown()


def test_a_plain_script_sweeps_and_the_command_finds_its_runs(tmp_path, capsys):
    script = tmp_path / "script.py"
    script.write_text(
        "import nrl_core as nrl\n"
        "print('begun')\n"
        "sweep = nrl.sweep('karate', 'svd', {'dimensions': [2, 4]}, tasks='classify', workers=1)\n"
        "print(*(run.id for run in sweep))\n"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, env=environment, timeout=300)
    begun, *ids = done.stdout.split()
    assert (done.returncode, done.stderr, begun, len(ids)) == (0, "", "begun", 2)

    words = ["sweep", "karate", "svd", "--grid", "dimensions=2,4", "--tasks", "classify"]
    assert main([*words, "--json", "--csv", str(tmp_path / "table.csv")]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["id"] for row in printed] == ids and all(row["seconds"] > 0 for row in printed)
    table = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert [(row["dimensions"], float(row["accuracy"])) for row in table] == [
        (str(row["parameters"]["dimensions"]), pytest.approx(row["scores"]["accuracy"])) for row in printed
    ]
    assert main(words) == 0 and capsys.readouterr().out.count("highest on validation") == 1

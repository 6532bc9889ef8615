"""A real Dask scheduler and two workers, started from the command line, on loopback and with no shared folder."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

import nrl_core as nrl
from dashboard import launch
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.cli import main
from nrl_core.commands.reproduce import cells
from nrl_core.errors import ClusterError
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.executors import connect
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.scheduler import Scheduler
from nrl_core.runs import experiment
from nrl_core.runs.request import Request
from nrl_core.storage.store import Store
from nrl_core.sweeps import plan
from tests.support.servers import ROOT, free_port, wait_until

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.usefixtures("home")]

# Dask opens an HTTP port even without a dashboard, so it is put on loopback and closed at once.
QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET += ["--preload", "def dask_setup(server): server.http_server.stop()"]


@dataclass
class Dask:
    address: str
    home: Path
    processes: list[subprocess.Popen]
    client: object


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("dask"), free_port()
    address = f"tcp://127.0.0.1:{port}"
    environment = os.environ | {"NRL_HOME": str(folder / "home"), "PYTHONPATH": str(ROOT), "TMPDIR": str(folder)}
    worker = ["worker", address, "--no-nanny", "--nthreads", "2"]
    with (folder / "log").open("w") as log:
        processes = [
            subprocess.Popen([sys.executable, "-m", "dask", *words, *QUIET], cwd=folder, env=environment, stderr=log)
            for words in (["scheduler", "--port", str(port)], worker, worker)
        ]
    try:
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, 120)
            for process in processes:
                sockets = psutil.Process(process.pid).net_connections()
                assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
            yield Dask(address, folder / "home", processes, client)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def held(dask):
    found = dask.client.run(lambda dask_worker: sum(name.startswith("nrl-") for name in dask_worker.plugins))
    return list(found.values())


def test_a_sweep_outlives_a_killed_worker_and_gets_the_local_scores(dask, monkeypatch):
    grid = plan.grid(nrl.load("karate"), "node2vec", {"p": [0.25, 1, 4], "q": [0.25, 1, 4]}, {"walk_length": 10})
    copies = []
    monkeypatch.setattr(Dataset, "__getstate__", lambda data: copies.append(1) or vars(data), raising=False)
    victim = dask.processes[1]
    (name,) = [worker for worker, pid in dask.client.run(os.getpid).items() if pid == victim.pid]
    with connect(dask.address) as cluster:
        batch = Batch(cluster, Store(), grid.requests)
        wait_until(lambda: dask.client.processing()[name])
        assert held(dask) == [1, 1]
        victim.kill()
        assert len(batch.ended) < 9
        assert batch.wait(300) and batch.state == "done" and not batch.failures
    assert len(copies) == 1 and held(dask) == [0] and not dask.home.exists()
    for request in grid.requests:
        assert Store().find_run(request).scores == experiment.perform(request).scores


def test_the_page_sends_folds_to_the_cluster_and_threads_do_not_change_them(dask, pool):
    request = Request.checked(nrl.load("karate"), "mlp", {"epochs": 20}, RunOptions(folds=3), ["classify"])
    with connect(dask.address) as cluster:
        job = Scheduler(Pools(pool, pool, cluster, pool, cluster)).run(Store(), request)
        assert job.wait(300) and job.state == "done", job.error
        assert set(held(dask)) == {1}
    assert job.result.scores == experiment.perform(request).scores


def test_the_commands_train_nothing_here(dask, monkeypatch, capsys):
    protocol = cells.Protocol(table="4.1", tasks=("classify",), metric="accuracy", seeds=2)
    rows = [cells.Target(title=name, algorithm=name, data="karate", protocol=protocol) for name in ("svd", "gin")]
    monkeypatch.setattr(cells, "cells", lambda: rows)
    monkeypatch.setattr(experiment, "perform", None)
    monkeypatch.setattr("nrl_core.jobs.executors.WorkerPool", None)
    assert main(["reproduce", "--scheduler", dask.address]) == 1
    assert "needs a collection" in capsys.readouterr().err and len(Store().listing("runs")) == 2
    assert main(["sweep", "karate", "svd", "--grid", "dimensions=2,4", "--scheduler", dask.address]) == 0
    assert len(Store().listing("runs")) == 4


def test_an_unreachable_scheduler_gets_one_sentence(monkeypatch, capsys):
    monkeypatch.setattr("nrl_core.jobs.cluster.PATIENCE_SECONDS", 0.3)
    nowhere = ["--scheduler", f"tcp://127.0.0.1:{free_port()}"]
    assert main(["sweep", "karate", "svd", "--grid", "dimensions=2", *nowhere]) == 2
    assert main(["reproduce", "--algorithm", "wl_kernel", "--data", "mutag", *nowhere]) == 2
    with pytest.raises(SystemExit, match="2"):
        launch.main(nowhere)
    assert [line.split(";")[0] for line in capsys.readouterr().err.splitlines()] == [
        f"No Dask scheduler answers at {nowhere[1]}"
    ] * 3


def test_a_lost_scheduler_fails_what_is_left_and_is_asked_for_once(dask, monkeypatch):
    """This ends the cluster, so it comes last."""
    monkeypatch.setattr("nrl_core.jobs.cluster.PATIENCE_SECONDS", 2)
    requests, attempts = plan.grid(nrl.load("karate"), "svd", {"dimensions": [5, 6]}, seeds=3).requests, []
    with connect(dask.address) as cluster:
        stuck = cluster.submit(time.sleep, 600)
        wait_until(lambda: any(dask.client.processing().values()))
        dask.client.close()
        dask.processes[0].kill()
        assert "was lost" in str(stuck.exception(120))

        def refuse():
            attempts.append(1)
            raise ClusterError("Nobody answers.")

        monkeypatch.setattr(cluster, "_connect", refuse)
        batch = Batch(cluster, Store(), requests)
        assert batch.wait(120) and list(batch.failures.values()) == ["Nobody answers."] * 6 and len(attempts) < 3

"""Visitors on one scheduler with real workers: shared runs, Stop, closed tabs, limits, and workers that die."""

import gc
import os
import secrets
import time
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

import nrl_core as nrl
from nrl_core.base.card import Card
from nrl_core.base.options import RunOptions
from nrl_core.jobs import subscriptions
from nrl_core.jobs.hosting.disk_quota import VisitorStore
from nrl_core.jobs.hosting.limits import LimitError, Limits
from nrl_core.jobs.hosting.watchdog import Watchdog
from nrl_core.jobs.pool import WorkerPool
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.scheduler import Scheduler
from nrl_core.jobs.subscriptions import Presence
from nrl_core.method import Info, Method, Step
from nrl_core.runs.identity import data_name
from nrl_core.runs.request import Request
from nrl_core.storage.store import Store, cached
from tests.support.servers import wait_until

pytestmark = pytest.mark.xdist_group("scheduler")
LIMITS = Limits(trainings=2, sweep_runs=3)
ANA, BO, CY = (Store(name) for name in ("ana", "bo", "cy"))


def gated(folder, does):
    class Gated(Method):
        __module__ = "__main__"
        info = Info("Gated", "")
        name: str

        def seconds(self, graph):
            return 1e9 if does == "promises to be slow" else 0

        def steps(self, inputs, seed):
            Path(folder, f"{os.getpid()}-{secrets.token_hex(4)}.start").touch()
            vectors, hoard = np.eye(inputs.graph.nodes, 4, dtype=np.float32), []
            while not Path(folder, "open").exists():
                if does == "hoards" and len(hoard) < 60:
                    hoard.append(np.ones(10_000_000, dtype=np.uint8))
                if does != "spins":
                    time.sleep(0.02)
                    yield Step(0, vectors)
            yield Step(1, vectors)

    return Gated(name=Path(folder).name)


class Gate:
    """A training that leaves a mark each time it starts, and ends only once the gate is opened."""

    def __init__(self, root, does="waits", data=None):
        self.folder = folder = root / secrets.token_hex(4)
        folder.mkdir()
        self.request = Request(data or nrl.load("karate"), gated(str(folder), does), RunOptions(), ())

    @property
    def starts(self):
        return [int(path.name.partition("-")[0]) for path in self.folder.glob("*.start")]

    def open(self):
        (self.folder / "open").touch()
        return self


class Tabs(Presence):
    def __init__(self):
        self.now, self.closed = "first", set()
        super().__init__(lambda: self.now, lambda name: name not in self.closed, 1e9)

    def lapse(self):
        """The time allowed for coming back runs out."""
        self._absence_seconds = 0
        self.forget_the_absent()
        self._absence_seconds = 1e9


@pytest.fixture(scope="module")
def pool():
    with WorkerPool(1) as workers:
        yield workers


@pytest.fixture
def make_scheduler(pool, monkeypatch):
    monkeypatch.setattr(Pools, "close", lambda pools: None)
    monkeypatch.setattr("nrl_core.jobs.scheduler.TIDY_SECONDS", 0.02)
    schedulers = []

    def make(limits=LIMITS, workers=pool):
        schedulers.append(Scheduler(Pools(*[workers] * 4), limits, Tabs()))
        return schedulers[-1]

    yield make
    for scheduler in schedulers:
        scheduler.close()


@pytest.fixture
def scheduler(make_scheduler):
    return make_scheduler()


def done(job):
    return job.wait(120) and job.state == "done"


def test_one_run_serves_all_who_ask_and_stop_ends_only_ones_own_hold(scheduler, tmp_path):
    gate = Gate(tmp_path)
    first, other, third = (scheduler.run(store, gate.request) for store in (ANA, BO, CY))
    scheduler.presence.now = "second"
    second = scheduler.run(ANA, gate.request)
    wait_until(lambda: len(first.updates) > 2)
    first.stop()
    third.stop()
    gate.open()
    assert done(second) and done(other) and (first.state, third.state) == ("stopped", "stopped")
    assert len(gate.starts) == 1 and len(first.updates) > 2
    assert [store.has_run(gate.request) for store in (ANA, BO, CY)] == [True, True, False]


def test_the_last_stop_ends_the_work_and_the_queue_moves_up(scheduler, tmp_path):
    shared, following = Gate(tmp_path), Gate(tmp_path).open()
    holds = [scheduler.run(store, shared.request) for store in (ANA, BO)]
    wait_until(lambda: shared.starts)
    waiting = scheduler.run(CY, following.request)
    holds[0].stop()
    assert (holds[1].place, waiting.place) == (0, 1) and scheduler.job("ana", following.request.id) is None
    holds[1].stop()
    assert done(waiting) and not BO.has_run(shared.request)


def test_a_late_comer_gets_a_catalog_run_without_its_name_and_never_a_run_on_an_upload(scheduler, tmp_path):
    public = Gate(tmp_path).open()
    private = Gate(tmp_path, data=replace(nrl.load("karate"), card=Card("Mine"))).open()
    assert done(scheduler.run(ANA, public.request)) and done(scheduler.run(ANA, private.request))
    ANA.rename_run(public.request.id, "My secret idea")
    late = scheduler.run(BO, public.request)
    assert late.state == "done" and "name" not in BO.open_run(public.request.id).record.facts
    assert cached(private.request.id) is None and done(scheduler.run(BO, private.request))
    assert (len(public.starts), len(private.starts)) == (1, 2)


def test_sweeps_share_their_runs_too(scheduler, tmp_path):
    gates = [Gate(tmp_path) for _ in range(3)]
    batches = [scheduler.start_batch(store, "sweep", [gate.request for gate in gates]) for store in (ANA, BO, CY)]
    wait_until(lambda: all(batch.under_way for batch in batches))
    batches[0].stop()
    assert batches[0].wait(60)
    for gate in gates:
        gate.open()
    assert done(batches[1]) and done(batches[2]) and [len(gate.starts) for gate in gates] == [1, 1, 1]
    assert all(store.has_run(gate.request) == (store != ANA) for gate in gates for store in (ANA, BO, CY))


def test_a_job_outlasts_a_reload_and_ends_once_its_visitor_has_gone(scheduler, tmp_path):
    tabs, job = scheduler.presence, scheduler.run(ANA, Gate(tmp_path).request)
    tabs.closed.add("first")
    assert not job.wait(0.2)
    tabs.now = "reloaded on another page"
    tabs.tab("ana")
    tabs.lapse()
    assert not job.wait(0.2)
    tabs.closed.add(tabs.now)
    tabs.lapse()
    assert job.wait(60) and job.state == "stopped"


@pytest.mark.parametrize("then", ["stops", "trains something else"])
def test_a_closed_tabs_hold_is_not_in_its_visitors_way(scheduler, tmp_path, then):
    gate = Gate(tmp_path)
    old = scheduler.run(ANA, gate.request)
    scheduler.presence.closed.add("first")
    scheduler.presence.now = "second"
    if then == "stops":
        scheduler.job("ana", gate.request.id).stop()
    assert done(scheduler.run(BO if then == "stops" else ANA, Gate(tmp_path).open().request)) and old.state == "stopped"


@pytest.mark.parametrize("limits", [LIMITS, None], ids=["shared", "local"])
def test_only_the_local_users_sweep_and_training_go_on_with_no_tab_open(make_scheduler, tmp_path, limits):
    scheduler, swept, trained = make_scheduler(limits), Gate(tmp_path), Gate(tmp_path)
    batch, job = scheduler.start_batch(ANA, "sweep", [swept.request]), scheduler.run(ANA, trained.request)
    scheduler.presence.closed.add("first")
    scheduler.presence.lapse()
    assert job.wait(60 if limits else 0.3) == batch.wait(60 if limits else 0) == bool(limits)
    swept.open(), trained.open()
    assert done(batch) == ANA.has_run(swept.request) == (limits is None)
    assert done(job) == ANA.has_run(trained.request) == (limits is None)
    assert (scheduler.batch("ana", "sweep") is None) == bool(limits)


def test_the_local_users_next_training_does_not_wait_for_one_whose_tab_has_closed(make_scheduler, pool, tmp_path):
    scheduler, long = make_scheduler(None), Gate(tmp_path)
    left = scheduler.run(ANA, long.request)
    wait_until(lambda: long.starts)
    scheduler.presence.closed.add("first")
    scheduler.presence.now = "second"
    assert done(scheduler.run(ANA, Gate(tmp_path).open().request))
    assert scheduler.unattended() == [(long.request, left)] and len(pool._workers) == 2
    long.open()
    assert done(left) and ANA.has_run(long.request) and wait_until(lambda: len(pool._workers) == 1)


def test_too_many_trainings_too_long_a_one_and_too_large_a_sweep_get_sentences_unless_local(make_scheduler, tmp_path):
    requests = [Gate(tmp_path).request for _ in range(3)] + [Gate(tmp_path, "promises to be slow").request]
    scheduler = make_scheduler()
    errors = [scheduler.run(ANA, request).error for request in requests[:3]]
    assert errors[:2] == ["", ""] and "allows each visitor 2 at a time" in errors[2]
    assert not scheduler.run(ANA, requests[0]).error and not scheduler.run(BO, requests[2]).error
    assert "would take more than the 10 min" in scheduler.run(BO, requests[3]).error
    with pytest.raises(LimitError, match="4 runs to train, and this server allows 3"):
        scheduler.start_batch(ANA, "sweep", requests)
    local = make_scheduler(None)
    assert not any(local.run(ANA, each).error for each in requests) and local.start_batch(ANA, "sweep", requests)


def test_work_over_its_time_or_memory_is_ended_and_the_next_runs(make_scheduler, tmp_path):
    with WorkerPool(1, watchdog=Watchdog(minutes=100, memory_mb=400)) as workers:
        scheduler = make_scheduler(workers=workers)
        greedy = scheduler.run(ANA, Gate(tmp_path, "hoards").request)
        assert greedy.wait(120) and "more than the 400 MB of memory" in greedy.error
        assert done(scheduler.run(BO, Gate(tmp_path).open().request))
        workers._watchdog = Watchdog(minutes=0.01, memory_mb=400)
        slow = scheduler.run(ANA, (gate := Gate(tmp_path, "spins")).request)
        assert slow.wait(120) and "took more than the 0.6 s of computing" in slow.error
        wait_until(lambda: not psutil.pid_exists(gate.starts[0]))


def test_a_cold_workers_imports_are_not_charged_to_the_visitor(make_scheduler):
    """Torch and scikit-learn take several times this limit."""
    with WorkerPool(1, watchdog=Watchdog(minutes=10, memory_mb=100)) as workers:
        request = Request.checked(nrl.load("karate"), "gat", {"epochs": 10}, tasks=["classify"])
        batch = make_scheduler(workers=workers).start_batch(ANA, "sweep", [request])
        assert batch.wait(300) and not batch.failures and ANA.has_run(request)


def test_runs_that_are_saved_do_not_count_against_a_sweeps_limit(scheduler, tmp_path):
    requests = [Gate(tmp_path).open().request for _ in range(5)]
    assert done(scheduler.start_batch(ANA, "sweep", requests[:3]))
    assert done(scheduler.start_batch(ANA, "sweep", requests)) and all(map(ANA.has_run, requests))


def test_work_on_a_deleted_graph_stops_and_saves_nothing_while_the_rest_goes_on(make_scheduler, tmp_path):
    scheduler, doomed = make_scheduler(None), replace(nrl.load("karate"), card=Card("Doomed"))
    swept, trained, other = Gate(tmp_path, data=doomed), Gate(tmp_path, data=doomed), Gate(tmp_path)
    batch = scheduler.start_batch(ANA, "sweep", [swept.request, Gate(tmp_path, data=doomed).open().request])
    wait_until(lambda: swept.starts)
    ours, theirs = (scheduler.run(store, trained.request) for store in (ANA, BO))
    spared = scheduler.run(ANA, other.request)
    scheduler.stop_work_on("ana", data_name(doomed))
    for gate in (swept, trained, other):
        gate.open()
    assert done(theirs) and done(spared) and (batch.state, ours.state) == ("stopped", "stopped")
    assert not ANA.runs_of(data_name(doomed)) and scheduler.batch("ana", "sweep") is None


def test_a_full_allowance_shows_the_run_unsaved_until_something_is_deleted(scheduler, tmp_path):
    store, first, second = VisitorStore("full", 1), Gate(tmp_path).open(), Gate(tmp_path).open()
    assert done(scheduler.run(store, first.request))
    (store.run_folder(first.request.id) / "large.npy").write_bytes(bytes(1_000_000))
    assert done(job := scheduler.run(store, second.request)) and "keeps 1 MB for each visitor" in job.result.unsaved
    with pytest.raises(nrl.NrlError, match="keeps 1 MB"):
        store.save_data(nrl.load("friends"), uploaded=True)
    store.delete_run(first.request.id)
    assert done(scheduler.run(store, second.request)) and store.has_run(second.request)


def test_a_killed_worker_tells_everyone_who_waited_and_the_same_run_then_works(scheduler, tmp_path):
    gate = Gate(tmp_path)
    jobs = [scheduler.run(store, gate.request) for store in (ANA, BO)]
    psutil.Process(wait_until(lambda: gate.starts)[0]).kill()
    assert all(job.wait(60) and job.error.startswith("The worker ended early") for job in jobs)
    assert not ANA.has_run(gate.request) and done(scheduler.run(ANA, gate.open().request))


@pytest.mark.parametrize(("algorithm", "settings"), [("svd", {"dimensions": 128}), ("gcn", {"dimensions": 512})])
def test_a_worker_out_of_memory_says_so_and_is_replaced(scheduler, pool, algorithm, settings):
    """NumPy and torch each have their own way to say it. Only the worker's own address space is bounded."""
    assert done(scheduler.run(ANA, Request.checked(nrl.load("karate"), algorithm, tasks=())))
    request = Request.checked(nrl.load("communities", size=20_000, degree=2), algorithm, settings, tasks=())
    worker = psutil.Process(pool.submit(os.getpid).result())
    worker.rlimit(psutil.RLIMIT_AS, (worker.memory_info().vms + 25_000_000,) * 2)
    job = scheduler.run(ANA, request)
    assert job.wait(120) and job.error.startswith("The worker ran out of memory") and not ANA.has_run(request)
    assert pool.submit(os.getpid).result() != worker.pid
    assert done(scheduler.run(ANA, Request.checked(nrl.load("friends"), "svd", tasks=())))


def test_the_scheduler_lets_go_of_results_and_data_without_the_garbage_collector(scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(subscriptions, "LINGER_SECONDS", 0)
    gc.disable()
    try:
        gates = [Gate(tmp_path).open() for _ in range(3)]
        job, batch = scheduler.run(ANA, gates[0].request), scheduler.start_batch(ANA, "sweep", [gates[1].request])
        assert done(job) and done(batch) and done(scheduler.run(BO, gates[2].request))
        held = [weakref.ref(each) for each in (job, job.result.vectors, batch, *(g.request.data for g in gates[:2]))]
        scheduler.presence.closed.add("first")
        scheduler.presence.lapse()
        del job, batch, gates
        wait_until(lambda: not any(each() is not None for each in held), 20)
    finally:
        gc.enable()

"""Faults in one piece of work must not hold up, or hide from, the rest of the server."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

import nrl_core as nrl
from nrl_core.errors import InputError
from nrl_core.jobs import warming
from nrl_core.jobs.hosting.file_tasks import FileTasks
from nrl_core.jobs.hosting.limits import Limits
from nrl_core.jobs.pool import WarmUpTask, WorkerPool, Workers
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.scheduler import Scheduler
from nrl_core.jobs.subscriptions import Presence
from nrl_core.runs.request import Request
from nrl_core.storage.store import Store
from tests.support.servers import wait_until

pytestmark = pytest.mark.usefixtures("home")


class Stalled(Workers):
    """Takes work only once it is released, as a cluster does while it reconnects, and never finishes it."""

    capacity = 1

    def __init__(self):
        self.entered, self.released = threading.Event(), threading.Event()

    def submit(self, fn, /, *args):
        self.entered.set()
        self.released.wait(60)
        return Future()

    def kill(self, future, *, gently=False):
        pass


class Threads(ThreadPoolExecutor, Workers):
    def kill(self, future, *, gently=False):
        pass


def request():
    return Request.checked(nrl.load("karate"), "svd")


def test_a_poll_does_not_wait_for_work_that_is_slow_to_start():
    workers = Stalled()
    scheduler = Scheduler(Pools(*[workers] * 4))
    with ThreadPoolExecutor(2) as tabs:
        starting = tabs.submit(scheduler.run, Store("ana"), request())
        try:
            assert workers.entered.wait(60)
            assert tabs.submit(scheduler.pending, "bo").result(5) == []
        finally:
            workers.released.set()
    assert starting.result().state == "running"
    scheduler.close()


def test_abandoned_work_is_still_ended_after_a_round_of_tidying_has_failed(monkeypatch, caplog):
    monkeypatch.setattr("nrl_core.jobs.scheduler.TIDY_SECONDS", 0.01)
    workers, answers = Stalled(), [True]
    workers.released.set()
    presence = Presence(is_open=lambda name: answers[0])
    scheduler = Scheduler(Pools(*[workers] * 4), Limits(), presence)
    job = scheduler.run(Store("ana"), request())
    answers.clear()
    wait_until(lambda: "IndexError" in caplog.text, 5)
    answers.append(False)
    assert job.wait(5) and job.state == "stopped"
    scheduler.close()


def fail(*arguments):
    raise RuntimeError("no compiler")


def test_a_failed_rehearsal_is_logged_and_the_training_goes_on(monkeypatch, caplog):
    monkeypatch.setattr(warming, "rehearse", fail)
    with Threads(1) as workers:
        scheduler = Scheduler(Pools(*[workers] * 4))
        job = scheduler.run(Store(), request())
        assert job.wait(120) and job.state == "done" and "no compiler" in caplog.text
        scheduler.close()


def test_a_failed_compilation_is_logged(monkeypatch, caplog):
    monkeypatch.setattr(warming, "WARMED", {"layout": fail})
    with caplog.at_level(logging.WARNING):
        warming.Compiler(ThreadPoolExecutor(1)).start()
        wait_until(lambda: "no compiler" in caplog.text, 5)
    assert not warming.is_compiled()


def test_a_workers_failed_warm_up_is_logged(caplog):
    with WorkerPool(1, [WarmUpTask(lambda: int("no compiler"))]) as workers:
        assert workers.submit(abs, -1).result(120) == 1
    assert "no compiler" in caplog.text


def test_a_visitors_limits_end_with_the_reading_of_their_file():
    edges = [(node, node + 1) for node in range(20)]
    with Threads(1) as workers:
        with pytest.raises(InputError, match="over the limit of 10 nodes"):
            FileTasks(workers, Limits(nodes=10)).perform("ana", lambda: nrl.load(edges))
        assert workers.submit(nrl.load, edges).result().graph.nodes == 21

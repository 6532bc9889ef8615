"""Real worker processes: results, live updates, stopping and crashes."""

import os
import pickle
import secrets
import time
from functools import partial

import numpy as np
import psutil
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.base import cores
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import TrainingError
from nrl_core.jobs.pool import WorkerPool
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.scheduler import Scheduler
from nrl_core.jobs.subscriptions import Subscriptions, Tab
from nrl_core.jobs.work import QuestionWork
from nrl_core.runs import experiment, questions
from nrl_core.runs.replay import Update
from nrl_core.runs.request import Request
from nrl_core.storage.store import Store
from tests.support import graphs
from tests.support.servers import wait_until


@pytest.fixture(scope="module")
def pools():
    trainers, quick = WorkerPool(2), WorkerPool(1)
    yield trainers, quick
    trainers.shutdown()
    quick.shutdown()


def start(pool, part):
    question = questions.Question(secrets.token_hex(8), part, quick=True)
    return Subscriptions().join(Tab("", ""), QuestionWork(question, pool))


def test_a_job_gives_the_numbers_of_the_api_while_another_runs_and_is_then_found(pools):
    scheduler, store, data = Scheduler(Pools(*pools, *pools)), Store("jobs"), nrl.load("karate")
    request = Request.checked(data, "node2vec", {"q": 0.5}, RunOptions(seed=5))
    rival, job = scheduler.run(store, Request.checked(data, "node2vec")), scheduler.run(store, request)
    assert scheduler.run(store, request) is job
    assert job.wait(120) and rival.wait(120) and job.state == "done", job.error
    assert np.array_equal(job.result.vectors, nrl.embed(data, "node2vec", q=0.5, seed=5).vectors)
    assert job.result.scores == experiment.perform(request).scores
    assert sum(update.points is not None for update in job.updates) > 10
    assert scheduler.run(store, request).state == "done"


@pytest.mark.parametrize("reports", [True, False], ids=["between steps", "inside a long step"])
def test_stop_ends_the_work_and_frees_the_worker(pools, reports):
    def endless(report):
        report(Update(0.5, loss=os.getpid()))
        while True:
            time.sleep(0.01)
            if reports:
                report(Update(0.5))

    job = start(pools[1], endless)
    worker = wait_until(lambda: job.updates[1:])[0].loss
    job.stop()
    after = start(pools[1], lambda report: Record(facts={"worker": os.getpid()}))
    assert job.state == "stopped" and after.wait(60)
    assert after.result.facts["worker"] == worker if reports else wait_until(lambda: not psutil.pid_exists(worker))


def test_failures_become_sentences_and_the_next_job_works(pools):
    def refuse(report):
        raise TrainingError("The loss stopped being finite.")

    for part, sentence in ((refuse, "The loss stopped"), (lambda report: os._exit(9), "The worker ended early")):
        job = start(pools[1], part)
        assert job.wait(60) and job.state == "failed" and job.error.startswith(sentence)
    job = start(pools[1], lambda report: Record({"answer": 1}))
    assert job.wait(60) and job.result.scores == {"answer": 1}


def test_a_quick_question_does_not_queue_behind_trainings(pools):
    def busy(report):
        while True:
            time.sleep(0.02)
            report(Update(0))

    blockers = [start(pools[0], partial(busy)) for _ in range(3)]
    answer = Scheduler(Pools(*pools, *pools)).ask("jobs", questions.clusters(nrl.run("karate", "svd"), 4))
    assert answer.wait(120) and answer.result.facts["k"] == 4
    for blocker in blockers:
        assert blocker.state == "running"
        blocker.stop()


def test_a_worker_has_the_cores_that_other_work_leaves_free(pools):
    def watch(report):
        cores.on_machine, real = lambda: 8, cores.on_machine
        try:
            while True:
                time.sleep(0.02)
                report(Update(0.5, loss=cores.available()))
        finally:
            cores.on_machine = real

    first = start(pools[0], watch)
    wait_until(lambda: first.updates and first.updates[-1].loss == 8)
    second = start(pools[1], watch)
    wait_until(lambda: second.updates and first.updates[-1].loss == second.updates[-1].loss == 4)
    second.stop()
    wait_until(lambda: first.updates[-1].loss == 8)
    first.stop()


def test_a_request_can_be_sent_while_the_page_first_reads_its_cached_values():
    class Interruption:
        """Stands in for the page's thread, which gets its turn in the middle of pickling."""

        def __reduce__(self):
            _ = request.description, data.graph.degrees, data.graph.pairs, data.labels.primary
            return dict, ()

    data = graphs.communities([4, 4], 1, 0)
    request = Request(data, catalog.algorithm("svd"), RunOptions(), ())
    object.__setattr__(data.graph, "features", Interruption())
    data.__dict__["digest"] = "fixed"
    assert pickle.loads(pickle.dumps(request)).data.graph.edges == 12

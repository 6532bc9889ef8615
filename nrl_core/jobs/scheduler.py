"""Starts runs, questions and batches for the pages, within each visitor's limits, and ends what has been abandoned."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from nrl_core.base.record import Record
from nrl_core.datasets.catalog import entries
from nrl_core.errors import NrlError
from nrl_core.jobs import worker
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.execution import Execution, Outcome
from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.hosting.limits import LimitError, Limits
from nrl_core.jobs.hosting.watchdog import Watchdog
from nrl_core.jobs.job import Job
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.presence import Presence, Tab
from nrl_core.jobs.subscriptions import Subscriptions
from nrl_core.runs import experiment
from nrl_core.runs.questions import Question
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.storage import store

TIDY_SECONDS = 0.5
QUESTION_BYTES = 300_000_000
"""The memory to expect of a question that is not quick."""
ESTIMATE_ERROR = 3
"""A training is refused unstarted only if it is estimated at this many times the limit."""
ASKED = "question-"
Keep = Callable[[Record, float], Run]


class Scheduler:
    def __init__(self, pools: Pools, limits: Limits | None = None, presence: Presence | None = None) -> None:
        """`limits` are for a shared server; the local user has none."""
        self.pools, self.limits, self.presence = pools, limits, presence or Presence()
        # A sweep's runs are shared among sweeps alone: they show no live picture, and have a low priority.
        self._pages, self._sweeps = Subscriptions(self.presence.is_open), Subscriptions()
        self._batches: dict[tuple[str, str], Batch] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._keep_tidy, daemon=True).start()

    def run(self, saved: store.Store, request: Request) -> Job[Run]:
        """A refusal comes as a job that has failed."""
        tab, keep = self.presence.tab(saved.owner), partial(saved.save_if_possible, request)

        def start() -> Execution:
            parts, cluster = experiment.parts(request), self.pools.cluster
            parts[0] = partial(worker.after_warming_up, request.method, parts[0])
            # The picture forms here, where it can be watched, and further folds go to the cluster.
            here = [part for part in parts if not cluster or getattr(part, "func", None) is not experiment.fold_part]
            claim = _claim(tab, worker.memory(request))
            folds = partial(worker.submit_parts, cluster, request, claim, len(here)) if cluster else tuple
            return Execution(self.pools.trainers, claim, partial(self._finish, request, False), here, folds)

        try:
            if found := saved.find_run(request):
                return Job.finished(lambda: found)
            return self._finished_by_another(request, keep) or self._admitted(tab, request, start, keep)
        except NrlError as error:
            return Job.failed(str(error))

    def ask(self, owner: str, question: Question) -> Job[Record]:
        if found := store.cached(question.key):
            return Job.finished(lambda: found)
        tab = self.presence.tab(owner)
        workers, memory = (self.pools.quick, 0) if question.quick else (self.pools.trainers, QUESTION_BYTES)

        def finish(results: list[Record], seconds: float) -> Outcome:
            return store.keep_in_cache(question.key, *results), seconds

        start = partial(Execution, workers, _claim(tab, memory), finish, [question.work], keeps_frames=False)
        try:
            return self._pages.join(tab, ASKED + question.key, start, lambda record, _: record)
        except NrlError as error:
            return Job.failed(str(error))

    def job(self, owner: str, run_id: str) -> Job[Any] | None:
        """The owner's latest job for a run, at least for as long as it runs. The calling tab then waits for it too."""
        return self._pages.rejoin(self.presence.tab(owner), run_id)

    def start_batch(self, saved: store.Store, slot: str, requests: Iterable[Request]) -> Batch:
        """An owner has one batch in each slot, which outlives the page that started it. A new one stops the old."""
        requests = list(requests)
        if self.limits and len(requests) > self.limits.sweep_runs:
            allowed = f"this server allows {self.limits.sweep_runs:,}"
            raise LimitError(f"That is {len(requests):,} runs, and {allowed}; use fewer values or seeds.")
        self.presence.tab(saved.owner)
        with self._lock:
            if old := self.batch(saved.owner, slot):
                old.stop()
            start = partial(self._swept, saved, Tab(saved.owner, slot))
            batch = self._batches[saved.owner, slot] = Batch(self.pools.background, saved, requests, start)
            return batch

    def batch(self, owner: str, slot: str) -> Batch | None:
        return self._batches.get((owner, slot))

    def pending(self, owner: str) -> list[Job[Any] | Batch]:
        """The calling tab's jobs and its owner's batches, whether they run or wait."""
        tab = self.presence.tab(owner)
        batches = [batch for (whose, _), batch in self._batches.copy().items() if whose == owner]
        jobs = [hold.job for _, hold in self._pages.holds() if hold.tab is tab]
        return [*jobs, *(batch for batch in batches if batch.state == "running")]

    @property
    def waiting_tabs(self) -> int:
        return len({hold.tab for _, hold in self._pages.holds()})

    def close(self) -> None:
        self._closed.set()
        self._pages.tidy(lambda hold: False)
        for batch in list(self._batches.values()):
            batch.stop()
            batch.wait()
        self.pools.close()

    def _admitted(self, tab: Tab, request: Request, start: Callable[[], Execution], keep: Keep) -> Job[Run]:
        holds = [(key, hold) for key, hold in self._pages.holds() if hold.tab.owner == tab.owner]
        holds = [(key, hold) for key, hold in holds if not key.startswith(ASKED)]
        if request.id not in dict(holds):
            # Whoever has moved on to another training should not queue behind those of a tab that has closed.
            for _, hold in holds:
                if not self.presence.is_open(hold.tab):
                    hold.job.stop()
            running = {key for key, hold in holds if hold.job.state == "running"}
            if self.limits and len(running) >= self.limits.trainings:
                allowed = f"This server allows each visitor {self.limits.trainings} at a time"
                raise LimitError(f"You have too many trainings under way. {allowed}; stop one, or let it finish.")
            self._require_brief(request)
        return self._pages.join(tab, request.id, start, keep)

    def _swept(self, saved: store.Store, tab: Tab, request: Request) -> Job[Run]:
        def start() -> Execution:
            workers, claim = self.pools.background, _claim(tab, worker.memory(request))
            parts = partial(worker.submit_parts, workers, request, claim)
            return Execution(workers, claim, partial(self._finish, request, True), unwatched=parts)

        keep = partial(saved.save_run, request)
        if job := self._finished_by_another(request, keep):
            return job
        self._require_brief(request)
        return self._sweeps.join(tab, request.id, start, keep)

    def _require_brief(self, request: Request) -> None:
        if self.limits:
            seconds = request.method.seconds(request.data.graph) * len(experiment.parts(request))
            if seconds > ESTIMATE_ERROR * 60 * self.limits.minutes:
                raise Watchdog(self.limits.minutes, self.limits.memory_mb).too_long("would take")

    def _is_public(self, request: Request) -> bool:
        """Whether its result may be kept for other visitors: nothing in it is anyone's own."""
        is_catalog = any(entry.card == request.data.card for entry in entries().values())
        return bool(self.limits) and is_catalog and type(request) is Request

    def _finish(self, request: Request, is_timed: bool, results: list[Record], waited: float) -> Outcome:
        record, worked = worker.assemble(request, results)
        seconds = worked if is_timed else waited
        if self._is_public(request):
            store.keep_in_cache(request.id, Record.merge([record, Record(facts={"seconds": seconds})]))
        return record, seconds

    def _finished_by_another(self, request: Request, keep: Keep) -> Job[Run] | None:
        record = store.cached(request.id) if self._is_public(request) else None
        return Job.finished(partial(keep, record, record.facts["seconds"])) if record else None

    def _keep_tidy(self) -> None:
        while not self._closed.wait(TIDY_SECONDS):
            self.presence.forget_the_absent()
            self._pages.tidy(lambda hold: self.presence.is_attended(hold.tab, hold.since))
            self._sweeps.tidy(lambda hold: True)
            with self._lock:
                # The local user's sweeps go on with no tab open.
                for key in [key for key in self._batches if self.limits and not self.presence.tabs_of(key[0])]:
                    self._batches.pop(key).stop()


def _claim(tab: Tab, memory: int) -> Claim:
    return Claim(memory, frozenset({tab.owner}))

"""Starts runs, questions and batches for the pages, within each visitor's limits, and ends what has been abandoned."""

import logging
import threading
from collections.abc import Iterable
from typing import Any

from nrl_core.base.record import Record
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.hosting import admission
from nrl_core.jobs.hosting.limits import LimitError, Limits
from nrl_core.jobs.job import Job
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.subscriptions import Presence, SharedExecution, Subscriptions, Tab
from nrl_core.jobs.work import QuestionWork, RunWork
from nrl_core.runs.questions import Question
from nrl_core.runs.request import Request, is_about
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store

TIDY_SECONDS = 0.5


class Scheduler:
    def __init__(self, pools: Pools, limits: Limits | None = None, presence: Presence | None = None) -> None:
        """`limits` are for a shared server; the local user has none."""
        self.pools, self.limits, self.presence = pools, limits, presence or Presence()
        self._trainings, self._questions = Subscriptions(self.presence.is_open), Subscriptions(self.presence.is_open)
        # A sweep's runs are shared among sweeps alone: they show no live picture, and have a low priority.
        self._swept = Subscriptions()
        self._batches: dict[tuple[str, str], Batch] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._keep_tidy, daemon=True).start()

    def run(self, store: Store, request: Request) -> Job[Run]:
        """A refusal comes as a job that has failed."""
        tab = self.presence.tab(store.owner)
        if self.limits and not store.has_run(request) and request.id not in self.trainings(store.owner):
            # Whoever has moved on to another training should not queue behind those of a tab that has closed.
            for each in self._trainings.waiting():
                if each.tab.owner == store.owner and not self.presence.is_open(each.tab):
                    each.job.stop()
            try:
                admission.require_room(len(self.trainings(store.owner)), self.limits)
            except LimitError as error:
                return Job.failed(str(error))
        work = RunWork(request, store, self.pools.trainers, self.limits, is_watched=True, cluster=self.pools.cluster)
        return self._trainings.join(tab, work)

    def ask(self, owner: str, question: Question, tab: Tab | None = None) -> Job[Record]:
        """`tab` is for a caller outside that tab's own thread."""
        workers = self.pools.quick if question.quick else self.pools.trainers
        return self._questions.join(tab or self.presence.tab(owner), QuestionWork(question, workers))

    def job(self, owner: str, run_id: str) -> Job[Any] | None:
        """The owner's latest job for a run, at least for as long as it runs. The calling tab then waits for it too."""
        return self._trainings.rejoin(self.presence.tab(owner), run_id)

    def trainings(self, owner: str) -> dict[str, Job[Run]]:
        """By run id, what the owner has running or waiting, in any tab."""
        return {each.work.key: each.job for each in self._trainings.waiting() if each.tab.owner == owner}

    def has_room(self, owner: str) -> bool:
        """Whether the owner may start one more training."""
        waiting = [each for each in self._trainings.waiting() if each.tab.owner == owner]
        under_way = {each.work.key for each in waiting if self.presence.is_open(each.tab)}
        return not self.limits or len(under_way) < self.limits.trainings

    def unattended(self) -> list[tuple[Request, Job[Run]]]:
        """The local user's trainings that go on after their tabs have closed."""
        left = [shared for shared in self._trainings.under_way() if self._is_unattended(shared)]
        first = [each for shared in left for each in shared.waiting[:1]]
        return [(each.work.request, each.job) for each in first if isinstance(each.work, RunWork)]

    def start_batch(self, store: Store, slot: str, requests: Iterable[Request]) -> Batch:
        """An owner has one batch in each slot, which outlives the page that started it. A new one stops the old."""
        requests = list(requests)
        if self.limits:
            admission.require_small_sweep(sum(not store.has_run(each) for each in requests), self.limits)
        self.presence.tab(store.owner)
        with self._lock:
            if old := self.batch(store.owner, slot):
                old.stop()
            batch = Batch(self.pools.background, store, requests, self._swept, self.limits)
            self._batches[store.owner, slot] = batch
            return batch

    def batch(self, owner: str, slot: str) -> Batch | None:
        return self._batches.get((owner, slot))

    def pending(self, owner: str) -> list[Job[Any] | Batch]:
        """The calling tab's jobs and its owner's batches, whether they run or wait."""
        tab = self.presence.tab(owner)
        batches = [batch for (whose, _), batch in self._batches.copy().items() if whose == owner]
        jobs = [each.job for each in (*self._trainings.waiting(), *self._questions.waiting()) if each.tab is tab]
        return [*jobs, *(batch for batch in batches if batch.state == "running")]

    @property
    def waiting_tabs(self) -> int:
        return len({each.tab for each in (*self._trainings.waiting(), *self._questions.waiting())})

    def stop_work_on(self, owner: str, *subjects: str) -> None:
        """Before the owner's data or runs are deleted. Once this returns, no work about them saves anything more."""

        def is_doomed(key: str) -> bool:
            return any(is_about(key, subject) for subject in subjects)

        with self._lock:
            own = [key for key in self._batches if key[0] == owner]
            batches = [self._batches.pop(key) for key in own if any(map(is_doomed, self._batches[key].requests))]
        for batch in batches:
            batch.stop()
        for each in (*self._trainings.waiting(), *self._questions.waiting(), *self._swept.waiting()):
            if each.tab.owner == owner and is_doomed(each.work.key):
                each.job.stop()
        for batch in batches:
            batch.wait()

    def close(self) -> None:
        self._closed.set()
        for each in (*self._trainings.waiting(), *self._questions.waiting()):
            each.job.stop()
        for batch in list(self._batches.values()):
            batch.stop()
            batch.wait()
        self.pools.close()

    def _keep_tidy(self) -> None:
        steps = [self.presence.forget_the_absent, self._stop_abandoned]
        steps += [self._stop_abandoned_batches if self.limits else self._make_way_for_attended]
        steps += [each.forget_ended for each in (self._trainings, self._questions, self._swept)]
        while not self._closed.wait(TIDY_SECONDS):
            for step in steps:
                try:
                    step()
                except Exception:
                    logging.getLogger(__name__).exception("Could not tidy the jobs")

    def _stop_abandoned(self) -> None:
        """The local user's trainings, like her sweeps, go on with no tab open."""
        for each in (*self._questions.waiting(), *(self._trainings.waiting() if self.limits else ())):
            if not self.presence.is_attended(each.tab, each.since):
                each.job.stop()

    def _stop_abandoned_batches(self) -> None:
        with self._lock:
            for key in [key for key in self._batches if not self.presence.tabs_of(key[0])]:
                self._batches.pop(key).stop()

    def _is_unattended(self, shared: SharedExecution) -> bool:
        return not any(self.presence.is_open(each.tab) for each in shared.waiting)

    def _make_way_for_attended(self) -> None:
        """Further workers come once something waits behind an unattended training, and go when none is left."""
        for shared in self._trainings.under_way():
            shared.execution.claim.is_unattended = self._is_unattended(shared)
        waiting = (*self._trainings.waiting(), *self._questions.waiting())
        if not self.unattended():
            self.pools.trainers.set_doubled(False)
        elif any(each.job.place and self.presence.is_open(each.tab) for each in waiting):
            self.pools.trainers.set_doubled(True)

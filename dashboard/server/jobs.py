"""The page's side of the scheduler: asks questions, remembers the answers and knows what is still awaited."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from dashboard.server import news, visitor
from dashboard.server.streamlit_internals import is_open, this_tab
from nrl_core.base.record import Record
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.executors import connect
from nrl_core.jobs.job import Job
from nrl_core.jobs.pools import Pools
from nrl_core.jobs.scheduler import Scheduler
from nrl_core.jobs.subscriptions import Presence
from nrl_core.runs.questions import Question
from nrl_core.runs.run import Run

POLL_SECONDS, SLOWEST_POLL_SECONDS = 0.2, 1.5
POLLS_A_SECOND = 20
"""Over all tabs. The live frames of a whole class would take a core from the workers."""
PATIENCE_SECONDS = 0.25
"""A quick answer is waited for, which saves drawing the page twice."""


@cache
def scheduler() -> Scheduler:
    address, limits = os.environ.get("NRL_SCHEDULER"), visitor.limits() if visitor.is_shared() else None
    pools = Pools.start(connect(address) if address else None, limits)
    return Scheduler(pools, limits, Presence(this_tab, is_open, visitor.limits().absence_seconds))


def _poll_seconds() -> float:
    return min(max(POLL_SECONDS, scheduler().waiting_tabs / POLLS_A_SECOND), SLOWEST_POLL_SECONDS)


@dataclass
class Asker:
    """One page's questions. Each slot holds one at a time, and a new question there stops the old."""

    slots: dict[str, tuple[str, Job[Record]]] = field(default_factory=dict)
    awaited: list[Job[Any] | Batch] = field(default_factory=list)
    _next: list[Callable[[], None]] = field(default_factory=list)

    def job(self, slot: str, question: Question, patience: float = PATIENCE_SECONDS) -> Job[Record]:
        key, job = self.slots.get(slot, ("", None))
        if job is None or key != question.key or job.state == "stopped":
            self.drop(slot)
            job = scheduler().ask(visitor.store().owner, question)
            self.slots[slot] = (question.key, job)
            job.wait(patience if question.quick else 0)
        if job.state == "running":
            self.awaited.append(job)
        return job

    def answer(self, slot: str, question: Question) -> Record | None:
        return self.job(slot, question).result

    def ask_next(self, slot: str, training: Job[Run], about: Callable[[Run], Question]) -> None:
        """`follow` asks this as soon as the run is there, so that no worker idles while the page is woken."""
        tab = scheduler().presence.tab(visitor.store().owner)

        def ask() -> None:
            if training.result and slot not in self.slots:
                question = about(training.result)
                self.slots[slot] = (question.key, scheduler().ask(tab.owner, question, tab))

        self._next.append(ask)

    def follow(self, is_due: Callable[[], bool] | None = None, letters: Callable[[], list[bytes]] = list) -> None:
        """Draw the page again once anything awaited ends or `is_due` says so. Meanwhile the view gets `letters`."""
        awaited, next_questions, self._next = list(self.awaited), self._next, []

        def has_changed() -> bool:
            has_ended = any(job.wait(0) for job in awaited)
            for ask in next_questions:
                ask()
            return has_ended or (is_due is not None and is_due())

        if awaited:
            alarm = news.Alarm()
            for job in awaited:
                if isinstance(job, Job):
                    job.when_ended(alarm.ring)
            news.follow(news.Watch(has_changed, letters, _poll_seconds(), alarm))
        elif is_due:
            news.follow(news.Watch(has_changed, list, SLOWEST_POLL_SECONDS))

    def drop(self, slot: str) -> None:
        if slot in self.slots:
            self.slots.pop(slot)[1].stop()

    def forget_failures(self) -> None:
        """So that what failed with its worker is asked again."""
        self.slots = {slot: (key, job) for slot, (key, job) in self.slots.items() if not job.error}

    def is_running(self, slot: str) -> bool:
        return slot in self.slots and self.slots[slot][1].state == "running"

    def status(self, slot: str, waiting: str) -> str:
        """What to say in place of a missing answer."""
        return self.slots[slot][1].error or waiting

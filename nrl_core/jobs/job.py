"""One page's hold on a piece of work. Other pages may hold the same work, and each stops only its own hold."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, Literal, Self, TypeVar

from nrl_core.base.record import Record
from nrl_core.jobs.execution import Execution, Outcome
from nrl_core.jobs.worker import explain
from nrl_core.runs.replay import Update

Result = TypeVar("Result")
State = Literal["running", "done", "failed", "stopped"]


class Job(Generic[Result]):
    def __init__(self, on_stop: Callable[[], object] = tuple) -> None:
        self.state: State = "running"
        self.result: Result | None = None
        self.error = ""
        self._on_stop = on_stop
        self._execution: Execution | None = None
        self._last_updates: list[Update] = []
        self._ended: Future[bool] = Future()
        self._lock = threading.RLock()
        self._first_seen: tuple[float, float] | None = None

    @classmethod
    def finished(cls, make: Callable[[], Result]) -> Self:
        """A job that needs no worker. If `make` raises, it has failed."""
        job = cls()
        job._settle(make)
        return job

    @classmethod
    def failed(cls, sentence: str) -> Self:
        job = cls()
        job.error = sentence
        job._end("failed")
        return job

    @classmethod
    def following(
        cls, execution: Execution, keep: Callable[[Record, float], Result], on_stop: Callable[[], object]
    ) -> Self:
        """`keep` makes this job's result from the work's record and seconds."""
        job = cls(on_stop)
        job._execution = execution

        def take(outcome: Future[Outcome]) -> None:
            if outcome.cancelled():
                job._end("stopped")
            else:
                job._settle(lambda: keep(*outcome.result()))

        execution.outcome.add_done_callback(take)
        return job

    def wait(self, seconds: float | None = None) -> bool:
        try:
            return self._ended.result(seconds)
        except TimeoutError:
            return False

    def when_ended(self, tell: Callable[[], object]) -> None:
        self._ended.add_done_callback(lambda _: tell())

    def stop(self) -> None:
        on_stop = self._on_stop
        if self._end("stopped"):
            on_stop()

    @property
    def updates(self) -> list[Update]:
        """All that the first part has reported so far."""
        return execution.updates if (execution := self._execution) else self._last_updates

    @property
    def has_started(self) -> bool:
        return execution.has_started if (execution := self._execution) else True

    @property
    def place(self) -> int:
        """In the queue, from 1; 0 once a worker has taken it up."""
        return execution.place if (execution := self._execution) else 0

    @property
    def progress(self) -> float:
        return execution.progress if (execution := self._execution) else 1.0

    @property
    def seconds_left(self) -> float | None:
        """At the pace since the work was first seen moving, which leaves out queueing and imports."""
        progress, now = self.progress, time.monotonic()
        if self._first_seen is None:
            self._first_seen = (now, progress) if progress > 0 else None
            return None
        since, then = self._first_seen
        return (now - since) * (1 - progress) / (progress - then) if progress > then else None

    def _settle(self, make: Callable[[], Result]) -> None:
        with self._lock:
            if self.state == "running":
                try:
                    self.result = make()
                except Exception as error:
                    self.error = explain(error)
                self._end("failed" if self.error else "done")

    def _end(self, state: State) -> bool:
        with self._lock:
            if self.state != "running":
                return False
            self._last_updates = self.updates
            self.state, self._execution, self._on_stop = state, None, tuple
        self._ended.set_result(True)
        return True

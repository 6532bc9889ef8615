"""One tab's view of a piece of work. Other tabs may follow the same work, and each stops only its own job."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Generic, Literal, Self, TypeVar

from nrl_core.base.progress import Pace
from nrl_core.base.record import Record
from nrl_core.jobs.execution import Execution
from nrl_core.jobs.work import Work
from nrl_core.jobs.worker import explain
from nrl_core.runs.replay import Update

Result = TypeVar("Result")
State = Literal["running", "done", "failed", "stopped"]


class Job(Generic[Result]):
    def __init__(self, execution: Execution | None = None) -> None:
        self.state: State = "running"
        self.result: Result | None = None
        self.error = ""
        self._execution = execution
        self._last_updates: list[Update] = []
        self._ended = threading.Event()
        self._listeners: list[Callable[[], object]] = []
        self._lock = threading.RLock()
        self._pace = Pace()

    @classmethod
    def finished(cls, result: Result) -> Self:
        job = cls()
        job.result = result
        job._end("done")
        return job

    @classmethod
    def failed(cls, sentence: str) -> Self:
        job = cls()
        job.error = sentence
        job._end("failed")
        return job

    def follow(self, work: Work[Result]) -> None:
        """End with the execution, and keep its record in the way that `work` says."""
        if execution := self._execution:
            execution.outcome.add_done_callback(partial(self._take, work))

    def wait(self, seconds: float | None = None) -> bool:
        return self._ended.wait(seconds)

    def when_ended(self, listener: Callable[[], object]) -> None:
        with self._lock:
            if self.state == "running":
                return self._listeners.append(listener)
        listener()

    def stop(self) -> None:
        """Once this returns, the job saves nothing more."""
        self._end("stopped")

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
        return self._pace.seconds_left(self.progress, time.monotonic())

    def _take(self, work: Work[Result], outcome: Future[Record]) -> None:
        if outcome.cancelled():
            return self.stop()
        with self._lock:
            if self.state != "running":
                return
            try:
                self.result = work.keep(outcome.result())
            except Exception as error:
                self.error = explain(error)
        self._end("failed" if self.error else "done")

    def _end(self, state: State) -> None:
        with self._lock:
            if self.state != "running":
                return
            self._last_updates = self.updates
            # A Stop that arrives just after the result was kept comes too late.
            self.state = "done" if self.result is not None else state
            self._execution, listeners, self._listeners = None, self._listeners, []
        self._ended.set()
        for listener in listeners:
            listener()

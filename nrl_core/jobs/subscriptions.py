"""Who is waiting for which work. The same request joins what is under way, and work ends when nobody wants it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from nrl_core.base.record import Record
from nrl_core.jobs.execution import Execution
from nrl_core.jobs.job import Job
from nrl_core.jobs.presence import Tab

LINGER_SECONDS = 5
"""How long a job that has ended can still be found, by a page that has not yet seen its run in the store."""

Result = TypeVar("Result")


@dataclass(eq=False)
class Hold:
    tab: Tab
    job: Job[Any]
    keep: Callable[[Record, float], Any]
    since: float = field(default_factory=time.monotonic)


@dataclass(eq=False)
class SharedWork:
    execution: Execution
    holds: list[Hold] = field(default_factory=list)
    last_wanted: float = field(default_factory=time.monotonic)

    @property
    def waiting(self) -> list[Hold]:
        return [hold for hold in self.holds if hold.job.state == "running"]


class Subscriptions:
    def __init__(self, is_open: Callable[[Tab], bool] = lambda tab: True) -> None:
        self._is_open = is_open
        self._entries: dict[str, SharedWork] = {}
        self._lock = threading.RLock()

    def join(
        self, tab: Tab, key: str, start: Callable[[], Execution], keep: Callable[[Record, float], Result]
    ) -> Job[Result]:
        """The tab's job for this key. `start` is called only if the work is not under way."""
        with self._lock:
            if (entry := self._entries.get(key)) is None or not entry.waiting:
                entry = self._entries[key] = SharedWork(start())
            if held := next((hold for hold in entry.waiting if hold.tab is tab), None):
                return held.job
            job = Job.following(entry.execution, keep, partial(self._left, entry, tab.owner))
            entry.holds = [*entry.waiting, Hold(tab, job, keep)]
            self._review(entry)
            return job

    def rejoin(self, tab: Tab, key: str) -> Job[Any] | None:
        """The tab's job for work that its owner has asked for, in any tab."""
        with self._lock:
            entry = self._entries.get(key)
            for hold in reversed(entry.holds if entry else []):
                if entry and hold.tab.owner == tab.owner:
                    is_live = hold.job.state == "running"
                    return self.join(tab, key, lambda: entry.execution, hold.keep) if is_live else hold.job
        return None

    def holds(self) -> list[tuple[str, Hold]]:
        with self._lock:
            return [(key, hold) for key, entry in self._entries.items() for hold in entry.waiting]

    def tidy(self, is_wanted: Callable[[Hold], bool]) -> None:
        """Stop unwanted jobs, and forget work that has ended."""
        now = time.monotonic()
        with self._lock:
            for key, entry in list(self._entries.items()):
                for hold in entry.waiting:
                    entry.last_wanted = now
                    if not is_wanted(hold):
                        hold.job.stop()
                if now - entry.last_wanted > LINGER_SECONDS:
                    del self._entries[key]

    def _left(self, entry: SharedWork, owner: str) -> None:
        with self._lock:
            # After a reload, the tab that has gone still has its hold, and Stop must not wait for that to lapse.
            for hold in entry.waiting:
                if hold.tab.owner == owner and not self._is_open(hold.tab):
                    hold.job.stop()
            self._review(entry)

    def _review(self, entry: SharedWork) -> None:
        if owners := frozenset(hold.tab.owner for hold in entry.waiting):
            entry.execution.claim.owners = owners
        else:
            entry.execution.stop()

"""Which tabs are open, and which work each waits for. Equal requests share one execution until nobody wants it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from nrl_core.jobs.execution import Execution
from nrl_core.jobs.job import Job
from nrl_core.jobs.work import Work
from nrl_core.jobs.worker import explain

LINGER_SECONDS = 5
"""How long a job that has ended can still be found, by a page that has not yet seen its run in the store."""

Result = TypeVar("Result")


@dataclass(eq=False)
class Tab:
    owner: str
    name: str
    opened: float = field(default_factory=time.monotonic)
    seen: float = field(default_factory=time.monotonic)


class Presence:
    def __init__(
        self,
        current: Callable[[], str] = str,
        is_open: Callable[[str], bool] = lambda name: True,
        absence_seconds: float = 0,
    ) -> None:
        """`current` names the tab that the calling thread serves. By default each owner has one, always open."""
        self._current, self._is_open, self._absence_seconds = current, is_open, absence_seconds
        self.when_gone: Callable[[str], object] = lambda name: None
        """Is told the name of each tab that has stayed away too long."""
        self._tabs: dict[tuple[str, str], Tab] = {}
        self._lock = threading.Lock()

    def tab(self, owner: str) -> Tab:
        name = self._current()
        with self._lock:
            return self._tabs.setdefault((owner, name), Tab(owner, name))

    def is_open(self, tab: Tab) -> bool:
        return self._is_open(tab.name)

    def tabs_of(self, owner: str) -> list[Tab]:
        """Those that are open or were a moment ago, oldest first."""
        with self._lock:
            return [tab for tab in self._tabs.values() if tab.owner == owner]

    def is_attended(self, tab: Tab, since: float) -> bool:
        """A reload looks like a new tab, so any that the visitor has opened since stands in for this one."""
        return any(each is tab or each.opened > since for each in self.tabs_of(tab.owner))

    def forget_the_absent(self) -> None:
        now = time.monotonic()
        with self._lock:
            tabs = list(self._tabs.values())
        for tab in tabs:
            if self.is_open(tab):
                tab.seen = now
            elif now - tab.seen > self._absence_seconds:
                with self._lock:
                    self._tabs.pop((tab.owner, tab.name), None)
                self.when_gone(tab.name)


@dataclass(eq=False)
class Subscription:
    tab: Tab
    work: Work[Any]
    job: Job[Any]
    since: float = field(default_factory=time.monotonic)


@dataclass(eq=False)
class SharedExecution:
    execution: Execution
    subscriptions: list[Subscription] = field(default_factory=list)
    last_wanted: float = field(default_factory=time.monotonic)

    @property
    def waiting(self) -> list[Subscription]:
        return [each for each in self.subscriptions if each.job.state == "running"]


class Subscriptions:
    """Every tab's poll takes the lock, so nothing starts, stops or saves while it is held."""

    def __init__(self, is_open: Callable[[Tab], bool] = lambda tab: True) -> None:
        self._is_open = is_open
        self._by_key: dict[str, SharedExecution] = {}
        self._lock = threading.Lock()

    def join(self, tab: Tab, work: Work[Result]) -> Job[Result]:
        """The tab's job for this work, which starts unless it is done or under way. Any trouble fails the job."""
        try:
            found = work.find()
            return self._subscribe(tab, work) if found is None else Job.finished(found)
        except Exception as error:
            return Job.failed(explain(error))

    def rejoin(self, tab: Tab, key: str) -> Job[Any] | None:
        """The tab's job for work that its owner has asked for, in any tab."""
        with self._lock:
            shared = self._by_key.get(key)
            own = [each for each in shared.subscriptions if each.tab.owner == tab.owner] if shared else []
        if live := [each for each in own if each.job.state == "running"]:
            return self.join(tab, live[-1].work)
        return own[-1].job if own else None

    def under_way(self) -> list[SharedExecution]:
        with self._lock:
            return [shared for shared in self._by_key.values() if shared.waiting]

    def waiting(self) -> list[Subscription]:
        return [each for shared in self.under_way() for each in shared.waiting]

    def forget_ended(self) -> None:
        now = time.monotonic()
        with self._lock:
            for key, shared in list(self._by_key.items()):
                if shared.waiting:
                    shared.last_wanted = now
                elif now - shared.last_wanted > LINGER_SECONDS:
                    del self._by_key[key]

    def _subscribe(self, tab: Tab, work: Work[Result]) -> Job[Result]:
        key, fresh = work.key, SharedExecution(Execution(work))
        with self._lock:
            shared = self._by_key.get(key)
            if shared is None or not shared.waiting:
                shared = self._by_key[key] = fresh
            if own := next((each for each in shared.waiting if each.tab is tab), None):
                return own.job
            subscription = Subscription(tab, work, Job(shared.execution))
            shared.subscriptions = [*shared.waiting, subscription]
            shared.execution.claim.owners = frozenset(each.tab.owner for each in shared.subscriptions)
        subscription.job.when_ended(partial(self._left, shared, subscription))
        subscription.job.follow(work)
        if shared is fresh:
            shared.execution.start()
        return subscription.job

    def _left(self, shared: SharedExecution, left: Subscription) -> None:
        if left.job.state != "stopped":
            return
        # After a reload, the tab that has gone is still subscribed, and Stop must not wait for that to lapse.
        for each in shared.waiting:
            if each.tab.owner == left.tab.owner and not self._is_open(each.tab):
                each.job.stop()
        with self._lock:
            if owners := frozenset(each.tab.owner for each in shared.waiting):
                shared.execution.claim.owners = owners
        if not owners:
            shared.execution.stop()

"""Which tabs each visitor has open, and so whether anyone is still waiting for a job."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field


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
            for key, tab in list(self._tabs.items()):
                if self.is_open(tab):
                    tab.seen = now
                elif now - tab.seen > self._absence_seconds:
                    del self._tabs[key]
                    self.when_gone(tab.name)

"""The queue for a pool's workers. Visitors take turns, one job each, however many jobs each has asked for."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from nrl_core.base import memory

_tick = itertools.count(1).__next__


@dataclass(eq=False)
class Claim:
    """A job's claim on the workers, which all its parts share."""

    memory: int = 0
    """About how many bytes each part needs."""
    owners: frozenset[str] = frozenset({""})
    warm_up: Callable[[], object] = tuple
    """Imports and compilation, which a watchdog lets a worker do before it starts to measure."""
    is_unattended: bool = False
    """The local user has closed its tab. It goes last, and counts apart from the work that she is waiting for."""
    began: float | None = None
    processor_seconds: float = 0
    arrived: int = field(default_factory=_tick)


@dataclass(frozen=True, eq=False)
class Task:
    work: Callable[[], Any]
    claim: Claim = field(default_factory=Claim)
    future: Future[Any] = field(default_factory=Future)


class FairQueue:
    def __init__(self, workers_each: int) -> None:
        """`workers_each` is how many workers one visitor may hold."""
        self._workers_each = workers_each
        self._waiting: list[Task] = []
        self._running: list[Task] = []
        self._served: dict[str, int] = {}
        self._changed = threading.Condition()

    def put(self, task: Task) -> None:
        with self._changed:
            self._waiting.append(task)
            self._changed.notify_all()

    def take(self, seconds: float) -> Task | None:
        """The task whose turn it is, if one can start within this time. `release` must follow."""
        with self._changed:
            if task := self._changed.wait_for(self._next, seconds):
                self._waiting.remove(task)
                self._running.append(task)
                task.claim.began = task.claim.began or time.monotonic()
                self._send_to_back(task.claim)
            return task

    def release(self, task: Task) -> None:
        with self._changed:
            self._running.remove(task)
            self._send_to_back(task.claim)
            self._changed.notify_all()

    def place(self, claim: Claim) -> int:
        """From 1 for the next job to start; 0 for one that is not waiting."""
        with self._changed:
            line = [each for each in self._in_order() if not each.began]
        return line.index(claim) + 1 if claim in line else 0

    def _send_to_back(self, claim: Claim) -> None:
        self._served |= dict.fromkeys(claim.owners, _tick())
        present = {owner for task in self._waiting for owner in task.claim.owners}
        self._served = {owner: when for owner, when in self._served.items() if owner in present}

    def _in_order(self) -> dict[Claim, Task]:
        """Each job's next part. Jobs that have begun come first, then everyone's first job, then their second."""
        self._waiting = [task for task in self._waiting if not task.future.cancelled()]
        ahead: Counter[str] = Counter()
        found = {}
        for task in self._waiting:
            if (claim := task.claim) not in found:
                turn = min((ahead[owner], max(claim.arrived, self._served.get(owner, 0))) for owner in claim.owners)
                found[claim] = (claim.is_unattended, not claim.began, turn), task
                ahead.update(claim.owners)
        return {claim: task for claim, (_, task) in sorted(found.items(), key=lambda each: each[1][0])}

    def _next(self) -> Task | None:
        task = next((task for claim, task in self._in_order().items() if self._is_within_share(claim)), None)
        # Nothing overtakes a task that waits for memory, or small ones could keep it waiting for ever.
        return task if task and self._fits(task.claim) else None

    def _is_within_share(self, claim: Claim) -> bool:
        """The owners of a shared job each hold a fraction of its workers."""
        alike = [task.claim for task in self._running if task.claim.is_unattended == claim.is_unattended]
        claims = [each.owners for each in (claim, *alike)]
        held = (sum(1 / len(owners) for owners in claims if owner in owners) for owner in claim.owners)
        return min(held) <= self._workers_each + 1e-9

    def _fits(self, claim: Claim) -> bool:
        """Running tasks may not have taken their memory yet. One that is alone always gets its chance."""
        if not self._running or not claim.memory:
            return True
        return claim.memory + sum(task.claim.memory for task in self._running) <= memory.available()

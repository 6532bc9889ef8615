"""One piece of work in progress, however many pages wait for it: its parts, its live updates and its outcome."""

import threading
import time
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nrl_core.base.record import Record
from nrl_core.jobs.channel import Channel
from nrl_core.jobs.pool import Workers
from nrl_core.jobs.work import Work, WorkPart
from nrl_core.runs.replay import Update, ignore
from nrl_core.storage import scratch


@dataclass
class SentPart:
    workers: Workers
    future: Future[Record]
    channel: Channel | None
    updates: list[Update] = field(default_factory=list)

    @property
    def progress(self) -> float:
        if self.future.done():
            return 1.0
        return self.updates[-1].progress if self.updates else 0.0


class Execution:
    def __init__(self, work: Work[Any]) -> None:
        self.claim = work.claim()
        self.outcome: Future[Record] = Future()
        self._work: Work[Any] | None = work
        """None once the work has ended or is being assembled."""
        self._keeps_frames = work.keeps_frames
        self._parts: list[SentPart] = []
        self._updates: list[Update] = []
        self._scratch: TemporaryDirectory[str] | None = None
        self._lock = threading.RLock()
        self._made = time.monotonic()

    def start(self) -> None:
        """Sends the parts off, which can take seconds on a cluster. Any trouble arrives through `outcome`."""
        try:
            parts = work.parts() if (work := self._work) else []
            if any(part.is_watched for part in parts):
                self._scratch = scratch.folder()
            for part in parts:
                self._send(part)
        except Exception as error:
            self._fail(error)
        for sent in list(self._parts):
            sent.future.add_done_callback(self._part_ended)
        if self.outcome.cancelled():
            self._end()

    @property
    def updates(self) -> list[Update]:
        """All that the first part has reported so far."""
        self._read()
        return list(self._updates)

    @property
    def has_started(self) -> bool:
        self._read()
        return bool(self._updates) or any(part.updates for part in self._parts)

    @property
    def place(self) -> int:
        parts = self._parts
        return parts[0].workers.place(self.claim) if parts and not self.claim.began else 0

    @property
    def progress(self) -> float:
        self._read()
        parts = list(self._parts)
        if not parts:
            return 0.0 if self._work else 1.0
        return sum(part.progress for part in parts) / len(parts)

    def stop(self) -> None:
        self.outcome.cancel()
        self._end()

    def _send(self, part: WorkPart) -> None:
        channel = None
        if part.is_watched and self._scratch:
            channel = Channel(Path(self._scratch.name), str(len(self._parts)))
        future = part.submit(self.claim, replace(channel) if channel else ignore)
        with self._lock:
            self._parts.append(SentPart(part.workers, future, channel, [] if self._parts else self._updates))

    def _read(self) -> None:
        with self._lock:
            for part in self._parts:
                for update in part.channel.read_new() if part.channel else ():
                    if not self._keeps_frames and update.points is not None:
                        part.updates[:] = [each for each in part.updates if each.points is None]
                    part.updates.append(update)

    def _part_ended(self, future: Future[Record]) -> None:
        with self._lock:
            futures = [part.future for part in self._parts]
            has_failed = future.cancelled() or future.exception() is not None
            if self._work and (has_failed or all(each.done() for each in futures)):
                arguments = self._work, [future] if has_failed else futures
                self._work = None
                # Saving a copy for each of thirty visitors must not hold up the thread that feeds a worker.
                threading.Thread(target=self._conclude, args=arguments, daemon=True).start()

    def _conclude(self, work: Work[Any], futures: list[Future[Record]]) -> None:
        try:
            wall_seconds = time.monotonic() - (self.claim.began or self._made)
            record = work.assemble([each.result() for each in futures], wall_seconds)
        except Exception as error:
            return self._fail(error)
        self._end()
        with suppress(InvalidStateError):
            self.outcome.set_result(record)

    def _fail(self, error: Exception) -> None:
        self._end()
        with suppress(InvalidStateError):
            self.outcome.set_exception(error)

    def _end(self) -> None:
        with self._lock:
            self._read()
            parts, self._parts, self._work = self._parts, [], None
            if self._scratch:
                self._scratch.cleanup()
        # Those that wait go first, or a freed worker would take one up.
        for part in [each for each in parts if not each.future.cancel() and not each.future.done()]:
            part.workers.kill(part.future, gently=part.channel is not None)

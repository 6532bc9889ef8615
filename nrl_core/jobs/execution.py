"""One piece of work in progress, however many pages wait for it: its parts, its live updates and its outcome."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from nrl_core.base.record import Record
from nrl_core.jobs.channel import Channel
from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.pool import Workers
from nrl_core.runs.experiment import Part, one_blas_thread
from nrl_core.runs.replay import Update
from nrl_core.storage import scratch

Outcome = tuple[Record, float]
"""The result, and the seconds that it took."""
Finish = Callable[[list[Record], float], Outcome]


def _perform(part: Part, channel: Channel) -> Record:
    channel(Update(0))
    with one_blas_thread():
        return part(channel)


class Execution:
    def __init__(
        self,
        workers: Workers,
        claim: Claim,
        finish: Finish,
        watched: Sequence[Part] = (),
        unwatched: Callable[[], Sequence[Future[Record]]] = tuple,
        *,
        keeps_frames: bool = True,
    ) -> None:
        """Run the parts side by side, then give their results and the seconds taken to `finish`.

        `unwatched` sends off further parts, which give no updates. Without `keeps_frames`, only the newest is kept.
        """
        self.claim = claim
        self.outcome: Future[Outcome] = Future()
        self._workers, self._keeps_frames = workers, keeps_frames
        self._finish: Finish | None = finish
        self._lock = threading.RLock()
        self._made = time.monotonic()
        self._scratch: TemporaryDirectory[str] | None = scratch.folder() if watched else None
        folder = Path(self._scratch.name if self._scratch else "")
        self._channels = [Channel(folder, str(index)) for index in range(len(watched))]
        self._futures = [
            workers.submit_for(claim, _perform, part, replace(channel))
            for part, channel in zip(watched, self._channels, strict=True)
        ]
        self._futures += unwatched()
        self._updates: list[list[Update]] = [[] for _ in self._futures]
        for future in list(self._futures):
            future.add_done_callback(self._part_ended)

    @property
    def updates(self) -> list[Update]:
        """All that the first part has reported so far."""
        self._read()
        return list(self._updates[0])

    @property
    def has_started(self) -> bool:
        self._read()
        return any(self._updates)

    @property
    def place(self) -> int:
        return 0 if self.claim.began else self._workers.place(self.claim)

    @property
    def progress(self) -> float:
        self._read()
        shares = [
            1.0 if future.done() else updates[-1].progress if updates else 0.0
            for future, updates in zip(self._futures, self._updates, strict=False)
        ]
        return sum(shares) / len(shares) if shares else 1.0

    def stop(self) -> None:
        self.outcome.cancel()
        self._end()

    def _read(self) -> None:
        with self._lock:
            for channel, updates in zip(self._channels, self._updates, strict=False):
                for update in channel.read_new():
                    if not self._keeps_frames and update.points is not None:
                        updates[:] = [each for each in updates if each.points is None]
                    updates.append(update)

    def _part_ended(self, future: Future[Record]) -> None:
        with self._lock:
            has_failed = future.cancelled() or future.exception() is not None
            if self._finish and (has_failed or all(each.done() for each in self._futures)):
                arguments = self._finish, [future] if has_failed else self._futures
                self._finish = None
                # Saving a copy for each of thirty visitors must not hold up the thread that feeds a worker.
                threading.Thread(target=self._conclude, args=arguments, daemon=True).start()

    def _conclude(self, finish: Finish, futures: list[Future[Record]]) -> None:
        with suppress(InvalidStateError):
            try:
                outcome = finish([each.result() for each in futures], time.monotonic() - self._began)
            except Exception as error:
                self._end()
                self.outcome.set_exception(error)
            else:
                self._end()
                self.outcome.set_result(outcome)

    @property
    def _began(self) -> float:
        return self.claim.began or self._made

    def _end(self) -> None:
        with self._lock:
            self._read()
            futures, self._futures, self._channels, self._finish = self._futures, [], [], None
            if self._scratch:
                self._scratch.cleanup()
        # Those that wait go first, or a freed worker would take one up.
        for future in [each for each in futures if not each.cancel() and not each.done()]:
            self._workers.kill(future, gently=self._scratch is not None)

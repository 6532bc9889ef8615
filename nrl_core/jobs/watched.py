"""A job that follows a training in another process. Stopping it stops only the watching."""

import numpy as np

from nrl_core.errors import StoreError
from nrl_core.jobs.job import Job
from nrl_core.runs.replay import Update
from nrl_core.runs.run import Run
from nrl_core.storage.live import LiveTraining
from nrl_core.storage.store import Store

MOST_FRAMES = 30


class WatchedJob(Job[Run]):
    def __init__(self, training: LiveTraining, store: Store) -> None:
        super().__init__()
        self._training, self._store = training, store
        self.name, self._epoch = str(training.facts().get("name", "")), 0
        self._frames: list[np.ndarray] = []

    def wait(self, seconds: float | None = None) -> bool:
        """Looks once, and never blocks."""
        if self.state == "running" and not self._training.is_running:
            try:
                self.result = self._store.open_run(self._training.facts().get("run") or "none")
            except StoreError:
                self.error = "The training in Python ended without leaving a run."
            self._end("failed" if self.error else "done")
        elif self.state == "running" and (frame := self._training.frame()) and frame["epoch"] > self._epoch:
            self._epoch, self._frames = int(frame["epoch"]), [*self._frames[-MOST_FRAMES:], frame["points"]]
            losses = [Update(epoch / self._epoch, loss) for epoch, loss in frame["losses"].tolist()]
            self._last_updates = [*losses, *(Update(1, None, points) for points in self._frames)]
        return self.state != "running"

    @property
    def status(self) -> str:
        return f"{self.name}, epoch {self._epoch:,}" if self._epoch else f"Waiting for {self.name}…"

"""Many runs on an executor. Each is saved as it ends, so starting the same batch again is how it resumes."""

import queue
import threading
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Literal

from nrl_core.jobs.hosting.limits import Limits
from nrl_core.jobs.job import Job
from nrl_core.jobs.pool import Workers
from nrl_core.jobs.subscriptions import Subscriptions, Tab
from nrl_core.jobs.work import RunWork
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store


class Batch:
    def __init__(
        self,
        workers: Workers,
        store: Store,
        requests: Iterable[Request],
        shared: Subscriptions | None = None,
        limits: Limits | None = None,
    ) -> None:
        """Starts at once, in the order given. Batches with the same `shared` train a common run once."""
        self.requests = {request.id: request for request in requests}
        self.state: Literal["running", "done", "stopped"] = "running"
        self.ended: dict[str, str] = {}
        """By run id, why it failed, or "" once it is saved."""
        self._workers, self._store, self._limits = workers, store, limits
        self._subscriptions, self._tab = shared or Subscriptions(), Tab(store.owner, "batch")
        self._jobs: dict[str, Job[Run]] = {}
        self._returned: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._coordinate, daemon=True)
        self._thread.start()

    @property
    def failures(self) -> dict[str, str]:
        return {run_id: error for run_id, error in self.ended.copy().items() if error}

    @property
    def progress(self) -> float:
        return len(self.ended) / len(self.requests) if self.requests else 1.0

    @property
    def under_way(self) -> set[str]:
        """The ids of the runs that the workers have taken up."""
        return {run_id for run_id, job in self._jobs.copy().items() if not job.place}

    @property
    def place(self) -> int:
        """Of its next run in the queue; 0 while any is under way."""
        return min((job.place for job in self._jobs.copy().values()), default=0)

    def wait(self, seconds: float | None = None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def stop(self) -> None:
        if self.state == "running":
            self.state = "stopped"
            self._returned.put("")

    def _started(self) -> Iterator[tuple[str, Job[Run]]]:
        for run_id, request in self.requests.items():
            if self.state != "running":
                return
            job = self._subscriptions.join(self._tab, RunWork(request, self._store, self._workers, self._limits))
            if job.state == "running":
                yield run_id, job
            else:
                self.ended[run_id] = job.error

    def _coordinate(self) -> None:
        started = self._started()
        try:
            while self.state == "running":
                # Only a little is sent ahead, so that stopping is quick and memory is spared.
                for run_id, job in islice(started, self._workers.capacity - len(self._jobs)):
                    self._jobs[run_id] = job
                    job.when_ended(partial(self._returned.put, run_id))
                if not self._jobs:
                    self.state = "done" if self.state == "running" else self.state
                elif run_id := self._returned.get():
                    self.ended[run_id] = self._jobs.pop(run_id).error
        finally:
            self.stop()
            # Those that wait go first, or a freed worker would take one up.
            while self._jobs:
                self._jobs.popitem()[1].stop()

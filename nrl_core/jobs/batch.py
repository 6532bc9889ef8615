"""Many runs on an executor. Each is saved as it ends, so starting the same batch again is how it resumes."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Literal

from nrl_core.jobs import worker
from nrl_core.jobs.execution import Execution
from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.job import Job
from nrl_core.jobs.pool import Workers
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store


class Batch:
    def __init__(
        self,
        workers: Workers,
        store: Store,
        requests: Iterable[Request],
        start: Callable[[Request], Job[Run]] | None = None,
    ) -> None:
        """Starts at once, in the order given. `start` is for runs that others may share."""
        self.requests = {request.id: request for request in requests}
        self.state: Literal["running", "done", "stopped"] = "running"
        self.ended: dict[str, str] = {}
        """By run id, why it failed, or "" once it is saved."""
        self._workers, self._store, self._start = workers, store, start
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

    def _alone(self, request: Request) -> Job[Run]:
        parts = partial(worker.submit_parts, self._workers, request, claim := Claim(worker.memory(request)))
        execution = Execution(
            self._workers, claim, lambda results, _: worker.assemble(request, results), unwatched=parts
        )
        return Job.following(execution, partial(self._store.save_run, request), execution.stop)

    def _started(self) -> Iterator[tuple[str, Job[Run]]]:
        for run_id, request in self.requests.items():
            if self.state != "running":
                return
            try:
                if self._store.find_run(request):
                    self.ended[run_id] = ""
                else:
                    yield run_id, (self._start or self._alone)(request)
            except Exception as error:
                self.ended[run_id] = worker.explain(error)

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

"""Watches a worker on a shared server, so that no piece of work can take too much time or memory."""

from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.hosting.limits import MB, LimitError, too_long

SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Watchdog:
    minutes: float
    """Of processor time, so that a busy machine is not held against the visitor."""
    memory_mb: int

    def enforce(self, pid: int, claim: Claim, outcome: Future[Any]) -> None:
        """Returns when the work ends, or raises once it is over a limit. The caller then ends the worker."""
        with suppress(psutil.NoSuchProcess):
            worker = psutil.Process(pid)
            used, resident = sum(worker.cpu_times()[:2]), worker.memory_info().rss
            while claim.processor_seconds <= 60 * self.minutes:
                is_done = wait([outcome], SAMPLE_SECONDS).done
                before, used = used, sum(worker.cpu_times()[:2])
                claim.processor_seconds += used - before
                if is_done:
                    return
                if worker.memory_info().rss - resident > self.memory_mb * MB:
                    allowed = f"the {self.memory_mb:,} MB of memory that this server allows"
                    raise LimitError(f"This needed more than {allowed}; try fewer dimensions, or a smaller graph.")
            raise too_long("took", self.minutes)

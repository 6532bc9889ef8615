"""A server's pools of workers, sized to the machine."""

from dataclasses import dataclass
from typing import Self

import loky

from nrl_core.base.memory import total as total_memory
from nrl_core.jobs.hosting.limits import MB, Limits
from nrl_core.jobs.hosting.watchdog import Watchdog
from nrl_core.jobs.pool import BACKGROUND, SPARE_TIME, WorkerPool, Workers, new_worker
from nrl_core.jobs.warming import Compiler

MOST_TRAINERS, MOST_BACKGROUND = 4, 8
WARM_MB = 700
"""What a worker's libraries take before it does any work."""
QUICK_MINUTES = 1
"""The workers for quick questions and for files are one each, so a visitor may not keep them for long."""


def shared_sizes(cores: int, memory: int, limits: Limits) -> tuple[int, int]:
    """How many trainers and sweep workers fit the memory with each at its limit, leaving two shares for the rest."""
    fitting = memory // ((limits.memory_mb + WARM_MB) * MB) - 2
    trainers = max(2, min(cores, fitting * 2 // 3))
    return trainers, max(1, min(cores, fitting - trainers, MOST_BACKGROUND))


@dataclass(frozen=True)
class Pools:
    trainers: Workers
    quick: Workers
    """Kept free for questions that take about a second."""
    background: Workers
    """For batches, at a low priority, so that nothing queues behind them. They start on first use."""
    files: Workers
    """Reads visitors' uploads and makes their downloads. It starts on first use."""
    cluster: Workers | None = None
    compiler: Compiler | None = None

    @classmethod
    def start(cls, cluster: Workers | None = None, limits: Limits | None = None) -> Self:
        """At least two trainers, for a run's two trainings. `limits` are for a shared server."""
        cores, long, brief = loky.cpu_count(), None, None
        trainers, background = min(max(cores, 2), MOST_TRAINERS), min(cores, MOST_BACKGROUND)
        if limits:
            trainers, background = shared_sizes(cores, total_memory(), limits)
            long, brief = Watchdog(limits.minutes, limits.memory_mb), Watchdog(QUICK_MINUTES, limits.memory_mb)
        compiler = Compiler(new_worker(SPARE_TIME))
        compiler.start()
        return cls(
            WorkerPool(trainers, compiler.warm_up_tasks("node2vec", "tsne", "gat", "gcn", "umap"), watchdog=long),
            WorkerPool(1, compiler.warm_up_tasks("analysis", "layout", "gcn"), watchdog=brief),
            cluster or WorkerPool(background, niceness=BACKGROUND, watchdog=long),
            WorkerPool(1, watchdog=brief),
            cluster,
            compiler,
        )

    def close(self) -> None:
        for workers in (self.trainers, self.quick, self.background, self.files):
            workers.shutdown(cancel_futures=True)
        if self.compiler:
            self.compiler.stop()

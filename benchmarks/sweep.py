"""A 3 × 3 node2vec sweep on Cora, on one core and on two. Run with `python -m benchmarks.sweep`."""

import os
import tempfile
import time

import psutil

import nrl_core as nrl
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.pool import WorkerPool
from nrl_core.storage.store import Store
from nrl_core.sweeps import plan
from nrl_core.sweeps.result import Sweep

GRID = {"p": [0.25, 1, 4], "q": [0.25, 1, 4]}


def measure(cores: int) -> tuple[float, list[dict[str, float]]]:
    """The seconds from the first cell sent to the last run saved, with warm workers and an empty store."""
    if hasattr(process := psutil.Process(), "cpu_affinity"):
        # Where the system allows it, saving shares the workers' cores too.
        process.cpu_affinity([])
        process.cpu_affinity(process.cpu_affinity()[:cores])
    store, grid = Store(f"cores-{cores}"), plan.grid(nrl.load("cora"), "node2vec", GRID)
    warm_up = plan.grid(nrl.load("karate"), "node2vec", {"q": [0.5, 2]}, seeds=cores)
    with WorkerPool(cores) as workers:
        Batch(workers, store, warm_up.requests).wait()
        start = time.perf_counter()
        (batch := Batch(workers, store, grid.requests)).wait()
        seconds = time.perf_counter() - start
    assert not batch.failures, batch.failures
    return seconds, [run.scores for run in Sweep(grid, store, {})]


def main() -> None:
    nrl.load("cora")
    with tempfile.TemporaryDirectory() as home:
        os.environ["NRL_HOME"] = home
        (one, first), (two, second) = measure(1), measure(2)
    print(f"One core {one:.1f} s, two cores {two:.1f} s: {one / two:.2f}×. Same scores: {first == second}.")


if __name__ == "__main__":
    main()

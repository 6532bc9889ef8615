"""Chooses where batches run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import loky

from nrl_core.errors import ClusterError, InputError
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.pool import WorkerPool, Workers
from nrl_core.runs.request import Request
from nrl_core.storage.store import Store


def connect(scheduler: str) -> Workers:
    if not find_spec("distributed"):
        raise ClusterError("A scheduler needs Dask; in the project's folder, run `pip install .[cluster]`.")
    from nrl_core.jobs.cluster import Cluster

    return Cluster(scheduler)


def check_count(workers: int | None) -> None:
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise InputError(f"workers must be a whole number from 1, not {workers!r}.")


@contextmanager
def running(requests: Iterable[Request], scheduler: str | None = None, workers: int | None = None) -> Iterator[Batch]:
    """A batch with workers of its own, for a script or a command. Leaving stops whatever is unfinished."""
    check_count(workers)
    with connect(scheduler) if scheduler else WorkerPool(workers or loky.cpu_count()) as executor:
        batch = Batch(executor, Store(), requests)
        try:
            yield batch
        finally:
            batch.stop()
            batch.wait()

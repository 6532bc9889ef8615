"""What runs inside a worker, the same on this machine and on a cluster, and how its failures are worded."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any

from nrl_core.base.cores import one_blas_thread
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.errors import NrlError
from nrl_core.jobs.pool import is_out_of_memory
from nrl_core.runs import experiment
from nrl_core.runs.replay import Report, Update
from nrl_core.runs.request import Request

PART_SECONDS = "part_seconds"

# Torch's random state and the thread limits belong to the whole process, and a Dask worker may have several threads.
_one_at_a_time = threading.Lock()


def perform(function: Callable[..., Record], report: Report, *arguments: Any) -> Record:
    """The entry point of every part of a run or a question."""
    with _one_at_a_time, one_blas_thread():
        report(Update(0))
        return function(*arguments, report)


def train_part(
    request_on: Callable[[Dataset], Request], index: int, warm_up: Callable[[], object], data: Dataset, report: Report
) -> Record:
    """Without the warm-up, imports and compilation would count as the training time of whichever run came first."""
    warm_up()
    start = time.perf_counter()
    record = experiment.parts(request_on(data))[index](report)
    return Record.merge([record, Record(facts={PART_SECONDS: time.perf_counter() - start})])


def assemble(request: Request, results: list[Record]) -> tuple[Record, float]:
    """The run's record, and the seconds that workers spent in `train_part`."""
    seconds = sum(result.facts.pop(PART_SECONDS, 0) for result in results)
    return experiment.assemble(request, results), seconds


def explain(error: BaseException) -> str:
    if isinstance(error, NrlError):
        return str(error)
    if is_out_of_memory(error):
        return "The worker ran out of memory; try smaller settings or a part of the graph."
    if isinstance(error, BrokenExecutor):
        return "The worker ended early, most likely for lack of memory; try smaller settings."
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return f"The work failed unexpectedly ({type(error).__name__}); the log has the details."

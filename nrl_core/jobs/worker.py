"""What a worker does for a batch, the same on this machine and on a cluster, and how its failures are worded."""

import logging
import threading
import time
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import partial

from nrl_core import catalog
from nrl_core.algorithms.costs import Costed
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import NrlError
from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.pool import Workers, is_out_of_memory
from nrl_core.jobs.warming import import_scoring, rehearse
from nrl_core.method import Method
from nrl_core.runs import experiment
from nrl_core.runs.replay import Report, ignore
from nrl_core.runs.request import Request

PART_SECONDS = "part_seconds"
USUAL_WIDTH, BYTES_PER_NUMBER, BYTES_PER_EDGE = 64, 40, 300
"""A training holds about ten copies of its vectors: parameters, gradients, steps and the scorers' own."""

# Torch's random state and the thread limits belong to the whole process, and a Dask worker may have several threads.
_one_at_a_time = threading.Lock()


def _warm_up(method: Method) -> None:
    """Imports and compilation would otherwise count as the training time of whichever run came first."""
    with suppress(Exception):
        rehearse(catalog.id_of(method))


def after_warming_up(method: Method, part: experiment.Part, report: Report) -> Record:
    _warm_up(method)
    return part(report)


def _perform(method: Method, options: RunOptions, tasks: tuple[str, ...], index: int, data: Dataset) -> Record:
    with _one_at_a_time, experiment.one_blas_thread():
        import_scoring()
        _warm_up(method)
        start = time.perf_counter()
        record = experiment.parts(Request(data, method, options, tasks))[index](ignore)
    return Record.merge([record, Record(facts={PART_SECONDS: time.perf_counter() - start})])


def memory(request: Request) -> int:
    """Roughly how many bytes one part of a run takes in a warm worker."""
    if isinstance(request.method, Costed):
        return int(request.method.memory(request.data.graph))
    graph, width = request.data.graph, getattr(request.method, "dimensions", USUAL_WIDTH)
    return BYTES_PER_NUMBER * graph.nodes * width + BYTES_PER_EDGE * graph.edges


def submit_parts(workers: Workers, request: Request, claim: Claim, first: int = 0) -> list[Future[Record]]:
    """The data is an argument of its own, so that a cluster can send it ahead, once."""
    perform = partial(_perform, request.method, request.options, request.tasks)
    indices = range(first, len(experiment.parts(request)))
    return [workers.submit_for(claim, partial(perform, index), request.data) for index in indices]


def assemble(request: Request, results: list[Record]) -> tuple[Record, float]:
    """The run's record, and the seconds that workers spent on the parts that `submit_parts` sent."""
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

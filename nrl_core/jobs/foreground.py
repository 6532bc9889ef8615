"""One run for a command or a script: the calling process works through its parts, and workers take some off it."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from nrl_core.base import cores
from nrl_core.base.memory import available as available_memory
from nrl_core.base.record import Record
from nrl_core.errors import TrainingError
from nrl_core.jobs import core_sharing, worker
from nrl_core.jobs.channel import Channel
from nrl_core.jobs.executors import check_count
from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.pool import WorkerPool
from nrl_core.jobs.work import RunWork, memory
from nrl_core.runs import experiment
from nrl_core.runs.replay import Report, Update
from nrl_core.runs.request import Request
from nrl_core.storage import scratch
from nrl_core.storage.store import Store

WORTHWHILE_SECONDS = 4
"""A worker takes a second or two to start, so the parts after the first must be worth more than that."""
MOST_BYTES = 4_000_000_000


def useful_workers(request: Request) -> int:
    """How many processes, this one included, would shorten the run without crowding the memory."""
    parts = len(experiment.parts(request))
    if (parts - 1) * request.method.seconds(request.data.graph) < WORTHWHILE_SECONDS:
        return 1
    fitting = min(available_memory(), MOST_BYTES) // memory(request)
    return max(1, min(cores.on_machine(), parts, fitting))


def _result(future: Future[Record]) -> Record:
    if error := future.exception():
        raise TrainingError(worker.explain(error)) from error
    return future.result()


def perform(request: Request, report: Report, workers: int | None) -> Record:
    """The same record as `experiment.perform` gives."""
    check_count(workers)
    parts = experiment.parts(request)
    workers = min(workers or useful_workers(request), len(parts))
    if workers == 1:
        return experiment.perform(request, report)
    with scratch.folder() as folder, WorkerPool(workers - 1) as pool:
        work, claim = RunWork(request, Store(), pool), Claim()
        channels = {index: Channel(Path(folder), str(index)) for index in range(1, len(parts))}
        futures = {
            index: part.submit(claim, replace(channels[index])) for index, part in enumerate(work.parts()) if index
        }
        results: dict[int, Record] = {}
        reached = [0.0] * len(parts)

        def overall(own: int, update: Update) -> None:
            """With the workers' progress, or the time left would be that of the parts in turn."""
            reached[own] = update.progress
            for index, channel in channels.items():
                reached[index] = max([reached[index], *(each.progress for each in channel.read_new())])
                if futures[index].done() and not futures[index].cancelled():
                    reached[index] = 1
            report(Update(sum(reached) / len(parts), update.loss))

        with core_sharing.as_a_worker():
            # The workers go from the front, and this process from the back.
            for index in (0, *reversed(futures)):
                if index == 0 or futures[index].cancel():
                    results[index] = parts[index](partial(overall, index))
                    reached[index] = 1
        ordered = [results.get(index) or _result(futures[index]) for index in range(len(parts))]
    return worker.assemble(request, ordered)[0]

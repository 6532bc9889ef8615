"""Runs the cells. Every run is saved as it ends, so an interrupted job resumes where it stopped."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

import networkx as nx

from nrl_core import api
from nrl_core.base.dataset import Dataset
from nrl_core.commands.reproduce.cells import Target
from nrl_core.commands.reproduce.results import Measurement
from nrl_core.errors import NrlError
from nrl_core.jobs.executors import running
from nrl_core.runs.request import Request
from nrl_core.storage.store import Store

RANDOM_GRAPH = "random"


@cache
def _load(name: str) -> Dataset:
    return api.load(nx.gnm_random_graph(1000, 5000, seed=0) if name == RANDOM_GRAPH else name)


def _requests(cell: Target) -> Iterator[Request]:
    for options in cell.runs:
        settings = cell.settings | {"preset": cell.preset}
        yield Request.checked(_load(cell.data), cell.algorithm, settings, options, cell.protocol.tasks)


def forget(cells: Sequence[Target]) -> None:
    """Delete the cells' saved runs."""
    for cell in cells:
        with suppress(NrlError):  # A cell that cannot run has nothing saved, and `measure` says why.
            for request in _requests(cell):
                Store().delete_run(request.id)


def measure(cell: Target, most_seeds: int | None = None) -> Measurement:
    """The cell's saved runs, after computing any that are missing among its first `most_seeds`."""
    scores, title, failure = [], cell.data, ""
    try:
        title = "Random graph" if cell.data == RANDOM_GRAPH else _load(cell.data).card.title
        for seed, request in enumerate(_requests(cell)):
            run = Store().find_run(request)
            if run is None and (most_seeds is None or seed < most_seeds):
                settings = request.method.model_dump() | request.options.model_dump()
                run = api.run_with(request.data, cell.algorithm, settings, request.tasks)
            if run:
                if cell.protocol.metric not in run.scores:
                    raise NrlError(f"The run gave no {cell.protocol.metric}.")
                scores.append(run.scores)
    except Exception as error:  # Hours of other cells should not be lost to one, whatever went wrong in it.
        failure = str(error) if isinstance(error, NrlError) else repr(error)
    return Measurement(cell, title, tuple(scores), failure)


def measure_all(cells: Sequence[Target], most_seeds: int | None, scheduler: str | None) -> Iterator[Measurement]:
    """Each cell in turn. With a scheduler, all their runs go to the cluster together."""
    if not scheduler or most_seeds == 0:
        yield from (measure(cell, most_seeds) for cell in cells)
        return
    wanted: list[list[Request]] = [[] for _ in cells]

    def gather() -> Iterator[Request]:
        for cell, requests in zip(cells, wanted, strict=True):
            with suppress(NrlError):  # `measure` says why.
                requests += list(_requests(cell))[:most_seeds]
            yield from requests

    with running(gather(), scheduler) as batch:
        for cell, requests in zip(cells, wanted, strict=True):
            while not (all(request.id in batch.ended for request in requests) or batch.wait(0.2)):
                pass
            result, errors = measure(cell, 0), (batch.ended.get(request.id) for request in requests)
            yield replace(result, failure=next(filter(None, errors), result.failure))

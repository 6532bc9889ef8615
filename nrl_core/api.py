"""The public functions. `nrl_core` hands them out on first use, so that importing it costs nothing."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from nrl_core import catalog
from nrl_core.base.options import RunOptions
from nrl_core.datasets import load
from nrl_core.errors import InputError, NotApplicableError
from nrl_core.layouts import draw
from nrl_core.result import Result
from nrl_core.runs import experiment
from nrl_core.runs.replay import Report, ignore
from nrl_core.runs.request import Request
from nrl_core.runs.run import Embedding, Run
from nrl_core.storage.store import Store

if TYPE_CHECKING:
    from nrl_core.sweeps.result import Sweep

__all__ = ["embed", "layout", "load", "project", "run", "sweep"]


def _take_options(settings: dict[str, Any]) -> RunOptions:
    options = {name: settings.pop(name) for name in RunOptions.declared() if name in settings}
    options = {name: value for name, value in options.items() if value is not None}
    options.setdefault("standard_split", "labelled_share" not in options)
    return RunOptions.parse(options)


def _request(data: Any, algorithm: str, tasks: Iterable[str] | None, settings: dict[str, Any]) -> Request:
    options = _take_options(settings)
    tasks = [tasks] if isinstance(tasks, str) else tasks
    return Request.checked(load(data), algorithm, settings, options, tasks)


def embed(data: Any, algorithm: str, **settings: Any) -> Embedding:
    """Train in this process and keep nothing. Settings are the method's parameters, `preset` and `seed`."""
    request = _request(data, algorithm, (), settings)
    step = experiment.train(request)
    return Embedding(request.data.ids.tolist(), step.vectors, (*request.notes, *step.notes))


def run(
    data: Any, algorithm: str, *, tasks: Iterable[str] | None = None, workers: int | None = 1, **settings: Any
) -> Result:
    """Train, score and save; or open the saved run of the same request.

    Settings are the method's parameters, `preset`, and `seed`, `split_seed`, `labelled_share`, `folds`, `link_scorer`.
    Its trainings are shared between `workers` processes, this one included; None takes as many as would help.
    """
    result = run_with(data, algorithm, settings, tasks, workers=workers)
    if result.unsaved:
        warnings.warn(result.unsaved, stacklevel=2)
    return Result.of(result)


def run_with(
    data: Any,
    algorithm: str,
    settings: dict[str, Any],
    tasks: Iterable[str] | None = None,
    report: Report = ignore,
    workers: int | None = 1,
) -> Run:
    """`run`, for front ends that hold their settings in a mapping and show progress."""
    from nrl_core.jobs import foreground

    request, store, start = _request(data, algorithm, tasks, dict(settings)), Store(), time.perf_counter()
    if saved := store.find_run(request):
        return saved
    record = foreground.perform(request, report, workers)
    return store.save_if_possible(request, record, time.perf_counter() - start)


def sweep(
    data: Any,
    algorithm: str,
    grid: Mapping[str, Any],
    *,
    seeds: int = 1,
    tasks: Iterable[str] | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    **settings: Any,
) -> "Sweep":
    """`run` for every combination in `grid`, such as {"p": [0.25, 1, 4]}, and for each of `seeds` seeds.

    It uses `workers` processes (default: one per core), or the Dask cluster at `scheduler`. Saved runs are reused.
    """
    return sweep_with(data, algorithm, grid, settings, seeds, tasks, scheduler, workers)


def sweep_with(
    data: Any,
    algorithm: str,
    grid: Mapping[str, Any],
    settings: dict[str, Any],
    seeds: int,
    tasks: Iterable[str] | None,
    scheduler: str | None,
    workers: int | None,
    advance: Callable[[float], object] = lambda share: None,
) -> "Sweep":
    from nrl_core.sweeps import plan, result

    options, tasks = _take_options(settings := dict(settings)), [tasks] if isinstance(tasks, str) else tasks
    planned = plan.grid(load(data), algorithm, grid, settings, options, seeds, tasks)
    return result.perform(planned, scheduler, workers, advance)


def project(vectors: Any, method: str = "pca", *, seed: int = 0, **settings: Any) -> np.ndarray:
    """Points to draw, a row per vector, by "pca", "tsne" or "umap". `dimensions` is 2 or 3."""
    projection = catalog.projection(method, settings)
    try:
        matrix = np.ascontiguousarray(getattr(vectors, "vectors", vectors), dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise InputError("The vectors must be a table of numbers.") from error
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise InputError("The vectors must be a table of finite numbers, with a row per point.")
    with experiment.one_blas_thread():
        return deque(projection.steps(matrix, RunOptions.parse({"seed": seed}).seed), maxlen=1)[0].vectors


def layout(data: Any, *, seed: int = 0) -> np.ndarray:
    """A drawing of the graph: an x and a y per node."""
    graph = load(data).graph
    if graph.is_collection:
        raise NotApplicableError("A layout draws one graph, and this is a collection.")
    with experiment.one_blas_thread():
        return draw(graph, RunOptions.parse({"seed": seed}).seed)

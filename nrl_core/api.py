"""The public functions. `nrl_core` hands them out on first use, so that importing it costs nothing."""

import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from nrl_core import catalog
from nrl_core.base.cores import one_blas_thread
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.base.progress import notebook_progress
from nrl_core.datasets import load
from nrl_core.errors import InputError, NotApplicableError
from nrl_core.layouts import draw
from nrl_core.result import Result
from nrl_core.runs import experiment
from nrl_core.runs.replay import Report, ignore
from nrl_core.runs.request import Request
from nrl_core.runs.run import Embedding, Run
from nrl_core.storage.store import MOST_NAME_LETTERS, Store
from nrl_core.watching import Watch

if TYPE_CHECKING:
    from nrl_core.sweeps.result import Sweep

__all__ = ["embed", "layout", "load", "project", "run", "sweep", "watch"]


def _own(data: Any) -> Dataset:
    """The caller may change her arrays in place, which must not reach a cached digest or a saved run."""
    return load(data).copy()


def _take_options(settings: dict[str, Any]) -> RunOptions:
    return RunOptions.given({name: settings.pop(name) for name in RunOptions.declared() if name in settings})


def _request(data: Any, algorithm: catalog.Algorithm, tasks: Iterable[str] | None, settings: dict[str, Any]) -> Request:
    options = _take_options(settings)
    tasks = [tasks] if isinstance(tasks, str) else tasks
    return Request.checked(_own(data), algorithm, settings, options, tasks)


def embed(data: Any, algorithm: catalog.Algorithm, **settings: Any) -> Embedding:
    """Train in this process and keep nothing. Settings are the method's parameters, `preset` and `seed`."""
    request = _request(data, algorithm, (), settings)
    with notebook_progress("Training") as advance:
        step = experiment.train(request, lambda update: advance(update.progress))
    return Embedding(request.data.ids.tolist(), step.vectors, (*request.notes, *step.notes))


def run(
    data: Any,
    algorithm: catalog.Algorithm,
    *,
    tasks: Iterable[str] | None = None,
    workers: int | None = 1,
    **settings: Any,
) -> Result:
    """Train, score and save; or open the saved run of the same request.

    Settings are the method's parameters, `preset`, and `seed`, `split_seed`, `labelled_share`, `folds`,
    `link_scorer`, `hold_out`. The algorithm is a name, or a subclass of `Method`.
    Its trainings are shared between `workers` processes, this one included; None takes as many as would help.
    """
    with notebook_progress("Training") as advance:
        result = run_with(data, algorithm, settings, tasks, lambda update: advance(update.progress), workers)
    if result.unsaved:
        warnings.warn(result.unsaved, stacklevel=2)
    return Result.of(result)


def run_with(
    data: Any,
    algorithm: catalog.Algorithm,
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
    return replace(store.save_if_possible(request, record, time.perf_counter() - start), method=request.method)


def sweep(
    data: Any,
    algorithm: catalog.Algorithm,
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
    with notebook_progress("Sweeping") as advance:
        return sweep_with(data, algorithm, grid, settings, seeds, tasks, scheduler, workers, advance)


def sweep_with(
    data: Any,
    algorithm: catalog.Algorithm,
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
    planned = plan.grid(_own(data), algorithm, grid, settings, options, seeds, tasks)
    return result.perform(planned, scheduler, workers, advance)


def watch(data: Any, *, name: str = "My model", **options: Any) -> Watch:
    """Show your own training loop on the dashboard, and keep it as a run. The options are those of `to_pyg`."""
    return Watch(_own(data), " ".join(str(name).split())[:MOST_NAME_LETTERS], RunOptions.given(options))


def project(vectors: Any, method: str = "pca", *, seed: int = 0, **settings: Any) -> np.ndarray:
    """Points to draw, a row per vector, by "pca", "tsne" or "umap". `dimensions` is 2 or 3."""
    projection = catalog.projection(method, settings)
    try:
        matrix = np.ascontiguousarray(getattr(vectors, "vectors", vectors), dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise InputError("The vectors must be a table of numbers.") from error
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise InputError("The vectors must be a table of finite numbers, with a row per point.")
    with one_blas_thread(), notebook_progress(projection.info.title) as advance:
        for step in projection.steps(matrix, RunOptions.parse({"seed": seed}).seed):
            advance(step.progress)
    return step.vectors


def layout(data: Any, *, seed: int = 0) -> np.ndarray:
    """A drawing of the graph: an x and a y per node."""
    graph = _own(data).graph
    if graph.is_collection:
        raise NotApplicableError("A layout draws one graph, and this is a collection.")
    with one_blas_thread(), notebook_progress("Drawing") as advance:
        return draw(graph, RunOptions.parse({"seed": seed}).seed, advance)

"""What can be asked of a data set or a finished run: a drawing, a projection, another k, new links.

Each answer follows from its question alone, so it is cached under the question's key.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.cluster import cluster
from nrl_core.evaluation.geometry import for_metric
from nrl_core.evaluation.links import DEFAULT_RANKING
from nrl_core.evaluation.links.held_out import score_links
from nrl_core.evaluation.links.suggestions import Suggester
from nrl_core.evaluation.reconstruct import reconstruct
from nrl_core.evaluation.trustworthiness import trustworthiness
from nrl_core.layouts import draw, seconds_to_draw
from nrl_core.method import Projection
from nrl_core.runs import comparison
from nrl_core.runs.experiment import link_split
from nrl_core.runs.replay import Report, Update
from nrl_core.runs.request import content_key
from nrl_core.runs.run import Run

QUICK_ROWS = 5_000
QUICK_EDGES = 1_000_000
MOST_LIVE_POINTS = 2_500_000
"""Over all the live frames of a projection, each of which is sent to the browser."""


@dataclass(frozen=True)
class Question:
    key: str
    work: Callable[[Report], Record]
    quick: bool
    """Whether it takes about a second at most, and so may use the worker that is kept free."""
    seconds: float = 0
    """About how long it takes on one core, where that is known."""


def unwatched(task: Callable[..., Record], arguments: tuple[Any, ...], report: Report) -> Record:
    """Work that reports no progress."""
    return task(*arguments)


def _about(run: Run, name: tuple[Any, ...], task: Callable[..., Record], *arguments: Any) -> Question:
    return Question(content_key(run.id, *name), partial(unwatched, task, arguments), len(run.vectors) <= QUICK_ROWS)


def _draw(graph: Graph, report: Report) -> Record:
    return Record(arrays={"points": draw(graph, 0, lambda progress: report(Update(progress)))})


def layout(data: Dataset) -> Question:
    graph = data.graph
    is_quick = graph.nodes <= QUICK_ROWS and graph.edges <= QUICK_EDGES
    return Question(content_key(data.digest, "layout"), partial(_draw, graph), is_quick, seconds_to_draw(graph))


def _project(method: Projection, vectors: np.ndarray, metric: str, seed: int, report: Report) -> Record:
    vectors, next_frame = for_metric(vectors, metric), 0.0
    for step in method.steps(vectors, seed):
        if is_due := step.progress >= next_frame:
            next_frame = step.progress + len(vectors) / MOST_LIVE_POINTS
        report(Update(step.progress, step.loss, step.vectors if is_due else None))
    scores = {"trustworthiness": float(trustworthiness(vectors, step.vectors))}
    if "explained_variance" in step.inside:
        scores["explained_variance"] = float(np.sum(step.inside["explained_variance"]))
    return Record(scores, arrays={"points": step.vectors}, notes=step.notes)


def projection(run: Run, method: Projection) -> Question:
    """The points, and how faithful they are."""
    name = catalog.id_of(method)
    work = partial(_project, method, run.vectors, run.picture_metric, run.options.seed)
    rows, key = len(run.vectors), content_key(run.id, name, method.model_dump())
    return Question(key, work, name == "pca" and rows < 50_000, method.seconds(rows))


def clusters(run: Run, k: int | None) -> Question:
    facts = run.record.facts
    return _about(run, ("k", k), cluster, run.data, run.vectors, facts["metric"], run.split, facts["supervised"], k)


def neighbourhoods(run: Run) -> Question:
    return _about(run, ("neighbourhoods",), comparison.neighbourhoods, run.vectors, run.record.facts["metric"])


def _rescore(data: Dataset, options: RunOptions, hidden: np.ndarray, vectors: np.ndarray, scorer: str) -> Record:
    split = link_split(data, options)
    if not np.array_equal(split.test.linked, hidden):
        raise NotApplicableError("This run hid other edges than this release would; train again to change the scorer.")
    return score_links(split, vectors, scorer)


def link_scores(run: Run, scorer: str) -> Question:
    """The held-out test with another scorer, on the vectors that never saw the held-out pairs."""
    hidden, vectors = (run.record.arrays[f"held_out_{name}"] for name in ("pairs", "vectors"))
    return _about(run, ("link test", scorer), _rescore, run.data, run.options, hidden, vectors, scorer)


def _suggester(run: Run, ranking: str, tested: Record | None) -> tuple[tuple[Any, ...], Suggester]:
    """What tells it from the run's other suggesters, and itself."""
    tested = tested or run.record
    return (ranking, tested.facts.get("link_similarity")), Suggester.of(run.data.graph, run.vectors, ranking, tested)


def new_links(run: Run, ranking: str = DEFAULT_RANKING, tested: Record | None = None) -> Question:
    """The likeliest unlinked pairs. `tested` is an answer of `link_scores`, to use in place of the run's own test."""
    name, suggester = _suggester(run, ranking, tested)
    return _about(run, ("new links", *name), suggester.overall)


def partners(run: Run, node: int, ranking: str = DEFAULT_RANKING, tested: Record | None = None) -> Question:
    """One node's likeliest new partners."""
    name, suggester = _suggester(run, ranking, tested)
    return _about(run, ("partners", int(node), *name), suggester.partners, int(node))


def reconstruction(run: Run) -> Question:
    return _about(run, ("reconstruction",), reconstruct, run.data.graph, run.vectors)

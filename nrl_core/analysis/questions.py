"""The analyses that are too slow or too heavy for the dashboard's server, as questions for a worker."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nrl_core.analysis import centrality as centralities
from nrl_core.analysis import communities as leiden
from nrl_core.analysis import explanation as explaining
from nrl_core.analysis import models
from nrl_core.analysis import probes as probing
from nrl_core.analysis import similar as likeness
from nrl_core.analysis import what_if as editing
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.runs import comparison, experiment
from nrl_core.runs.questions import QUICK_EDGES, QUICK_ROWS, Question, unwatched
from nrl_core.runs.replay import Report
from nrl_core.runs.request import Request, content_key
from nrl_core.runs.run import Run

CHEAP_SECONDS = 1.5
"""A training this short is repeated with another seed, to tell a change from noise."""


def _ask(data: Dataset, key: tuple[Any, ...], task: Callable[..., Record], *arguments: Any) -> Question:
    is_quick = data.graph.rows <= QUICK_ROWS and data.graph.edges <= QUICK_EDGES
    return Question(content_key(*key), partial(unwatched, task, arguments), is_quick)


def centrality(data: Dataset) -> Question:
    return _ask(data, (data.digest, "centrality"), centralities.centrality, data.graph)


def communities(run: Run) -> Question:
    judging = run.split, run.record.facts["supervised"]
    return _ask(run.data, (run.id, "communities"), leiden.communities, run.data, *judging)


def similar(run: Run, rows: np.ndarray) -> Question:
    key = run.id, "similar", hashlib.sha256(np.sort(rows).astype(np.int64).tobytes()).hexdigest()
    return _ask(run.data, key, likeness.similar, run.data.graph, run.vectors, run.record.facts["metric"], rows)


def probes(run: Run) -> Question:
    facts = run.record.facts
    arguments = run.data, run.vectors, facts["metric"], run.split, facts["supervised"]
    return replace(_ask(run.data, (run.id, "probes"), probing.probes, *arguments), quick=len(run.vectors) < 500)


def _retrained(request: Request, report: Report) -> Record:
    vectors = experiment.train(request, report).vectors
    return comparison.neighbourhoods(vectors, request.metric(vectors.shape[1]))


def next_seed(run: Run) -> Question | None:
    """The neighbourhoods of the same training with another seed, where that is cheap."""
    if not run.is_repeatable:
        return None
    options = run.options.model_copy(update={"seed": run.options.seed ^ 1, "folds": 1})
    request = Request.checked(run.data, run.algorithm, run.parameters, options, tasks=())
    # The measured time may include compiling or a busy machine, and the estimate may be high.
    if min(run.record.facts.get("training_seconds", np.inf), request.method.seconds(run.data.graph)) > CHEAP_SECONDS:
        return None
    return Question(content_key(run.id, "next seed"), partial(_retrained, request), quick=False)


def explanation(run: Run, row: int) -> Question:
    return _ask(run.data, (run.id, "explanation", row), explaining.explain, run, row)


def answers_at_once(run: Run) -> bool:
    """Whether a forward pass answers for an edited graph, so that nothing has to train again."""
    return models.has_weights(run)


def what_if(run: Run, added: np.ndarray, cut: np.ndarray) -> Question:
    key = content_key(run.id, "what if", added.tolist(), cut.tolist())
    is_quick = answers_at_once(run) and run.data.graph.edges <= QUICK_EDGES
    return Question(key, partial(editing.what_if, run, added, cut), is_quick)


def seed_movement(run: Run) -> Question:
    return Question(content_key(run.id, "seed movement"), partial(editing.seed_movement, run), quick=False)

"""What if these edges were added or cut? A network answers with its trained weights, and other methods train again."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from nrl_core.analysis import models
from nrl_core.analysis.edits import edited
from nrl_core.backends.neighbours import smallest
from nrl_core.base.cores import one_blas_thread
from nrl_core.base.record import Record
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.geometry import for_metric, spread
from nrl_core.method import ForwardModel, Step
from nrl_core.runs import experiment
from nrl_core.runs.replay import Report, Update, ignore
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run

STILL = 1e-4
"""A move of less than this share of the vectors' spread is rounding."""
MAP_NEIGHBOURS = 8


@dataclass(frozen=True, eq=False)
class WhatIf:
    ids: list[str]
    vectors: np.ndarray
    """A row per id. After a retraining they are turned to lie closest to the run's."""
    probabilities: np.ndarray | None
    """A row per id and a column per class."""
    movement: np.ndarray
    """How far each vector moved, in units of the vectors' spread."""
    seed_movement: np.ndarray | None
    """For a method that had to train again, how far another seed moves each without any edit."""


def why_no_what_if(run: Run) -> str | None:
    if run.data.graph.is_collection:
        return "Edges are edited in one graph, and this is a collection."
    return None if models.request_of(run) else "This run's method is not here, so it cannot answer for another graph."


def _turned(vectors: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Orthogonal Procrustes about the origin, which keeps lengths and cosines."""
    left, _, right = np.linalg.svd(vectors.T.astype(np.float64) @ target, full_matrices=False)
    return np.asarray(vectors @ (left @ right), np.float32)


def movement(run: Run, vectors: np.ndarray) -> np.ndarray:
    old, new = (for_metric(each, run.record.facts["metric"]) for each in (run.vectors, vectors))
    distances = np.linalg.norm(new - old, axis=1) / spread(old)
    return np.where(distances < STILL, 0, distances).astype(np.float32)


def _retrained(run: Run, request: Request, added: np.ndarray, cut: np.ndarray, report: Report) -> Step:
    step = experiment.train(request, report, edited(run.data.graph, added, cut), run.split)
    return replace(step, vectors=_turned(step.vectors, run.vectors))


def seed_movement(run: Run, report: Report = ignore) -> Record:
    request, none = models.request_of(run), np.empty((0, 2), int)
    assert request
    reseeded = replace(request, options=request.options.model_copy(update={"seed": run.options.seed ^ 1}))
    return Record(arrays={"movement": movement(run, _retrained(run, reseeded, none, none, report).vectors)})


def what_if(run: Run, added: np.ndarray, cut: np.ndarray, report: Report = ignore) -> Record:
    if reason := why_no_what_if(run):
        raise NotApplicableError(reason)
    request = models.request_of(run)
    assert request
    with one_blas_thread():
        model = models.trained_model(run)
        if isinstance(model, ForwardModel):
            step = model.forward(edited(run.data.graph, added, cut))
        else:
            step = _retrained(run, request, added, cut, lambda update: report(Update(update.progress)))
        arrays = {"vectors": step.vectors, "movement": movement(run, step.vectors)}
        if (chances := models.probabilities(run, step)) is not None:
            arrays["probabilities"] = chances
    return Record(facts={"retrained": not isinstance(model, ForwardModel)}, arrays=arrays)


def moved_points(run: Run, vectors: np.ndarray, rows: np.ndarray, points: np.ndarray, *, is_linear: bool) -> np.ndarray:
    """The run's picture with these rows at their new vectors, while the picture itself holds still.

    PCA is a linear map. In any other picture a point moves as the mean place of its nearest vectors does.
    """
    old, new, moved = run.pictured, for_metric(vectors[rows], run.picture_metric), points.astype(np.float32)
    if is_linear:
        sample = slice(None, None, max(1, len(old) // 5_000))
        axes = np.linalg.lstsq(
            old[sample] - old[sample].mean(axis=0), moved[sample] - moved[sample].mean(axis=0), 1e-4
        )[0]
        moved[rows] += (new - old[rows]) @ axes
        return moved

    def place(asked: np.ndarray) -> np.ndarray:
        squares = np.square(asked).sum(axis=1)[:, None] + np.square(old).sum(axis=1) - 2 * asked @ old.T
        squares[np.arange(len(rows)), rows] = np.inf
        near, squares = smallest(squares, min(MAP_NEIGHBOURS, len(old) - 1))
        weights = 1 / np.maximum(squares, 1e-9)
        return np.asarray(np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), points[near]))

    moved[rows] += place(new) - place(old[rows])
    return moved

"""A saved run's trained model, and its class probabilities."""

import numpy as np
from scipy import special

from nrl_core import catalog
from nrl_core.base.dataset import Labels
from nrl_core.evaluation.classify import class_scores
from nrl_core.method import Inputs, Step, Trained
from nrl_core.runs import experiment
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run

_latest: dict[str, object] = {}
"""The last model that was restored, since edits and explanations come in a row."""


def request_of(run: Run) -> Request | None:
    """What would train the run again, if its method is here."""
    method = run.method or (catalog.algorithm(run.algorithm, run.parameters) if run.is_repeatable else None)
    return None if method is None else Request(run.data, method, run.options, ())


def has_weights(run: Run) -> bool:
    return "weights" in run.record.facts and request_of(run) is not None


def trained_model(run: Run) -> object | None:
    """The network with its trained weights; None for other methods, and for runs saved without weights."""
    if not has_weights(run) or (request := request_of(run)) is None:
        return None
    if (model := _latest.get(run.id)) is None:
        weights = {
            name: run.record.arrays[f"weights_{place}"] for place, name in enumerate(run.record.facts["weights"])
        }
        inputs: Inputs = experiment.inputs_of(request, run.data.graph, run.split)
        model = request.method.restored(
            inputs, Trained(run.data.graph, run.vectors, run.inside, run.options.seed), weights
        )
        _latest.clear()
        _latest[run.id] = model
    return model


def as_probabilities(scores: np.ndarray, labels: Labels) -> np.ndarray:
    return np.asarray(special.expit(scores) if labels.several else special.softmax(scores, axis=-1), np.float32)


def probabilities(run: Run, step: Step) -> np.ndarray | None:
    """Rows × classes: the network's own, or those of a classifier fitted to the step's vectors as the run's was."""
    labels, split = run.data.labels, run.split
    if labels is None or split is None or len(labels.names) < 2:
        return None
    is_published = run.data.split is not None and np.array_equal(split.train, run.data.split.train)
    return as_probabilities(class_scores(step, labels, split, refit=not is_published), labels)

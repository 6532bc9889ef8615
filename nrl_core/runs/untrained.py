"""A node network's scores before training."""

from nrl_core.algorithms.neural.base import Neural
from nrl_core.base.record import Record
from nrl_core.evaluation.classify import classify
from nrl_core.evaluation.cluster import cluster
from nrl_core.method import Step
from nrl_core.runs.request import Request

MOST_ROWS = 25_000
"""Beyond this, scoring twice would add too much to the wait."""
COMPARED = ("purity", "modularity", "accuracy", "micro_f1")


def before_training(request: Request, first: Step) -> Record:
    """Where a network reads a spectral embedding, the scores of its untrained vectors: the eigenvectors' own work."""
    method, data = request.method, request.data
    is_spectral = isinstance(method, Neural) and method.started_from(data.graph, first.inside) == "structure"
    if not is_spectral or first.progress > 0 or data.graph.rows > MOST_ROWS:
        return Record()
    split, scores = request.splits[0] if request.splits else None, dict[str, float]()
    if "cluster" in request.tasks:
        scores |= cluster(data, first.vectors, request.metric(first.vectors.shape[1]), split, method.supervised).scores
    if "classify" in request.tasks and data.labels and len(request.splits) == 1:
        # An untrained head only guesses, so a classifier is fitted to the vectors, as for an unsupervised method.
        refit = split is not data.split and not method.supervised
        scores |= classify(Step(1, first.vectors), data.labels, request.splits[0], refit=refit).scores
    return Record({f"untrained_{name}": scores[name] for name in COMPARED if name in scores})

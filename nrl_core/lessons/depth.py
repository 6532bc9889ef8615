"""GCN and JK-Net at growing depth, on planted communities."""

import numpy as np

from nrl_core.backends.linalg import principal_components, unit_rows
from nrl_core.base.record import Record
from nrl_core.lessons.study import Recipe, Study, drawing
from nrl_core.runs.replay import turned_towards

METHODS = ("gcn", "jknet")
DEPTHS = (1, 2, 4, 6, 8, 12, 16)
SETTINGS = {"dimensions": 16, "epochs": 60, "dropout": 0.3, "learning_rate": 0.01, "weight_decay": 0.005}
LABELS = {"labelled_share": 0.2, "self_training": 0}
DATA = {"size": 200, "communities": 4, "mixing": 0.25, "degree": 8, "signal": 0.5}


def recipe(algorithm: str, layers: int) -> Recipe:
    combine = {"combine": "max"} if algorithm == "jknet" else {}
    return Recipe("communities", algorithm, {**SETTINGS, **LABELS, **combine, "layers": layers}, DATA)


def _measure(training: Recipe) -> tuple[float, float, np.ndarray]:
    """Accuracy, the mean cosine of two nodes' vectors, and their picture. Its scale is kept, so a collapse shows."""
    step = training.train()
    directions = unit_rows(step.vectors)
    points = turned_towards(principal_components(directions, 2)[0], drawing(training.dataset))
    return training.accuracy(step), float(np.mean(directions @ directions.T)), points


def deepen(depths: tuple[int, ...] = DEPTHS, seed: int = 0) -> Record:
    arrays = {}
    for name in METHODS:
        measured = zip(*(_measure(recipe(name, layers).using(seed=seed)) for layers in depths), strict=True)
        for what, values in zip(("accuracy", "likeness", "points"), measured, strict=True):
            arrays[f"{name}_{what}"] = np.array(values)
    return Record(arrays=arrays)


DEEPEN = Study(deepen, {}, quick=False)

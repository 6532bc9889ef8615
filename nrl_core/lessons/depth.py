"""GCN and JK-Net at growing depth, on planted communities."""

import numpy as np

from nrl_core.algorithms.neural.shared.operators import normalised
from nrl_core.backends.linalg import principal_components, unit_rows
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.lessons.study import Recipe, Study, drawing
from nrl_core.parameters import Value
from nrl_core.runs.replay import turned_towards

METHODS = ("gcn", "jknet")
DEPTHS = (1, 2, 4, 6, 8, 12, 16)
SETTINGS: dict[str, Value] = {"dimensions": 32, "epochs": 60, "learning_rate": 0.003, "start_from": "features"}
UNREGULARISED = {"dropout": 0, "input_dropout": 0, "weight_decay": 0}
"""Weight decay alone would shrink a deep stack to nothing, and the averaging would get the blame."""
LABELS = {"labelled_share": 0.2, "self_training": 0}
DATA = {"size": 200, "communities": 4, "mixing": 0.3, "degree": 10, "signal": 0.6}


def recipe(algorithm: str, layers: int) -> Recipe:
    combine = {"combine": "max"} if algorithm == "jknet" else {}
    return Recipe("communities", algorithm, {**SETTINGS, **UNREGULARISED, **LABELS, **combine, "layers": layers}, DATA)


def differences_left(graph: Graph, rounds: int) -> float:
    """The share of the features' differences between nodes that survives averaging alone: Â X, Â² X and so on."""
    operator, common = normalised(graph.simple), np.sqrt((graph.degrees + 1) / (graph.degrees + 1).sum())
    rows = start = graph.features - np.outer(common, common @ graph.features)  # Â leaves the common part as it is.
    for _ in range(rounds):
        rows = operator @ rows
    return float(np.linalg.norm(rows) / np.linalg.norm(start))


def _measure(training: Recipe) -> tuple[float, float, np.ndarray]:
    """Accuracy, the mean cosine of two nodes' vectors, and their picture. Its scale is kept, so a collapse shows."""
    step = training.train()
    directions = unit_rows(step.vectors)
    points = turned_towards(principal_components(directions, 2)[0], drawing(training.dataset))
    return training.accuracy(step), float(np.mean(directions @ directions.T)), points


def deepen(depths: tuple[int, ...] = DEPTHS, seed: int = 0) -> Record:
    graph = recipe("gcn", 1).dataset.graph
    arrays = {"differences": np.array([differences_left(graph, layers) for layers in depths])}
    for name in METHODS:
        measured = zip(*(_measure(recipe(name, layers).using(seed=seed)) for layers in depths), strict=True)
        for what, values in zip(("accuracy", "likeness", "points"), measured, strict=True):
            arrays[f"{name}_{what}"] = np.array(values)
    return Record(arrays=arrays)


DEEPEN = Study(deepen, {}, quick=False)

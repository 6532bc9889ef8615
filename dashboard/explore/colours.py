"""The ways to colour the pictures, and which rows are drawn as rings."""

from collections.abc import Callable
from functools import partial

import numpy as np

from dashboard.explore.findings import Findings
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.view import colouring as paint
from nrl_core.view.colouring import Colouring, Mark
from nrl_core.view.messages import Marking

OUTLIERS = "Distance from neighbours"
Option = Callable[[], Colouring | None]


def _by_rightness(findings: Findings) -> Colouring | None:
    right, split = findings.is_right(), findings.run.split
    if right is None or split is None:
        return None
    codes = np.full(len(right), 2)
    codes[split.test] = ~right[split.test]
    marks = [
        Mark("Right", paint.BLUE),
        Mark("Wrong", paint.VERMILION, diamond=True),
        Mark("Not tested", paint.PALE_GREY),
    ]
    return paint.by_marks("Prediction", marks, codes)


def _by_outlying(findings: Findings) -> Colouring | None:
    found = findings.outliers()
    return paint.by_value(OUTLIERS, found.arrays["outlier_distance"]) if found else None


def options(data: Dataset, findings: Findings | None) -> dict[str, Option]:
    """The list depends on the data alone, so it holds still during training. Some give nothing until a run is in."""
    labels = data.labels

    def after_training(make: Callable[[Findings], Colouring | None]) -> Option:
        return lambda: make(findings) if findings else None

    def by_prediction(findings: Findings) -> Colouring | None:
        top = findings.run.record.arrays.get("predicted_top")
        return None if top is None or labels is None else paint.by_labels("Predicted class", labels, top)

    offered: dict[str, Option] = {"Class": partial(paint.by_labels, "Class", labels)} if labels else {}
    offered["Cluster"] = after_training(lambda findings: paint.by_cluster(data, findings.clusters()))
    if labels:
        offered |= {"Right and wrong": after_training(_by_rightness), "Predicted class": after_training(by_prediction)}
    if data.level == "graph":
        offered["Number of nodes"] = partial(paint.by_value, "Nodes", np.diff(data.graph.offsets), log=True)
    else:
        offered["Degree"] = partial(paint.by_value, "Degree", data.graph.degrees, log=True)
        offered[OUTLIERS] = after_training(_by_outlying)
    for name, column in data.columns.items():
        make: Callable[..., Colouring] = paint.by_labels if isinstance(column, Labels) else paint.by_value
        offered[f"Column: {name}"] = partial(make, name, column)
    return offered


def chosen(data: Dataset, offered: dict[str, Option], name: str) -> Colouring:
    """The named colouring or, while that is not to be had, the classes or one colour for all."""
    found = offered[name]() or offered.get("Class", lambda: None)()
    return found or paint.plain(data)


def marking(findings: Findings | None) -> Marking | None:
    if findings is None:
        return None
    run = findings.run
    if (unseen := run.inside.get("unseen")) is not None and unseen.any():
        return Marking(unseen, "Never trained on", "Trained on", late=True)
    if run.data.level == "graph" and run.split:
        return Marking(np.isin(np.arange(len(run.vectors)), run.split.test), "Test graph", "Training graph")
    return None

"""The ways to colour the pictures, and which rows are drawn as rings."""

from collections.abc import Callable
from functools import partial

import numpy as np

from dashboard.explore import analyses
from dashboard.explore.findings import Findings
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.view import colouring as paint
from nrl_core.view.colouring import Colouring, Mark
from nrl_core.view.messages import Marking

CLUSTER, COMMUNITY, OUTLIERS = "Cluster", "Leiden community", "Outlier score"
SELECTION = "Selection: "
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


def _by_prediction(findings: Findings) -> Colouring | None:
    labels, top = findings.data.labels, findings.run.record.arrays.get("predicted_top")
    return None if top is None or labels is None else paint.by_labels("Predicted class", labels, top)


def _by_group(findings: Findings, title: str) -> Colouring | None:
    grouping = findings.clusters() if title == CLUSTER else analyses.communities(findings)
    if grouping is None:
        return None
    names = analyses.group_names(findings, grouping)
    return paint.by_cluster(findings.data, grouping, names, title.split()[-1].capitalize())


def _by_centrality(findings: Findings, title: str) -> Colouring | None:
    if (found := analyses.centrality(findings)) is None:
        return None
    values = found.arrays[title.lower()]
    return (
        paint.by_value(f"{title} × n", values * len(values), log=True)
        if title == "PageRank"
        else paint.by_value(title, values)
    )


def _by_selection(name: str, rows: np.ndarray, data: Dataset) -> Colouring:
    others = np.isin(np.arange(data.graph.rows), rows, invert=True).astype(int)
    return paint.by_marks("Selection", [Mark(name, paint.VERMILION), Mark("The rest", paint.PALE_GREY)], others)


def options(data: Dataset, findings: Findings | None) -> dict[str, Option]:
    """Those that need a run are offered only with its findings, so that the box names what the dots show."""
    labels, is_graph = data.labels, data.level == "node"
    offered: dict[str, Option] = {"Class": partial(paint.by_labels, "Class", labels)} if labels else {}
    if findings:
        offered[CLUSTER] = partial(_by_group, findings, CLUSTER)
    elif not labels:
        offered["Nothing"] = partial(paint.plain, data)
    if findings and is_graph and data.graph.edges:
        offered[COMMUNITY] = partial(_by_group, findings, COMMUNITY)
    if findings and "predicted_top" in findings.run.record.arrays:
        offered["Right and wrong"] = partial(_by_rightness, findings)
        offered["Predicted class"] = partial(_by_prediction, findings)
    if is_graph:
        offered["Degree"] = partial(paint.by_value, "Degree", data.graph.degrees, log=True)
    else:
        offered["Number of nodes"] = partial(paint.by_value, "Nodes", np.diff(data.graph.offsets), log=True)
    if findings and is_graph and data.graph.edges:
        offered |= {title: partial(_by_centrality, findings, title) for title in ("PageRank", "Betweenness")}
        offered[OUTLIERS] = partial(_by_outlying, findings)
    for name, column in data.columns.items():
        make: Callable[..., Colouring] = paint.by_labels if isinstance(column, Labels) else paint.by_value
        offered[f"Column: {name}"] = partial(make, name, column)
    kept = analyses.selections(data)
    return offered | {SELECTION + name: partial(_by_selection, name, rows, data) for name, rows in kept.items()}


def chosen(data: Dataset, offered: dict[str, Option], name: str) -> Colouring:
    """One colour for all while a worker is still at the named colouring."""
    return offered[name]() or paint.plain(data)


def marking(findings: Findings | None) -> Marking | None:
    if findings is None:
        return None
    run = findings.run
    if (unseen := run.inside.get("unseen")) is not None and unseen.any():
        return Marking(unseen, "Never trained on", "Trained on", late=True)
    if run.data.level == "graph" and run.split:
        return Marking(np.isin(np.arange(len(run.vectors)), run.split.test), "Test graph", "Training graph")
    return None

"""One table of all that is known about each row: the user's own columns beside what a run found."""

from collections.abc import Mapping

import numpy as np

from nrl_core.analysis.columns import free_name, label_heading, size_column, source_column
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.record import Record
from nrl_core.evaluation.outliers import outliers, why_no_outliers
from nrl_core.runs.run import Run

Table = dict[str, np.ndarray]
"""Text is held in object arrays, and a missing number is NaN."""
OUR_NAMES = (
    *("id", "name", "side", "label", "predicted_label", "split", "cluster", "degree", "nodes"),
    *("x", "y", "z", "layout_x", "layout_y", "community", "pagerank", "betweenness", "outlier_score"),
)


def class_names(labels: Labels, classes: np.ndarray) -> np.ndarray:
    """Of class numbers, with "" for none; or of the rows of a bool matrix."""
    names = np.array([*labels.names, ""], dtype=object)
    if classes.ndim == 2:
        return np.array(["; ".join(names[:-1][row]) for row in classes], dtype=object)
    return names[classes]


def classes_and_clusters(run: Run, clusters: Record | None) -> Table:
    data = run.data
    table = {"id": data.ids} | ({} if data.names is None else {"name": data.names})
    if data.graph.sides is not None:
        table["side"] = np.array(data.side_names, dtype=object)[data.graph.sides.astype(int)]
    if data.labels:
        table["label"] = class_names(data.labels, data.labels.values)
        if "predicted" in run.record.arrays:
            table["predicted_label"] = class_names(data.labels, run.record.arrays["predicted"])
    if run.split:
        table["split"] = np.full(len(data.ids), "", dtype=object)
        for part, rows in vars(run.split).items():
            table["split"][rows] = part
    if clusters:
        table["cluster"] = clusters.arrays["clusters"] + 1
    return table | dict([size_column(data)])


def structure(run: Run, centrality: Record | None, communities: Record | None) -> Table:
    graph, table = run.data.graph, {}
    if communities:
        table["community"] = communities.arrays["clusters"] + 1
    if centrality:
        table |= {name: centrality.arrays[name] for name in ("pagerank", "betweenness")}
    if not why_no_outliers(graph):
        table["outlier_score"] = outliers(graph, run.vectors, run.record.facts["metric"]).arrays["outlier_distance"]
    return table


def own_columns(data: Dataset) -> Table:
    table: Table = {}
    for name, column in data.columns.items():
        values = class_names(column, column.values) if isinstance(column, Labels) else column
        table[free_name(name, [*OUR_NAMES, *table])] = values
    return table


def consumed_columns(data: Dataset, taken: Table) -> Table:
    """The user's columns that became the label, or features too many to colour by."""
    table: Table = {}
    if data.labels and (heading := label_heading(data)) not in ("", "label"):
        table[free_name(heading, [*OUR_NAMES, *taken])] = class_names(data.labels, data.labels.values)
    features = data.graph.features
    if isinstance(features, np.ndarray) and data.level == "node":
        for name, values in zip(data.feature_names, features.T, strict=False):
            if source_column(data, name) is None:
                table[free_name(name, [*OUR_NAMES, *taken, *table])] = values
    return table


def selection_columns(rows: int, selections: Mapping[str, np.ndarray]) -> Table:
    return {f"selection: {name}": np.isin(np.arange(rows), kept).astype(int) for name, kept in selections.items()}

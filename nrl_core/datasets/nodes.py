"""From the rows of a node table to names, labels, features and columns to colour by."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nrl_core.base.dataset import Dataset, Labels
from nrl_core.datasets.cleaning import class_labels
from nrl_core.datasets.limits import check_limit, check_shape
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.table import ROW_INDEX, Table, as_labels

MOST_COLOURINGS = 40
"""Where there are more feature columns than this, they are not offered as colours."""


def keyed(table: Table, ids: pd.Index, notes: Notes) -> tuple[Table, pd.Index]:
    """Of rows with these ids: those that have one, the first of each, and their ids."""
    empty, repeated = np.asarray(ids == ""), ids.duplicated()
    notes.count_of(int(empty.sum()), table.unit, f"Skipped {{}} without an id in {table.name}.")
    notes.count_of(int((repeated & ~empty).sum()), table.unit, f"Skipped {{}} repeating an id in {table.name}.")
    kept = ~empty & ~repeated
    check_limit(table.name, "nodes", int(kept.sum()))
    return replace(table, cells=table.cells[kept]), ids[kept]


def aligned(table: Table, keys: pd.Index, ids: pd.Index) -> Table:
    """A row for each of `ids` in turn, empty where `keys` lacks it."""
    if keys.equals(ids):
        return table
    cells = table.cells.set_axis(keys).reindex(ids)
    words = {column: "" for column, dtype in cells.dtypes.items() if dtype.kind not in "iuf"}
    return replace(table, cells=cells.fillna(words).set_axis(pd.RangeIndex(1, len(ids) + 1)))


def described(dataset: Dataset, table: Table, options: ReadOptions, notes: Notes) -> Dataset:
    """The data set with what the table, which has a row for each node in turn, says of its nodes."""
    names, labels, features = None, dataset.labels, dataset.graph.features
    if options.name_column:
        given = table.text(options.name_column).to_numpy(object)
        names = np.where(given == "", dataset.ids, given)
    if options.label:
        labels = class_labels(table, options.label, notes)
        notes.count_of(len(dataset.ids) - len(labels.known), "node", f"Left {{}} with no {options.label} unlabelled.")
    wanted = options.features or ()
    blocks = [_feature(table, column, notes) for column in wanted]
    if blocks:
        features = np.hstack([values for values, _ in blocks])
    taken = {options.id_column, options.name_column, options.label, ROW_INDEX}
    taken |= set(wanted if len(wanted) > MOST_COLOURINGS else ())
    columns = {column: _colouring(table, column) for column in table.columns if column not in taken}
    for column, values in columns.items():
        if isinstance(values, Labels) and (word := table.stray_word(column)):
            notes.append(f"Read the column {column} as words, not numbers, because it holds {word[:40]!r}.")
    shown = ", ".join(wanted) if len(wanted) <= 6 else f"{len(wanted):,} columns"
    return replace(
        dataset,
        graph=replace(dataset.graph, features=features),
        card=replace(dataset.card, labels=options.label or "", features=shown),
        names=names,
        feature_names=tuple(name for _, block_names in blocks for name in block_names),
        labels=labels if labels and labels.names else None,
        columns={name: values for name, values in columns.items() if not isinstance(values, Labels) or values.names},
    )


def one_hot(name: str, codes: np.ndarray, classes: int) -> np.ndarray:
    """A column for each class. A negative code gives a row of zeros."""
    check_shape(name, len(codes), classes)
    matrix, rows = np.zeros((len(codes), classes), dtype=np.float32), np.flatnonzero(codes >= 0)
    matrix[rows, codes[rows]] = 1
    return matrix


def _colouring(table: Table, column: str) -> Labels | np.ndarray:
    if column in table.categories or not table.is_numeric(column):
        return as_labels(table.text(column))
    values = table.numbers(column)[0]
    return np.where(np.abs(values) <= np.finfo(np.float32).max, values, np.nan)


def _feature(table: Table, column: str, notes: Notes) -> tuple[np.ndarray, list[str]]:
    """The column as one feature, or as one for each of its categories, and their names."""
    values = _colouring(table, column)
    if isinstance(values, Labels):
        matrix = one_hot(f"The column {column} of {table.name}", values.values, len(values.names))
        return matrix, [f"{column} = {name}" for name in values.names]
    missing = np.isnan(values)
    notes.count_of(int(missing.sum()), "missing value", f"Filled {{}} of {column} with the mean.")
    mean = 0 if missing.all() else values[~missing].mean()
    return np.where(missing, mean, values).astype(np.float32)[:, None], [column]

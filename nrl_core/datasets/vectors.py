"""Vectors trained elsewhere, matched to the rows of a data set."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nrl_core.base.dataset import Dataset
from nrl_core.base.escaping import as_words, not_formulas
from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.files import open_file
from nrl_core.datasets.formats.detect import node_table
from nrl_core.datasets.formats.matrices import as_features, read_npy
from nrl_core.datasets.header_signs import is_number
from nrl_core.datasets.nodes import keyed
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.roles.node_columns import id_matches, own_id_column
from nrl_core.datasets.table import ROW_INDEX, Table
from nrl_core.errors import InputError


class Vectors(NamedTuple):
    vectors: np.ndarray
    """Float32, a row for each row of the data set."""
    notes: tuple[str, ...]


def read_vectors(source: Any, data: Dataset) -> Vectors:
    """Read word2vec text, a table or a `.npy` array. Rows are matched by id or name, or else taken in order."""
    file, notes = open_file(source), Notes()
    if file.content.startswith(b"\x93NUMPY"):
        return _in_order(file.name, read_npy(file), data, notes)
    ids = pd.Index(data.ids, dtype="str")
    table = node_table(file, ReadOptions(), ids, notes)
    if own_id_column(table) in ("", ROW_INDEX):
        return _in_order(file.name, _values(table, ""), data, notes)
    spellings = (data.ids, data.display_names, not_formulas(data.ids), as_words(data.ids))
    indexes = [pd.Index(each, dtype="str") for each in spellings]
    matches = [(match, column, called) for called in indexes for column, match in id_matches(table, called).items()]
    _, column, called = max(matches, key=lambda match: match[0], default=(0, table.columns[0], ids))
    count = int(called.isin(table.text(column)).sum())
    if 2 * count < len(ids):
        raise InputError(
            f"{file.name} has vectors for only {count:,} of the {len(ids):,} ids, which look like {ids[0]!r}."
        )
    table, listed = keyed(table, pd.Index(table.text(column)), notes)
    values, rows = _values(table, column), listed.get_indexer(called)
    vectors = values[rows]
    vectors[rows < 0] = vectors[rows >= 0].mean(axis=0)
    notes.count_of(int((rows < 0).sum()), "id", f"Gave the mean vector to {{}} that {file.name} lacks.")
    notes.count_of(int((~listed.isin(called)).sum()), "vector", "Skipped {} whose id is not in the data.")
    return Vectors(vectors, tuple(notes))


def _values(table: Table, id_column: str) -> np.ndarray:
    """Every column that starts with a number, apart from ids and labels."""
    skipped = {id_column, ROW_INDEX, *known.find(table.columns, known.IDS + known.NAMES + known.CLASSES)}
    columns = [name for name in table.columns if name not in skipped and is_number(str(table.cells[name].iloc[0]))]
    if not columns:
        raise InputError(f"{table.name} has no columns of numbers to read as vectors.")
    values = np.column_stack([table.numbers(column)[0] for column in columns])
    wrong = ~(np.abs(values) <= np.finfo(np.float32).max).all(axis=1)
    if wrong.any():
        raise InputError(f"{table.place(int(wrong.argmax()))}: a vector needs {len(columns)} finite numbers.")
    return values.astype(np.float32)


def _in_order(name: str, values: np.ndarray, data: Dataset, notes: Notes) -> Vectors:
    if values.ndim != 2 or values.dtype.kind not in "biuf" or len(values) != len(data.ids) or not values.size:
        raise InputError(f"{name} has no ids, so it needs {len(data.ids):,} rows of numbers, not {values.shape}.")
    notes.append(f"{name} has no ids, so its rows were taken in the order of the data.")
    return Vectors(np.asarray(as_features(name, values, len(values))), tuple(notes))

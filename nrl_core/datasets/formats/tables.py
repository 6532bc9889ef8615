"""Telling a list of edges from an adjacency matrix and from a table of vectors."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.content import Content
from nrl_core.datasets.edge_columns import text_twins
from nrl_core.datasets.formats.matrices import matrix_content
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import Layout, ReadOptions
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError

WIDE = 8
"""A table of numbers with more columns than this is hardly a list of edges."""


def table_content(table: Table, options: ReadOptions, notes: Notes, **stated: Any) -> Content:
    if options.read_as == "matrix" or not (options.read_as or options.source_column or stated.get("read_as")):
        table = _names_first(table)
    layout = options.read_as or stated.get("read_as") or ("edges" if options.source_column else _layout(table))
    stated |= {"read_as": layout, "header": table.has_header}
    if layout == "vectors":
        return Content(table.name, None, table, stated, notes)
    if layout == "edges":
        return Content(table.name, table, None, stated, notes)
    content = _matrix(table)
    return replace(content, stated=content.stated | stated, notes=Notes(notes + content.notes))


def _names_first(table: Table) -> Table:
    """A matrix with the names of its rows in the last column gets them in the first. Other tables stay as they are."""
    columns = table.columns
    if len(table.cells) > 2 * len(columns) or not table.is_numeric(columns[0]) or _is_named_matrix(table):
        return table
    moved = replace(table, cells=table.cells[[columns[-1], *columns[:-1]]])
    return moved if _is_named_matrix(moved) else table


def _is_named_matrix(table: Table) -> bool:
    """Whether the first column names the rows of a matrix."""
    if table.has_header:
        return not known.find_ends(table.columns, known.SURE_ENDS) and _columns_name_rows(table)
    names, *columns = table.columns
    if not _is_square(table, columns) or table.is_numeric(names) or not table.cells[names].is_unique:
        return False
    # Named vectors can happen to be square too, but they have no zeros.
    values = np.nan_to_num(_values(table, columns))
    return bool((values >= 0).all() and not values.all())


def _is_square(table: Table, columns: list[str]) -> bool:
    """A small square of numbers may be a few edges, so it must also look like an adjacency matrix."""
    if not (len(columns) == len(table.cells) > 2 and all(map(table.is_numeric, columns))):
        return False
    values = _values(table, columns)
    return len(columns) > 4 or not values.diagonal().any() or (np.array_equal(values, values.T) and not values.all())


def _layout(table: Table) -> Layout:
    columns = table.columns
    if table.has_header and known.find_ends(columns, known.SURE_ENDS):
        return "edges"
    if _is_named_matrix(table) or _is_square(table, columns):
        return "matrix"
    if known.find_ends(columns) or len(columns) < 3 or text_twins(table):
        return "edges"
    has_row_names = table.has_header and columns[0] == "column 1" and not table.is_numeric(columns[0])
    if has_row_names and all(map(table.is_numeric, columns[1:])):
        return "matrix" if np.isin(np.nan_to_num(_values(table, columns[1:])), (0, 1)).all() else "vectors"
    # Ids are words or whole numbers, so a second column of fractions holds no targets.
    second = table.numbers(columns[1], 100)[0]
    if table.is_numeric(columns[1]) and (np.isfinite(second) & (second != second.round())).any():
        return "vectors"
    is_wide = len(columns) > WIDE and not known.find_twins(columns[:2])
    return "vectors" if is_wide and all(map(table.is_numeric, columns[1:-1])) else "edges"


def _columns_name_rows(table: Table) -> bool:
    """Whether most headings are also the names of rows, and most names of rows are headings."""
    headings = {column.casefold() for column in table.columns[1:]}
    if len(table.cells) > 2 * len(headings):
        return False
    shared = headings & {name.casefold() for name in table.text(table.columns[0])}
    return 2 * len(shared) > max(len(headings), len(table.cells), 2)


def _matched(table: Table, ids: list[str]) -> list[str]:
    """The column of each row, in any letter case. A stray one is more likely a slip than a second kind of node."""
    exact = set(table.columns[1:])
    folded = {column.casefold(): column for column in table.columns[1:]}
    columns = [name if name in exact else folded.get(name.casefold(), "") for name in ids]
    if "" in columns:
        row = columns.index("")
        raise InputError(f"{table.place(row)}: the matrix has no column for the row {ids[row]!r}.")
    if stray := exact.difference(columns):
        raise InputError(f"{table.name}: the matrix has no row for the column {min(stray)!r}.")
    return columns


def _values(table: Table, columns: list[str]) -> np.ndarray:
    """The cells as numbers, with NaN where they are empty."""
    values = np.empty((len(table.cells), len(columns)))
    for at, column in enumerate(columns):
        values[:, at], wrong = table.numbers(column)
        if wrong.any():
            row = int(wrong.argmax())
            raise InputError(f"{table.place(row)}: {table.cells[column].iloc[row]!r} under {column} is not a number.")
    return values


def _matrix(table: Table) -> Content:
    columns = table.columns
    is_square = len(columns) == len(table.cells) and table.is_numeric(columns[0])
    ids = column_ids = columns if table.has_header else None
    if not is_square and (table.has_header or not table.is_numeric(columns[0])):
        ids, columns = table.text(columns[0]).tolist(), columns[1:]
        if pd.Index(ids).has_duplicates:
            row = int(pd.Index(ids).duplicated().argmax())
            raise InputError(f"{table.place(row)}: the matrix has a second row called {ids[row]!r}.")
        if table.has_header and _columns_name_rows(table):
            columns, column_ids = _matched(table, ids), ids
        else:
            column_ids = columns if table.has_header else ids if len(ids) == len(columns) else None
    values = _values(table, columns)
    if ids == column_ids and len(values) == len(columns):
        # People often fill in one half of a symmetric matrix and leave the other blank.
        upper = np.triu_indices(len(values), 1)
        if np.isnan(values[upper]).all() or np.isnan(values.T[upper]).all():
            values = np.fmax(values, values.T)
    return matrix_content(table.name, np.where(np.isnan(values), 0, values), ids, column_ids, table.cells.index)

"""Telling a list of edges from an adjacency matrix and from a table of vectors."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import Answer, QuestionError
from nrl_core.datasets.content import Content
from nrl_core.datasets.formats.matrices import matrix_content
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import Layout, ReadOptions
from nrl_core.datasets.roles.ends import declared_ends, ranked_pairs
from nrl_core.datasets.roles.evidence import columns_of
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError

WIDE = 8
"""A table of numbers with more columns than this is hardly a list of edges."""
WIDEST_DOUBT = 12
_VECTORS = Answer("A vector, to be linked to its nearest", {"read_as": "vectors"})


def table_content(table: Table, options: ReadOptions, notes: Notes, **stated: Any) -> Content:
    if options.read_as == "matrix" or not (options.read_as or options.source_column or stated.get("read_as")):
        table = _names_first(table)
    layout = options.read_as or stated.get("read_as") or ("edges" if options.source_column else _layout(table))
    stated["header"] = table.has_header
    if layout in ("edges", "lists"):
        return Content(table.name, table, None, stated, notes, encoding=table.encoding)
    stated["read_as"] = layout
    if layout == "vectors":
        return Content(table.name, None, table, stated, notes, encoding=table.encoding)
    content = _matrix(table)
    return replace(content, stated=content.stated | stated, notes=Notes(notes + content.notes), encoding=table.encoding)


def edge_likeness(table: Table, title: str = "") -> float:
    """How much a table looks like edges and not like nodes: from below 0 for a row per node, to 3 for named ends."""
    hint = 0.4 * (("edge" in title.lower()) - ("node" in title.lower() or "vert" in title.lower()))
    if len(table.columns) < 2:
        return -3
    if declared_ends(table) or _is_named_matrix(table) or _is_square(table, table.columns):
        return 3 + hint
    best = ranked_pairs(table)[0]
    ends = (best.source, best.target)
    has_key = any(column.is_unique and len(column.cells) > 1 for column in ends)
    is_named = known.are_ends(best.source.heading, best.target.heading)
    if is_named or (best.overlap > 0.25 and best.evidence > 3):
        # People with a mentor each are a graph too, but beside another table they are its nodes.
        return (0.5 if has_key and not is_named else 2.5) + hint
    keys = [column for column in columns_of(table) if column.is_unique and not column.is_row_index]
    if any(known.plain(column.heading) in known.IDS for column in keys):
        return -1 + hint
    return (0 if has_key else 1.5) + hint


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
    if declared_ends(table):
        return "edges"
    if _is_named_matrix(table) or _is_square(table, columns):
        return "matrix"
    if known.find_ends(columns) or len(columns) < 3:
        return "edges"
    if layout := _rectangle_layout(table):
        return layout
    # Ids are words or whole numbers, so a second column of fractions holds no targets.
    is_wide = len(columns) > WIDE and not known.find_twins(columns[:2]) and all(map(table.is_numeric, columns[1:-1]))
    if not is_wide and columns_of(table, columns[1:2])[0].form != "fraction":
        return "edges"
    if len(columns) > WIDEST_DOUBT and is_wide:
        return "vectors"
    best = ranked_pairs(table)[0]
    ends = (best.source, best.target)
    if best.is_text and (best.overlap or known.are_ends(*best.names)):
        return "edges"
    if all(column.form == "whole" for column in ends) and best.overlap > 0.2 and best.evidence > 3:
        edges = Answer("An edge", {"read_as": "edges"})
        raise QuestionError(f"What does a row of {table.name} hold?", (edges, _VECTORS))
    return "vectors"


def _rectangle_layout(table: Table) -> Layout | None:
    """For numbers in rows that may have names. Ticks, or mostly gaps, link rows to columns; the rest are vectors."""
    first, *others = columns_of(table)
    has_names = first.is_unique and (first.form == "text" or first.is_row_index)
    cells = others if has_names else [first, *others]
    if len(cells) < 2 or not all(column.form in ("whole", "fraction", "blank") for column in cells):
        return None
    values = np.concatenate([column.numbers for column in cells])
    if np.isin(values, (0, 1)).all() and len(table.cells) > 1 and (has_names or not table.has_header):
        return "matrix" if len(cells) > 2 or first.is_row_index else None
    if not (has_names and first.form == "text" and table.has_header):
        return None
    size = len(cells) * len(first.cells)
    if len(cells) > 2 and (values >= 0).all() and np.count_nonzero(values) < 0.6 * size:
        if len(values) < 0.6 * size:
            return "matrix"
        matrix = Answer("Edges from the row to the columns", {"read_as": "matrix"})
        raise QuestionError(f"What does a row of {table.name} hold?", (matrix, _VECTORS))
    return "vectors" if first.is_row_index else None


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

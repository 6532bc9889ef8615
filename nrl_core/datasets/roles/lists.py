"""Rows that name a node and then several of its neighbours, in further columns or in one cell."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import Answer, QuestionError, advice
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import Layout
from nrl_core.datasets.roles.ends import MOST_CANDIDATES, declared_ends
from nrl_core.datasets.roles.evidence import Column, columns_of
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError

LIST_MARKS = ";|,"
BRACKETS = "[ ]"
"""Stands for a mark where the cells are Python or JSON lists."""
_ITEM = r"\d+|'[^']*'|\"[^\"]*\""
_BRACKETED = rf"\[(({_ITEM})(, ?({_ITEM}))*)?\]"
_ANSWERS = (
    Answer("An edge to each one listed", {"read_as": "lists"}),
    Answer("One edge in each row", {"read_as": "edges"}),
)


def list_columns(table: Table, source: str | None = None) -> list[Column]:
    """The column that names a row's node, followed by those that seem to name its neighbours."""
    columns = [column for column in columns_of(table) if column.form in ("whole", "text")]
    if not table.has_header or len(columns) < 2:
        return columns
    columns = [column for column in columns if not (column.is_row_index and column.form == "whole")]
    owners = [column for column in columns[:MOST_CANDIDATES] if source in (None, column.name)]
    return max(([owner, *_neighbours(owner, columns)] for owner in owners), key=len, default=[])


def _neighbours(owner: Column, columns: list[Column]) -> list[Column]:
    """Later columns with the owner's ids. Numbers meet by chance, so they need headings like Friend 1, Friend 2."""
    later = [column for column in columns[columns.index(owner) + 1 :] if column.form == owner.form]
    sharing = [column for column in later if 4 * len(column.values & owner.values) >= len(column.values)]
    stems = {known.stem(column.name) for column in sharing if column.name[-1].isdigit()}
    numbered = [column for column in later if column.name[-1].isdigit() and known.stem(column.name) in stems]
    return [column for column in later if column in numbered or (column in sharing and owner.form == "text")]


def list_layout(table: Table) -> Layout:
    """`lists` or `edges`, for a table that is one of the two."""
    if len(table.columns) < 3 or declared_ends(table):
        return "edges"
    columns = list_columns(table)
    if len(columns) < 3:
        return "edges"
    owner, *others = columns
    filled = np.column_stack([column.cells != "" for column in columns])
    lengths = set(filled.sum(axis=1))
    is_ragged = len(lengths) > 1 and bool((filled[:, :-1] >= filled[:, 1:]).all())
    listed = set().union(*(column.values for column in others))
    if owner.form == "text" and all(column.form == "text" for column in others):
        # The cells after the first two must be ids too, not kinds of edge.
        further = set().union(*(column.values for column in others[1:]))
        if not further & (owner.values | others[0].values) or not listed & owner.values:
            return "edges"
        if not table.has_header and not is_ragged and not others[0].values & (owner.values | further):
            return "edges"
        is_sure = owner.is_unique or is_ragged
    else:
        # An edge's number, or a weight, is now and then equal to an end. A node does not list itself.
        has_loops = any((column.cells == owner.cells).any() for column in others)
        is_long = is_ragged and len(columns) > 3 and len(lengths) > 2
        if has_loops or not owner.is_unique or 5 * len(listed & owner.values) < 3 * len(owner.values):
            return "edges"
        if not is_long and (not table.has_header or known.find_ends(table.columns) or known.is_id(owner.heading)):
            return "edges"
        is_sure = is_ragged or (known.kind(owner.heading) is not None)
    if is_sure:
        return "lists"
    names = ", ".join(column.name for column in columns[:5])
    raise QuestionError(f"The columns {names} of {table.name} share their ids. What does a row stand for?", _ANSWERS)


def list_mark(table: Table, source: str, target: str) -> str:
    """What separates several ids in the target's cells, if anything does. Listed ids turn up in other cells too."""
    owner, column = columns_of(table, (source, target))
    if column.values and all(re.fullmatch(_BRACKETED, cell) for cell in column.values):
        return BRACKETS
    for mark in LIST_MARKS if column.form == "text" else ():
        lists = [[part.strip() for part in cell.split(mark)] for cell in column.values if mark in cell]
        if not lists or not all(map(all, lists)) or any(mark in cell for cell in owner.values):
            continue
        parts = [part for items in lists for part in set(items)]
        is_alone_too = not (column.values | owner.values).isdisjoint(parts)
        # Names such as "Doe, John" all have two parts, and share some.
        is_name = mark == "," and not is_alone_too and all(len(items) == 2 for items in lists)
        if not is_name and (is_alone_too or len(set(parts)) < len(parts)):
            return mark
    return ""


def cell_layout(table: Table, source: str, target: str, notes: Notes) -> Layout:
    """`lists` where the targets are lists, such as a paper's authors."""
    mark = list_mark(table, source, target)
    if mark and declared_ends(table):
        notes.append(f"Kept cells of {target} that hold “{mark}” whole; if they are lists, {advice(read_as='lists')}.")
    elif mark == ",":
        raise QuestionError(f"Some cells under {target} in {table.name} hold commas. Are they lists?", _ANSWERS)
    elif mark:
        return "lists"
    return "edges"


def unfolded(table: Table, source: str, targets: list[str], notes: Notes) -> Table:
    """A row for each neighbour, under the first target's heading. A node with none keeps one row."""
    cells = pd.concat([table.text(target) for target in targets]).sort_index(kind="stable")
    mark = list_mark(table, source, targets[0])
    if not mark and len(targets) == 1:
        mark = next((mark for mark in LIST_MARKS if cells.str.contains(mark, regex=False).any()), "")
    if mark == BRACKETS:
        cells = cells.str.findall(_ITEM).explode().fillna("").astype("str").str.strip("'\"")
    elif mark:
        cells = cells.str.split(mark, regex=False).explode().astype("str").str.strip()
    has_any = (cells != "").groupby(level=0).transform("any")
    cells = cells[(cells != "") | (~has_any & ~cells.index.duplicated())]
    where = f"{targets[0]}, split at “{mark}”" if len(targets) == 1 and mark else ", ".join(targets[:6])
    if table.has_header:
        notes.append(f"Linked each {source} to every node under {where}{' and so on' if len(targets) > 6 else ''}.")
    else:
        notes.append("Linked the first node of each row to every other.")
    rows = table.cells.drop(columns=targets[1:]).loc[cells.index]
    return replace(table, cells=rows.assign(**{targets[0]: cells.array}))


def with_cytoscape_ends(table: Table, notes: Notes) -> Table:
    """Cytoscape's edge table has no columns of ends, only names such as `A (pp) B`."""
    if not table.has_header or known.find_ends(table.columns):
        return table
    for column in known.find(table.columns, ("name", "sharedname")):
        if not table.text(column).iloc[:100].str.fullmatch(r".+ \(.+\) .+").all():
            continue
        kinds = [table.text(each) for each in known.find(table.columns, ("interaction", "sharedinteraction"))]
        between = "|".join(map(re.escape, kinds[0].unique())) if kinds else r"[^()]+"
        parts = table.text(column).str.split(rf" \((?:{between})\) ", regex=True)
        if (odd := (parts.str.len() != 2).to_numpy()).any():
            raise InputError(
                f"{table.place(int(odd.argmax()))}: its ends stand only in {column}, and cannot be told apart there; "
                "export the network as SIF or GraphML."
            )
        notes.append(f"Took each edge's source and target from its {column}.")
        ends = {end: parts.str[at].astype("str") for at, end in enumerate(("source", "target"))}
        return replace(table, cells=table.cells.assign(**ends))
    return table

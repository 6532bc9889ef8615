"""Finding where a table starts in a grid of cells, and whether its first row names the columns."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import Answer, QuestionError, advice
from nrl_core.datasets.header_signs import (
    Rows,
    are_units,
    cell_count,
    has_known_names,
    is_mentioned,
    is_number,
    lacks_corner,
    recurs,
    tops_numbers,
)
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.roles.evidence import shape
from nrl_core.datasets.table import Table, column_names
from nrl_core.datasets.times import DATE
from nrl_core.errors import InputError

MOST_TITLES = 20
SAMPLE = 60


def with_header(grid: Table, header: bool | None, notes: Notes, node_ids: pd.Index | None = None) -> Table:
    """Drop empty rows and titles, and name the columns. `node_ids` marks a table about those nodes."""
    cells, filled = grid.cells, (grid.cells != "").to_numpy()
    if not filled.any():
        raise InputError(f"{grid.name} is empty.")
    kept = np.flatnonzero(filled.any(axis=1))
    rows = cells.iloc[kept[:SAMPLE]].to_numpy().tolist()
    top, named = _start(rows, np.diff(kept[:SAMPLE], prepend=-1) > 1, node_ids)
    # A row of units stands right above numbers, so it looks more like the header than the header does.
    above = rows[top - 1]
    if top and has_known_names(above, rows[top + 1 :], node_ids is not None) and are_units(above, rows[top:], node_ids):
        top -= cell_count(above) > cell_count(rows[top])
    if header is not None:
        named = header
    elif node_ids is not None and not named:
        named = not any(is_number(cell) or cell in node_ids for cell in rows[top])
    elif not named and len(kept) > top + 1:
        named = _is_strange_row(grid, kept[top:], rows[top:], notes)
    notes.count_of(top, "row", f"Skipped {{}} above the table in {grid.name}.")
    body = kept[top + named :]
    if named and are_units(rows[top], rows[top + 1 :], node_ids):
        notes.append(f"Skipped the row of units under the header of {grid.name}.")
        body = body[1:]
    if len(body) > 2 and _is_total(cells, body):
        notes.append(f"Skipped the row of totals at the end of {grid.name}.")
        body = body[:-1]
    if not len(body):
        raise InputError(f"{grid.name} has a header but no rows below it.")
    names = [name.lstrip("#% ") for name in rows[top]] if named else [""] * cells.shape[1]
    used = np.flatnonzero(filled[body].any(axis=0) | np.array(names, dtype=bool))
    if named and len(used) > 1 and lacks_corner(names, rows[top + 1 :], node_ids):
        names = ["", *names[:-1]]
    if named and grid.ragged:
        _check_overflow(grid, body, filled[body, max(at for at, name in enumerate(["?", *names]) if name) :])
    if node_ids is None:
        _check_unsplit(grid, body[filled[body].sum(axis=1) == 1] if not filled[body, :2].all() else body[:0])
    cells = cells.set_axis(column_names(names), axis=1).iloc[body, used]
    if named and known.find_ends(names, known.SURE_ENDS):
        again = np.logical_and.reduce([cells.iloc[:, at] == rows[top][column] for at, column in enumerate(used)])
        notes.count_of(int(again.sum()), "row", f"Skipped {{}} repeating the header in {grid.name}.")
        cells = cells[~again] if again.any() else cells
    return replace(grid, cells=cells, has_header=named)


def first_look(grid: Table, node_ids: pd.Index | None = None) -> Table | None:
    """The table in a grid, if there is one, only to judge what it holds. A first row in doubt counts as a header."""
    try:
        return with_header(grid, None, Notes(), node_ids)
    except QuestionError:
        return with_header(grid, True, Notes(), node_ids)
    except InputError:
        return None


def _is_strange_row(grid: Table, kept: np.ndarray, rows: Rows, notes: Notes) -> bool:
    """Whether a first row of words that no other row mentions is the header. Where it could be an edge, this asks."""
    first, below = rows[0], rows[1:]
    words = [cell for cell in first if cell]
    if len(words) < 2 or any(map(is_number, words)) or any(re.fullmatch(DATE, word) for word in words):
        return False
    if not set(words).isdisjoint(cell for row in below for cell in row) or grid.cells.iloc[kept[1:]].isin(words).any(
        axis=None
    ):
        return False
    shapes = [{shape(row[at]) for row in below if row[at]} for at in range(len(first))]
    unlike = [shape(cell) not in others for cell, others in zip(first, shapes, strict=True) if cell and others]
    are_kinds = all(known.kind(word) is not None for word in words[:2]) and not any(map(str.isdigit, "".join(words)))
    is_patterned = all(len(each) == 1 for each in shapes if each) and len(below) > 1
    if are_kinds or (unlike and all(unlike) and is_patterned):
        notes.append(f"Took the first row of {grid.name} for its header; if it is an edge, {advice(header=False)}.")
        return True
    mentions = Counter(cell for row in below for cell in row[:2])
    lonely = sum(all(mentions[cell] == 1 for cell in row[:2]) for row in below)
    is_code = not any(unlike) and all(any(map(str.isdigit, word)) for word in words[:2])
    if is_code or (2 * lonely >= len(below) and len(kept) <= SAMPLE):
        if len(below) > 1:
            notes.append(f"Took the first row of {grid.name} for an edge; if it is the header, {advice(header=True)}.")
        return False
    raise QuestionError(
        f"No other row of {grid.name} mentions “{words[0][:40]}” or “{words[1][:40]}”. What is its first row?",
        (Answer("Column names", {"header": True}), Answer("An edge", {"header": False})),
    )


def _check_unsplit(grid: Table, lone: np.ndarray) -> None:
    """A row of one cell such as `Bo Cy`, made of nodes of other rows, was typed with another separator."""
    for position in lone[:SAMPLE]:
        cell = max(grid.cells.iloc[position])
        parts = re.split(r"\s*[,;|\t]\s*|\s+-\s+|\s+", cell)
        if len(parts) > 1 and all(grid.cells.isin([part]).any(axis=None) for part in parts[:2]):
            raise InputError(f"{grid.place(position)}: {cell[:60]!r} is not split as the other rows are.")


def _is_total(cells: pd.DataFrame, body: np.ndarray) -> bool:
    """Whether the last row is a word for a sum, used nowhere else, followed by numbers only."""
    word, *rest = filter(None, cells.iloc[body[-1]])
    return known.plain(word) in known.TOTALS and all(map(is_number, rest)) and (cells == word).to_numpy().sum() == 1


def _check_overflow(grid: Table, body: np.ndarray, beyond_header: np.ndarray) -> None:
    """A separator inside a name or a number shifts the cells of its row, which would otherwise go unnoticed."""
    overflows = beyond_header.any(axis=1)
    if overflows.any() and not overflows.all():
        place = grid.place(body[overflows.argmax()])
        raise InputError(
            f"{place}: it has more cells than the header; put quotes around a cell that holds a separator."
        )


def _start(rows: Rows, after_gap: np.ndarray, node_ids: pd.Index | None) -> tuple[int, bool]:
    """How many title rows there are, and whether a header follows them."""
    widths = [cell_count(row) for row in rows]
    tops = range(min(len(rows), MOST_TITLES))
    sure = [top for top in tops if known.find_ends(rows[top], known.SURE_ENDS)]
    # A title such as "Calls from A to B" holds these words too, but has more of them than the header.
    top = min(sure, key=widths.__getitem__, default=-1)
    if top == 0 or (top > 0 and not recurs(rows[top], [row for row in rows[top:] if row != rows[top]])):
        return top, True
    for top in reversed(tops):
        row, below = rows[top], rows[top + 1 :]
        is_new_shape = widths[top] not in widths[:top]
        if widths[top] > 1 and (
            ((is_new_shape or after_gap[top]) and has_known_names(row, below, node_ids is not None))
            or (is_new_shape and tops_numbers(row, below))
        ):
            return top, True
    if max(widths) == 1:
        return 0, known.plain(max(rows[0])) in known.IDS
    top = next(top for top, width in enumerate(widths) if width > 1)
    if node_ids is None and len(rows) > top + 2 and widths[top] > max(widths[top + 1 :]):
        top += not any(map(is_number, rows[top])) and not is_mentioned(rows[top], rows[top + 1 :])
    return top, False

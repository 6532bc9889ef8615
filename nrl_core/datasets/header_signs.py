"""Signs that a row of text cells names the columns below it, or gives their units."""

import re
from collections.abc import Sequence

import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.times import DATE

_NUMBER = re.compile(r"[-+−]?(\d[\d., \u00a0\u202f']*|\.\d+)(e[-+]?\d+)?|-?inf", re.IGNORECASE)
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|[-–—]+|units?:?|text|str(ing)?|chr|ids?|names?|int(eger)?|float|number", re.IGNORECASE
)
"""What a row of units or of types has in a column of nodes."""
Rows = Sequence[Sequence[str]]


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def cell_count(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def recurs(row: Sequence[str], below: Rows) -> bool:
    """Whether the row starts with a node that later rows mention too."""
    return not {cell for cell in row[:2] if cell}.isdisjoint(cell for other in below for cell in other[:2])


def is_mentioned(row: Sequence[str], below: Rows) -> bool:
    return not set(filter(None, row)).isdisjoint(cell for other in below for cell in other)


def _are_distinct(cells: Sequence[str]) -> bool:
    return bool(cells) and all(cells) and len(set(cells)) == len(cells)


def _are_numbers(cells: Sequence[str]) -> bool:
    numeric = [is_number(cell) or bool(re.fullmatch(DATE, cell)) for cell in cells if cell]
    return bool(numeric) and numeric[0] and sum(numeric) >= 0.75 * len(numeric)


def has_known_names(row: Sequence[str], below: Rows, of_nodes: bool) -> bool:
    if _heads_matrix(row, below) or (known.plain(row[0]) in known.IDS and not recurs(row[:1], below)):
        return True
    if any(map(is_number, row)) or recurs(row, below):
        return False
    if not row[0] and all(row[1:3]) and _are_distinct([other[0] for other in below]):
        return True  # The corner above a row index.
    if not below and all(known.kind(cell) is not None and known.is_id(cell) for cell in row[:2]):
        return True
    if twins := known.find_twins(row):
        stem = known.plain(twins[0])[:-1]
        if len(stem) > 1 and not any(known.plain(cell).startswith(stem) for other in below for cell in other[:2]):
            return True
    return bool(
        known.find_ends(row) or known.find(row, known.IDS if of_nodes else ("weight", "label", "class", "type"))
    )


def tops_numbers(row: Sequence[str], below: Rows) -> bool:
    """Text above a column of numbers, or the `,0,1,2` with which pandas heads unnamed columns."""
    if any(map(is_number, row)):
        if list(filter(None, row)) != list(map(str, range(cell_count(row)))) or not below:
            return False
        return all(other[0] for other in below) if not row[0] else not any(is_number(other[0]) for other in below)
    columns = ([other[at] for other in below] for at, cell in enumerate(row) if cell and not re.fullmatch(DATE, cell))
    return not recurs(row, below) and any(map(_are_numbers, columns))


def _heads_matrix(row: Sequence[str], below: Rows) -> bool:
    """Whether the row lists the names that start the rows below."""
    firsts = {other[0] for other in below}
    if len(firsts) < max(len(below), 2):
        return False
    if is_number(row[0]) or not any(is_number(cell) for other in below for cell in other[1:]):
        return False
    if not row[0]:
        return 2 * len(firsts.intersection(row)) > len(firsts)
    return firsts <= set(row[1:]) or (lacks_corner(row, below) and firsts <= set(row))


def lacks_corner(names: Sequence[str], below: Rows, node_ids: pd.Index | None = None) -> bool:
    """R writes no heading above its row names, so the header is one cell short. So is one that omits the weights."""
    width, firsts = cell_count(names), [row[0] for row in below]
    is_short = all(names[:width]) and width < len(names) and _are_distinct(firsts)
    if not is_short or 2 * sum(bool(row[width]) for row in below) <= len(below):
        return False
    if firsts == list(names[: len(firsts)]):
        return True
    first, second, *rest = ([row[at] for row in below] for at in range(width + 1))
    if node_ids is not None or not rest:
        return not (known.plain(names[0]) in known.IDS and not (node_ids is not None and node_ids.isin(second).any()))
    kinds = [_are_numbers(column) for column in (first, second, rest[0])]
    if len(set(kinds)) > 1:
        return kinds[0] and not kinds[1]
    is_counted = firsts == [str(number + 1) for number in range(len(firsts))] and len(firsts) > 3
    return is_counted or len(set(second) & set(rest[0])) > len(set(first) & set(second))


def are_units(names: Sequence[str], rows: Rows, node_ids: pd.Index | None) -> bool:
    """Whether the first row has words above numbers, and where a node should stand, nothing or a word like "(id)"."""
    if len(rows) < 2 or any(map(is_number, rows[0])):
        return False
    row, below = rows[0], rows[1:]
    if node_ids is None:
        keys = [names.index(end) for end in known.find_ends(names) or names[:2]]
    else:
        keys = [names.index([*known.find(names, known.IDS), names[0]][0])]
    nodes, mentioned = [row[at] for at in keys if row[at]], {other[at] for other in below for at in keys}
    if any(
        not _UNIT.fullmatch(cell) or cell in mentioned or (node_ids is not None and cell in node_ids) for cell in nodes
    ):
        return False
    is_twice = len(nodes) == 2 and nodes[0] == nodes[1]
    return is_twice or any(cell and _are_numbers([other[at] for other in below]) for at, cell in enumerate(row))

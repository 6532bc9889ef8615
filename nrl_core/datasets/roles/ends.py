"""Which two columns are the ends of an edge.

Every pair of columns gets points, which add up like log odds. The values give most of them: ends draw on the same ids,
seldom meet in one row, and make many different pairs. Headings and position give the rest.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from math import log, sqrt

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import Answer, QuestionError
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.roles.evidence import Column, columns_of, held_values
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError

CLEAR_LEAD = 1.0
"""The best pair must lead by this many points, or the user is asked."""
MOST_CANDIDATES = 16
MOST_ANSWERS = 3
_FORM_POINTS = {"blank": -9, "marks": -9, "date": -6, "fraction": -4, "whole": 0, "text": 0}


@dataclass(frozen=True, eq=False)
class Pair:
    source: Column
    target: Column
    overlap: float
    """The geometric mean of the share of each column's values that the other holds too."""
    evidence: float
    """The points from the values and the headings."""
    prior: float
    """The points for standing where ends usually stand."""

    @property
    def points(self) -> float:
        return self.evidence + self.prior

    @property
    def names(self) -> tuple[str, str]:
        return self.source.name, self.target.name

    @property
    def is_text(self) -> bool:
        return self.source.form == self.target.form == "text"

    def answer(self) -> Answer:
        options = {"source_column": self.source.name, "target_column": self.target.name}
        return Answer(f"Edges from {self.source.name} to {self.target.name}", options)


def choose_ends(table: Table, options: ReadOptions) -> tuple[str, str]:
    """The source and the target column; or a question, where two readings are about equally good."""
    if len(table.columns) < 2:
        raise InputError(f"{table.name} has one column, but an edge needs two, split by a comma, tab or space.")
    source, target = (table.column(given or NO_COLUMN) for given in (options.source_column, options.target_column))
    if source and target:
        if source == target:
            raise InputError(f"The source and the target cannot both be the column {source} of {table.name}.")
        return source, target
    given = source or target
    if (named := declared_ends(table)) and given in (NO_COLUMN, *named):
        ends = named
    else:
        ends = _best(table, [pair for pair in ranked_pairs(table, given) if given in (NO_COLUMN, *pair.names)], given)
    is_reversed = source == ends[1] or target == ends[0]
    return (ends[1], ends[0]) if is_reversed else ends


def declared_ends(table: Table) -> tuple[str, str] | None:
    """Columns headed source and target or the like, unless they hold times, as `from` and `to` can."""
    named = known.find_ends(table.columns, known.SURE_ENDS) if table.has_header else None
    if named and len(table.columns) > 3 and all(map(_may_be_period, columns_of(table, named))):
        return None
    return named


def _may_be_period(column: Column) -> bool:
    are_years = column.form == "whole" and bool(((column.numbers > 1000) & (column.numbers < 2200)).all())
    return known.plain(column.name) in ("from", "to") and (column.form == "date" or column.is_epoch or are_years)


def _best(table: Table, pairs: list[Pair], given: str) -> tuple[str, str]:
    best = pairs[0]
    if not given and _describes_nodes(table, best):
        question = f"{table.name} looks like a table of nodes; give it together with a table of edges."
        raise QuestionError(question, (best.answer(),))
    if "weight" in map(known.plain, best.names):
        raise InputError(f"{table.name} has weights but only one column of nodes; an edge needs two.")
    rivals = [pair for pair in pairs[1:] if _is_close(best, pair, table.has_header) and not _same_graph(best, pair)]
    if rivals:
        answers = tuple(pair.answer() for pair in [best, *rivals][:MOST_ANSWERS])
        raise QuestionError(f"Which two columns of {table.name} are the ends of an edge?", answers)
    return best.names


def _is_close(best: Pair, other: Pair, has_header: bool) -> bool:
    lead = best.points - other.points
    if not (has_header and best.overlap):
        return lead < CLEAR_LEAD
    if other.prior and other.overlap and not best.is_text:
        # Numbers can meet by chance, so they need a wider lead to overrule the usual position.
        return lead < 2 * CLEAR_LEAD
    # A header could have named the ends, so under one, position alone settles nothing.
    return lead < CLEAR_LEAD or best.evidence - other.evidence < CLEAR_LEAD / 2


def _describes_nodes(table: Table, best: Pair) -> bool:
    """A row for each id or name, and no two columns that share ids or are headed as ends."""
    keys = columns_of(table, known.find(table.columns, known.IDS))
    listed = {part.strip("[]'\" ") for cell in best.target.values for part in re.split("[;|,]", cell)}
    if best.overlap or listed & best.source.values or not any(key.is_unique for key in keys):
        return False
    headings = best.source.heading, best.target.heading
    are_things = all(known.kind(heading) is not None or known.plain(heading).endswith("id") for heading in headings)
    return not (known.are_ends(*headings) or (are_things and not known.find(headings, known.IDS)))


def _same_graph(one: Pair, other: Pair) -> bool:
    """Whether the two differ only in what they call the nodes, as a station's name and its number do."""
    first, second = ([*pair.source.cells, *pair.target.cells] for pair in (one, other))
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def ranked_pairs(table: Table, wanted: str = NO_COLUMN) -> list[Pair]:
    """Every pair of columns that could be ends, the best first."""
    columns = columns_of(table)
    if len(columns) > MOST_CANDIDATES:
        likely = sorted(columns, key=lambda each: (each.name != wanted, each.form != "text", -_column_points(each)))
        columns = [column for column in columns if column in likely[:MOST_CANDIDATES]]
    held = held_values(table, columns) if len(columns) > 2 else {column.name: column.values for column in columns}
    plausible = [column for column in columns if _column_points(column) > -2 and not column.is_clock]
    # Ends usually come first, or right after a column that numbers the rows.
    usual = [plausible[:2], plausible[1:3] if plausible and _may_number_rows(plausible[0]) else []]
    pairs = []
    for first, second in combinations(columns, 2):
        shares = [len(a.values & held[b.name]) / max(len(a.values), 1) for a, b in ((first, second), (second, first))]
        overlap = sqrt(shares[0] * shares[1])
        prior = _position_points(first, second, overlap) if [first, second] in usual else 0
        if known.are_ends(second.heading, first.heading):
            first, second = second, first
        evidence = _value_points(first, second, overlap) + _heading_points(first, second)
        pairs.append(Pair(first, second, overlap, evidence + _column_points(first) + _column_points(second), prior))
    return sorted(pairs, key=lambda pair: -pair.points)


def _may_number_rows(column: Column) -> bool:
    return column.is_serial or (column.is_unique and known.is_id(column.heading))


def _position_points(first: Column, second: Column, overlap: float) -> float:
    """Without a header, position is all that the writer had to say which column is which."""
    if first.sample.has_header:
        return 1.1
    if [first.name, second.name] != first.sample.columns[:2]:
        return 2
    # Small weights meet numbered ids by chance, whereas a word in two columns is a node.
    return 5.5 if overlap or first.form == second.form == "whole" else 2


def _column_points(column: Column) -> float:
    """Against a column that cannot well hold ids."""
    points: float = _FORM_POINTS[column.form]
    if column.is_row_index:
        points -= 6 if column.form == "whole" else 0.5
    if column.is_time or known.plain(column.heading) in known.WEIGHTS:
        points -= 3
    if column.is_clock or known.plain(column.heading) in known.EDGE_CLASSES:
        points -= 1.5
    if len(column.values) == 1 < column.filled:
        points -= 0.75
    return points - 1.5 * (1 - column.filled / len(column.cells))


def _heading_points(source: Column, target: Column) -> float:
    if not (source.heading and target.heading):
        return 0
    if known.are_ends(source.heading, target.heading):
        return 3
    return sum(0.75 for column in (source, target) if known.kind(column.heading) is not None)


def _value_points(first: Column, second: Column, overlap: float) -> float:
    rows = [pair for pair in zip(first.cells, second.cells, strict=True) if all(pair)]
    if not rows:
        return -9
    loops = sum(one == other for one, other in rows)
    points = 2 * log(1 + len(set(rows))) / log(1 + len(rows)) - 6 * (loops > 0.6 * len(rows))
    if first.form != second.form:
        points -= 1
    if overlap < 0.2:
        points -= 2 * (first.is_epoch + second.is_epoch)
    points -= _key_points(first, second) + _key_points(second, first)
    if not overlap:
        return points
    # A handful of values, such as yes and no or 1 to 5, is shared by columns that have nothing to do with each other.
    shared = overlap * sqrt(len(first.values) * len(second.values))
    surprise = log(1 + shared) / log(1 + min(len(rows), 30)) if shared < min(len(rows), 30) else 1
    if first.form == second.form == "text":
        points += 2 + (2 + 2 * overlap) * surprise
    else:
        points += 4 * sqrt(overlap) * surprise - 2 * _shortfall(first, second)
    return points + _avoidance_points(rows, loops)


def _shortfall(first: Column, second: Column) -> float:
    """How far one column of numbers stops short of the other, from 0 to 1. Small counts cover only the lowest ids."""
    if not first.form == second.form == "whole":
        return 0
    low, tops = min(first.numbers.min(), second.numbers.min()), (first.numbers.max(), second.numbers.max())
    return float((max(tops) - min(tops)) / (max(tops) - low + 1))


def _avoidance_points(rows: list[tuple[str, str]], loops: int) -> float:
    """Unrelated columns agree in as many rows as chance predicts. Ends agree in far fewer: loops are rare."""
    sources, targets = (Counter(side) for side in zip(*rows, strict=True))
    by_chance = sum(count * targets[value] for value, count in sources.items()) / len(rows)
    return min(by_chance, 2) if loops <= by_chance / 5 else -1


def _key_points(key: Column, other: Column) -> float:
    """Against a column that numbers the rows. It can be an end in a hierarchy, where some row has no parent in it."""
    if not (_may_number_rows(key) or key.is_ascending):
        return 0
    has_root = other.filled < len(other.cells) or not other.values <= key.values
    is_hierarchy = has_root and 2 * len(other.values & key.values) > len(other.values)
    strength = 1 if _may_number_rows(key) else min(len(key.cells) / 10, 1)
    return strength * (1 if is_hierarchy else 3)

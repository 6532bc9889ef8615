"""Which of an edge table's other columns hold the weight, the time, the class and the direction."""

import numpy as np

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import advice
from nrl_core.datasets.edges import direction_column, one_way_rows
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.roles.evidence import Column, columns_of
from nrl_core.datasets.table import Table
from nrl_core.datasets.times import as_times


def choose_edge_columns(table: Table, options: ReadOptions, notes: Notes) -> ReadOptions:
    """The options, whose ends are settled, with every other choice about edges made and spelled as in the table."""
    ends = str(options.source_column), str(options.target_column)
    given = {role: getattr(options, role) for role in ("time", "weight", "edge_label")}
    chosen = {role: table.column(name) for role, name in given.items() if name is not None}
    taken = {*ends, direction_column(table), *chosen.values()}
    others = [column for column in columns_of(table) if column.name not in taken and not _is_blank(table, column)]
    for role, choose in (("time", _time), ("weight", _weight), ("edge_label", _edge_label)):
        if role not in chosen:
            chosen[role] = choose(table, others, ends, notes)
            others = [column for column in others if column.name != chosen[role]]
    if unused := [column.name for column in others]:
        notes.count_of(len(unused), "edge column", f"Left {{}} unused: {', '.join(unused[:12])}.")
    one_way = one_way_rows(table)
    if options.directed is None and one_way is None:
        _note_unknown_direction(others, notes)
    return options.model_copy(update=chosen).filled(directed=one_way is not None and bool(one_way.any()))


def _is_blank(table: Table, column: Column) -> bool:
    return column.form == "blank" and not (table.text(column.name) != "").any()


def _note_unknown_direction(unused: list[Column], notes: Notes) -> None:
    """Gephi writes its Type column in the user's language."""
    for column in unused:
        if known.plain(column.heading) in ("type", "direction") and column.form == "text" and len(column.values) <= 2:
            notes.append(
                f"Did not understand {min(column.values)[:40]!r} under {column.name} as a direction, so the edges are "
                f"undirected; otherwise, {advice(directed=True)}."
            )


def _time(table: Table, others: list[Column], ends: tuple[str, str], notes: Notes) -> str:
    def is_time(column: Column) -> bool:
        # A day or a month alone, or the time that a trip took, does not say which edge came first.
        name = known.plain(column.heading)
        if column.form == "date" or (name in known.TIMES and name not in ("day", "month")):
            return True
        if column.heading:
            return column.is_time and column.is_epoch
        return column.is_epoch or (column.is_clock and _precedes(column, ends))

    times = (column.name for column in others if is_time(column) and len(column.values) > 1)
    return next((name for name in times if not as_times(table, name)[1].any()), NO_COLUMN)


def _precedes(column: Column, ends: tuple[str, str]) -> bool:
    names = column.sample.columns
    return names.index(column.name) < max(map(names.index, ends))


def _weight(table: Table, others: list[Column], ends: tuple[str, str], notes: Notes) -> str:
    by_name = {column.name: column for column in others}
    for name in known.find(by_name, known.WEIGHTS):
        if "weight" in known.plain(name) or table.is_numeric(name) or table.stray_word(name):
            return name
    # Unnamed columns count only behind the ends, and a column that numbers the rows nowhere.
    others = [each for each in others if not each.is_serial and (each.heading or not _precedes(each, ends))]
    if not others or table.unit != "row":
        return NO_COLUMN
    column = others[0]
    is_weight = _is_lone_amount(others) if table.has_header else _stands_for_weight(column, len(others) == 1)
    if not is_weight or (column.is_epoch and column.form == "whole"):
        return NO_COLUMN
    notes.append(f"Took the numbers under {column.name} for weights; otherwise, {advice(weight=NO_COLUMN)}.")
    return column.name


def _is_lone_amount(others: list[Column]) -> bool:
    """The only other column, of numbers with no zero: a flag of 0 or 1 would delete edges."""
    column, name = others[0], known.plain(others[0].heading)
    if len(others) > 1 or known.NOT_WEIGHTS.search(name) or name in known.EDGE_CLASSES or column.is_time:
        return False
    return len(column.numbers) > 0 and bool(column.numbers.min() != 0)


def _stands_for_weight(column: Column, is_lone: bool) -> bool:
    """Without a header, the third column is the weight, and a stray word there is a slip to be pointed out."""
    values, wrong = column.sample.numbers(column.name)
    words, numbers = column.sample.text(column.name)[wrong], np.count_nonzero(~np.isnan(values))
    if len(words) > numbers and words.str.contains(r"\d").any():
        return False  # Dates or ids.
    return bool(numbers or (is_lone and len(words) and words.is_unique))


def _edge_label(table: Table, others: list[Column], ends: tuple[str, str], notes: Notes) -> str:
    unnamed = [column.name for column in others[:1] if not table.has_header and column.form == "text"]
    for name in known.find((column.name for column in others), known.EDGE_CLASSES) + unnamed:
        cells = table.text(name)
        filled = cells[cells != ""]
        if 1 < filled.nunique() < len(filled) and filled.nunique() <= max(20, len(filled) // 10):
            return name
    return NO_COLUMN

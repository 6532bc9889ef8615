"""Which columns of an edge table hold the ends, the weight, the class and the direction."""

import numpy as np

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.headers import is_number
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.table import Table, as_text, cell_text
from nrl_core.errors import InputError

SAMPLE = 1000
TIMESTAMP = 100_000_000
"""Whole numbers that are all above this are seconds since 1970, not weights."""


def choose_edge_columns(table: Table, options: ReadOptions, notes: Notes) -> ReadOptions:
    """The options with every choice about edges made, and each column spelled as in the table."""
    source, target = _ends(table, options)
    time = table.column(options.time or NO_COLUMN)
    if not table.has_header and _might_be_header(table, source, target):
        notes.append("Read the first row as an edge, though no other mentions its nodes; header=true skips it.")
    others = [column for column in table.columns if column not in (source, target, time, direction_column(table))]
    given = None if options.edge_label is None else table.column(options.edge_label)
    if options.weight is None:
        weight = _weight(table, [column for column in others if column != given], notes)
    else:
        weight = table.column(options.weight)
    edge_label = _edge_label(table, [column for column in others if column != weight]) if given is None else given
    if unused := [column for column in others if column not in (weight, edge_label) and not _is_blank(table, column)]:
        notes.count_of(len(unused), "edge column", f"Left {{}} unused: {', '.join(unused[:12])}.")
    chosen = {"source_column": source, "target_column": target, "weight": weight, "edge_label": edge_label}
    chosen["time"] = time
    one_way = one_way_rows(table)
    return options.model_copy(update=chosen).filled(directed=one_way is not None and bool(one_way.any()))


def direction_column(table: Table) -> str | None:
    """Gephi's Type column, or its like: every cell says Directed or Undirected."""
    for column in known.find(table.columns, ("direction", "type")):
        words = {word.lower() for word in table.text(column).unique()} - {""}
        if words and words <= {"directed", "undirected", "mutual"}:
            return column
    return None


def one_way_rows(table: Table) -> np.ndarray | None:
    column = direction_column(table)
    return None if column is None else (table.text(column).str.lower() == "directed").to_numpy()


def _is_blank(table: Table, column: str) -> bool:
    cells = table.cells[column]
    return cells.dtype.kind not in "iuf" and not (cells != "").any()


def text_twins(table: Table) -> tuple[str, str] | None:
    """Numbered columns of words are ends wherever they stand. Those of numbers may be features."""
    twins = known.find_twins(table.columns) if table.has_header else None
    return twins if twins and not any(map(table.is_numeric, twins)) else None


def _ends(table: Table, options: ReadOptions) -> tuple[str, str]:
    columns = table.columns
    if len(columns) < 2:
        raise InputError(f"{table.name} has one column, but an edge needs two, split by a comma, tab or space.")
    named = known.find_ends(columns) or text_twins(table) or known.find_twins(columns[:3])
    if named and not named[0].startswith("column "):
        columns = [*named, *columns]
    elif len(columns) > 2 and _relation_is_second(table):
        columns = [columns[0], *columns[2:], columns[1]]
    elif table.has_header and not options.source_column:
        if known.plain(columns[0]) in known.IDS and known.find(columns[1:2], known.NAMES + known.CLASSES):
            raise InputError(f"{table.name} looks like a table of nodes; give it together with a table of edges.")
        if len(columns) > 2 and known.plain(columns[0]) in ("column1", "id", "index", "edgeid"):
            columns = columns[1:] if table.cells[columns[0]].is_unique else columns
    source, target = (table.column(given or NO_COLUMN) for given in (options.source_column, options.target_column))
    source = source or next(column for column in columns if column != target)
    target = target or next(column for column in columns if column != source)
    if not options.target_column and known.plain(target) == "weight":
        raise InputError(f"{table.name} has weights but only one column of nodes; an edge needs two.")
    if source == target:
        raise InputError(f"The source and the target cannot both be the column {source} of {table.name}.")
    return source, target


def _might_be_header(table: Table, *ends: str) -> bool:
    first = [cell_text(table.cells[end].iloc[0]) for end in ends]
    if len(table.cells) < 3 or any(map(is_number, first)):
        return False
    return not any(table.text(end).iloc[1:].isin(first).any() for end in ends)


def _relation_is_second(table: Table) -> bool:
    """As in `a -> b` and `a likes b`: the first and third columns share nodes, and the second has none of them."""
    first, second, third = (set(as_text(table.cells[column].iloc[:SAMPLE])) for column in table.columns[:3])
    if second <= {"->", "-", "--", "<->", "→"}:
        return True
    return first.isdisjoint(second) and any(cell and not is_number(cell) for cell in first & third)


def _weight(table: Table, others: list[str], notes: Notes) -> str:
    others = [column for column in others if not _is_blank(table, column)]
    for column in known.find(others, known.WEIGHTS):
        if "weight" in known.plain(column) or table.is_numeric(column):
            return column
    if not others or table.unit != "row":
        return NO_COLUMN
    column, name = others[0], known.plain(others[0])
    values, wrong = table.numbers(column, SAMPLE)
    numbers = values[~np.isnan(values)]
    if table.has_header:
        is_other = len(others) > 1 or known.NOT_WEIGHTS.search(name) or name in (*known.EDGE_CLASSES, "column1")
        if is_other or wrong.any() or not len(numbers) or numbers.min() <= 0:
            return NO_COLUMN
    elif not len(numbers):
        # Words that repeat are kinds of edge, and those with digits dates or ids. Others stand where weights belong.
        words = table.text(column).iloc[:SAMPLE][wrong]
        is_weight = len(others) == 1 and len(words) and words.is_unique and not words.str.contains(r"\d").any()
        return column if is_weight and not _relation_is_second(table) else NO_COLUMN
    elif len(numbers) < wrong.sum() and table.text(column).iloc[:SAMPLE][wrong].str.contains(r"\d").any():
        return NO_COLUMN
    if TIMESTAMP < numbers.min() < np.inf and (numbers == numbers.round()).all():
        return NO_COLUMN
    notes.append(f"Took the numbers under {column} for weights.")
    return column


def _edge_label(table: Table, others: list[str]) -> str:
    unnamed = [column for column in others[:1] if not table.has_header and not table.is_numeric(column)]
    for column in known.find(others, known.EDGE_CLASSES) + unnamed:
        cells = table.text(column)
        filled = cells[cells != ""]
        if 1 < filled.nunique() < len(filled) and filled.nunique() <= max(20, len(filled) // 10):
            return column
    return NO_COLUMN

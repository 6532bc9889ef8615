"""Which columns of a node table hold the id, the name, the label and the features."""

from math import sqrt

import numpy as np
import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import Answer, QuestionError
from nrl_core.datasets.cleaning import plain_ids
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.roles.evidence import Column, columns_of
from nrl_core.datasets.table import ROW_INDEX, Table
from nrl_core.errors import InputError

MOST_ID_CANDIDATES = 30
CLOSE_MATCH = 0.85


def id_matches(table: Table, ids: pd.Index) -> dict[str, float]:
    """How well each likely column names these nodes, from 0 to 1, the best first. Those that name none are left out."""
    names = [*known.find(table.columns, known.IDS), *table.columns[:MOST_ID_CANDIDATES], table.columns[-1]]
    matches = {}
    for column in columns_of(table, dict.fromkeys(names)):
        if column.form == "fraction" and ids.isin(column.values).sum() == 0:
            continue
        cells = plain_ids(table.text(column.name), ids)
        distinct = pd.Index(cells.unique()).drop("", errors="ignore")
        if found := len(ids.intersection(distinct)):
            # A row index counts from 0 or 1 as numbered nodes do, so it names them only if no other column can.
            doubt = 0.5 if column.is_row_index and column.form == "whole" else 1
            matches[column.name] = doubt * (found / len(ids)) * (len(distinct) / len(cells)) ** 2
    return dict(sorted(matches.items(), key=lambda match: -match[1]))


def choose_id_column(table: Table, ids: pd.Index, hints: tuple[str, ...] = ()) -> str:
    """The column that holds these ids, or none. `hints` are the headings of the edges' ends."""
    matches = id_matches(table, ids)
    best = max(matches.values(), default=0)
    stems = {known.stem(hint) for hint in hints} | {word for hint in hints for word in known.words(hint)}
    stems -= {*known.ID_WORDS, *known.IDS, "column", "col", "target", ""}
    if hinted := [name for name in matches if known.stem(name) in stems and 2 * matches[name] >= best]:
        matches = {name: matches[name] for name in hinted}
        best = max(matches.values())
    close = columns_of(table, [name for name, match in matches.items() if match >= CLOSE_MATCH * best])
    close += columns_of(table, [name for name in known.find(matches, known.IDS) if best / 2 <= matches[name]])
    close = [column for column in close if known.plain(column.heading) not in ("rank", "order", "position")] or close
    # Two columns that agree in every row are one reading.
    readings = list({tuple(column.cells): column.name for column in reversed(close)}.values())[::-1]
    if len(readings) > 1 and all(column.form == "whole" for column in close):
        answers = tuple(Answer(f"The ids are under {name}", {"id_column": name}) for name in readings[:3])
        raise QuestionError(f"Which column of {table.name} holds the ids that the edges use?", answers)
    return [*known.find(readings, known.IDS), *readings, NO_COLUMN][0]


def own_id_column(table: Table) -> str:
    """The ids in a table of vectors, if it has any."""
    first = table.columns[0]
    if named := known.find(table.columns, known.IDS):
        return named[0]
    if not table.cells[first].is_unique:
        return NO_COLUMN
    is_id = not table.is_numeric(first) or table.text(first).str.fullmatch("[0-9]+").all()
    return first if is_id else NO_COLUMN


def choose_node_columns(table: Table, options: ReadOptions, drawn: list[str]) -> ReadOptions:
    """The options with every choice about nodes made. `drawn` are columns that a graph editor may have added."""
    label = None if options.label is None else table.column(options.label)
    name = None if options.name_column is None else table.column(options.name_column)
    features = None if options.features is None else [table.column(column) for column in options.features]
    taken = {options.id_column, label, name, ROW_INDEX, *_added_by_tools(table.columns, drawn)}
    # Nodes that the table lacks have empty rows, which say nothing of its columns.
    listed = table.filled_rows()
    others = [column for column in columns_of(listed) if column.name not in taken]
    if name is None:
        names = known.find((column.name for column in others), known.NAMES)
        name = next((column for column in names if _are_names(listed, column)), NO_COLUMN)
    others = [column for column in others if column.name != name]
    if label is None:
        label = _label(listed, [column for column in others if column.name not in (features or ())])
    if features is None:
        classes = pd.factorize(listed.text(label).replace("", None))[0] if label else None
        # In a few vectors, a coordinate can follow the label by chance, and nothing else could stand in for it.
        least = 8 if options.read_as == "vectors" else 2
        features = [column.name for column in others if _is_feature(listed, column, classes, least)]
    features = [column for column in dict.fromkeys(features) if column and column != label]
    if options.read_as == "vectors" and not features:
        raise InputError(f"{table.name} has no columns of numbers to read as vectors.")
    return options.model_copy(update={"label": label, "name_column": name, "features": tuple(features)})


def _added_by_tools(columns: list[str], drawn: list[str]) -> list[str]:
    """Columns that describe a drawing or a result, not the nodes. They stay to colour by."""
    plain = set(map(known.plain, columns))
    added = known.find(columns, known.BOOKKEEPING) + [name for name in columns if name.startswith("selection: ")]
    added += [name for name in known.find(drawn, known.DRAWING) if "x" in plain or known.plain(name) != "y"]
    if plain & set(known.OWN_RESULTS) or {"id", "degree", "x", "y"} <= plain:
        added += known.find(columns, known.OWN_RESULTS + known.RESULTS)
    return added


def _variety(table: Table, column: str) -> tuple[int, int]:
    """How many distinct values a column has, and how many cells are filled."""
    cells = table.cells[column]
    filled = cells.dropna() if cells.dtype.kind in "iuf" else cells[cells != ""]
    return filled.nunique(), len(filled)


def _are_names(table: Table, column: str) -> bool:
    """Gephi and GML call a node's name its label. A class differs from a name in being shared."""
    distinct, filled = _variety(table, column)
    return filled > 0 and (known.plain(column) != "label" or distinct > 0.9 * filled)


def _label(table: Table, others: list[Column]) -> str:
    """A column named for classes; or else one whose few values are each shared by many nodes."""
    by_name = {column.name: column for column in others}
    for name in known.find(by_name, known.CLASSES):
        if by_name[name].form != "fraction" and _variety(table, name)[0] > 1:
            return name
    maybe = known.find(by_name, known.MAYBE_CLASSES)
    if known.find(by_name, ("x",)):
        maybe = [name for name in maybe if known.plain(name) != "y"]
    is_lone = len(others) == 1 and not table.has_header
    words = [each for each in others if each.name in table.categories or _are_words(table, each)]
    # True and False are more often a one-hot copy of the classes than the classes themselves.
    words.sort(key=lambda column: {value.lower() for value in column.values} <= {"true", "false"})
    for name in [*maybe, *(column.name for column in words), *(by_name if is_lone else ())]:
        distinct, filled = _variety(table, name)
        most = filled / 2 if is_lone else min(filled / 2, 2 * sqrt(filled))
        if 1 < distinct <= max(most, min(filled - 1, 3)) and by_name[name].form != "fraction":
            return name
    return NO_COLUMN


def _are_words(table: Table, column: Column) -> bool:
    return column.form == "text" and not known.is_id(column.heading) and not table.stray_word(column.name)


def _is_feature(table: Table, column: Column, classes: np.ndarray | None, least: int) -> bool:
    """Numbers are features, unless they are ids, count the rows, or follow from the label."""
    if known.is_id(column.heading) or known.plain(column.name) in known.CLASSES or column.name in table.categories:
        return False
    if not table.is_numeric(column.name) or _numbers_rows(column):
        return False
    return classes is None or not _follows_from(table.numbers(column.name)[0], classes, least)


def _numbers_rows(column: Column) -> bool:
    if column.form != "whole" or len(np.unique(column.numbers)) < len(column.numbers):
        return False
    return column.is_row_index or column.is_serial


def _follows_from(values: np.ndarray, classes: np.ndarray, least: int) -> bool:
    """Whether each class has one value, as in a code for it or a one-hot copy, with at least so many repeats."""
    rows = (classes >= 0) & ~np.isnan(values)
    values, classes = values[rows], classes[rows]
    by_class = np.full(classes.max(initial=-1) + 1, np.nan)
    by_class[classes] = values
    repeats = len(values) - np.count_nonzero(~np.isnan(by_class))
    return bool(repeats >= least and (by_class[classes] == values).all() and values.min() < values.max())

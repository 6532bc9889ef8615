"""Undoing what databases, R, pandas and spreadsheets do to values: marks for none, ids as floats, stray capitals."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nrl_core.base.dataset import Labels
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.table import NO_NUMBER, Table, as_labels

GAPS = ("\\N", "#N/A", "NULL")
"""Never a name. NA and null can be one, so they count as gaps only among numbers or among quoted words."""
_FLOAT = r"-?\d+\.0+|-?\d(\.\d+)?e\+\d\d"
_WHOLE = r"-?\d+"


def without_gaps(grid: Table, notes: Notes) -> Table:
    """The table with its marks for no value made empty."""
    is_gap = grid.cells.isin(GAPS)
    if not (count := int(is_gap.to_numpy().sum())):
        return grid
    notes.count_of(count, "cell", f"Read {{}} of {grid.name} marked as missing, such as NA, NULL or \\N, as empty.")
    return replace(grid, cells=grid.cells.mask(is_gap, ""))


def plain_ids(cells: pd.Series, others: pd.Series | pd.Index) -> pd.Series:
    """A column of whole numbers without the spellings of floats, or any other column as it is.

    pandas writes 1.0 throughout a column that has a gap, and R writes 1e+05 for 100000. Where `others` are ids of the
    same graph that keep such a spelling, it is a name.
    """
    if not cells.iloc[:100].str.fullmatch(rf"(?i){_WHOLE}|{_FLOAT}|n/?a|nan|null|none|").all():
        return cells
    odd = cells[~cells.str.isdecimal() & (cells != "")]
    if odd.empty:
        return cells
    floats, gaps = odd[odd.str.fullmatch(_FLOAT)], odd[odd.str.lower().isin(NO_NUMBER)]
    wholes = int((cells != "").sum()) - len(floats) - len(gaps)
    numbers = {text: float(text) for text in floats.unique()}
    is_mixed = wholes > 0 and not floats.str.contains("e").all()
    is_other = len(floats) + len(gaps) + odd.str.fullmatch(_WHOLE).sum() < len(odd) or wholes + len(floats) <= len(gaps)
    if is_mixed or is_other or not all(value.is_integer() and abs(value) < 2**53 for value in numbers.values()):
        return cells
    spellings = {text: str(int(value)) for text, value in numbers.items()} | dict.fromkeys(gaps.unique(), "")
    if not spellings or others.isin(spellings).any():
        return cells
    return cells.map(spellings).astype("str").fillna(cells)


def with_plain_ids(table: Table, columns: list[str], notes: Notes, others: pd.Index | None = None) -> Table:
    """The table with `plain_ids` in these columns, which name the nodes of one graph, as `others` do."""
    typed = {name: table.text(name) for name in columns}
    kept = [pd.Series([] if others is None else others, dtype="str")]
    kept += [cells for cells in typed.values() if plain_ids(cells, kept[0]) is cells]
    if len(kept) > len(typed):
        return table
    plain = {name: plain_ids(cells, pd.concat(kept)) for name, cells in typed.items()}
    for name, cells in plain.items():
        changed = (cells != typed[name]).to_numpy()
        if (floats := np.flatnonzero(changed & (cells != "").to_numpy())).size:
            example = f"{typed[name].iloc[floats[0]]} as {cells.iloc[floats[0]]}"
            notes.count_of(len(floats), "id", f"Read {{}} under {name} as whole numbers: {example}.")
        notes.count_of(int(changed.sum()) - len(floats), "cell", f"Read {{}} such as NA under {name} as empty.")
    return replace(table, cells=table.cells.assign(**plain))


def class_labels(table: Table, column: str, notes: Notes) -> Labels:
    """A column as classes: one for Red and RED, and several for a row that lists them."""
    cells = table.text(column)
    if table.is_numeric(column):
        # Among numbers NA is a gap; among words it may be North America.
        return as_labels(plain_ids(cells.mask(np.isnan(table.numbers(column)[0]), ""), cells[:0]))
    counts = cells[cells != ""].value_counts()
    usual: dict[str, str] = {}
    # Shorter ones, such as the genotypes AA, Aa and aa, differ by their case.
    spellings = {name: usual.setdefault(name.casefold(), name) for name in counts.index if len(name) > 2}
    if merged := {name: kept for name, kept in spellings.items() if name != kept}:
        name, kept = next(iter(merged.items()))
        sentence = f"Merged {{}} of {column} with one that differs only in case, as {name[:40]} with {kept[:40]}."
        notes.count_of(len(merged), "spelling", sentence)
        cells = cells.replace(merged)
    labels = as_labels(cells)
    return _several(labels, column, notes) or labels


def _several(labels: Labels, column: str, notes: Notes) -> Labels | None:
    """Cells such as `Comedy|Drama` are lists if their parts are fewer than their combinations."""
    for mark in "|;":
        lists = [{part.strip() for part in name.split(mark)} - {""} for name in labels.names]
        names = sorted(set().union(*lists))
        if len(names) < len(lists) and max(map(len, lists)) > 1 and len(names) <= 1000:
            notes.append(f"Read {column} as lists of classes, split at “{mark}”.")
            members = np.array([[name in parts for name in names] for parts in [*lists, set()]])
            return Labels(tuple(names), members[labels.values])
    return None

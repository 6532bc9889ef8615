"""Named columns whose rows remember where they came from, and the conversion of their cells."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nrl_core.base.dataset import UNLABELLED, Labels
from nrl_core.datasets.limits import check_limit, check_shape
from nrl_core.datasets.options import NO_COLUMN
from nrl_core.errors import InputError

ROW_INDEX = "row index"
NO_NUMBER = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?")
_COMMA_GROUPS = r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"
_DOT_GROUPS = r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """The file, as messages call it."""
    cells: pd.DataFrame
    """Columns of numbers, or of text in which "" is no value. The index holds each row's number in the file."""
    has_header: bool = True
    unit: str = "row"
    """What the index counts."""
    decimal_comma: bool = False
    """Whether 1,234 is more likely a fraction than a thousand."""
    ragged: bool = False
    """Whether the lines of a text file have differing numbers of cells."""
    encoding: str = ""
    """Of a text file."""
    categories: tuple[str, ...] = ()
    """Columns whose numbers are codes, by the file's own word."""

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def place(self, position: int) -> str:
        return f"{self.name}, {self.unit} {self.cells.index[position]}"

    def column(self, wanted: str) -> str:
        """The column that the user means, in any letter case."""
        for column in self.columns if wanted not in self.cells else [wanted]:
            if column.casefold() == wanted.casefold():
                return column
        if wanted.lower() in (NO_COLUMN, "none"):
            return NO_COLUMN
        choices = ", ".join(self.columns[:20])
        raise InputError(f"{self.name} has no column called {wanted!r}; choose from {choices}.")

    def filled_rows(self) -> "Table":
        """The table without the rows in which every cell is empty."""
        is_filled = np.zeros(len(self.cells), dtype=bool)
        for _, cells in self.cells.items():
            is_filled |= (cells.notna() if cells.dtype.kind in "iuf" else cells != "").to_numpy()
            if is_filled.all():
                return self
        return replace(self, cells=self.cells[is_filled]) if is_filled.any() else self

    def text(self, column: str) -> pd.Series:
        return as_text(self.cells[column])

    def numbers(self, column: str, rows: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """A column or its first rows as floats, with NaN for none, and which cells hold something else."""
        cells = self.cells[column].iloc[:rows]
        if cells.dtype.kind in "iuf":
            return cells.to_numpy(np.float64, na_value=np.nan), np.zeros(len(cells), dtype=bool)
        if self.dots_group_thousands(column):
            cells = cells.str.replace(".", "")
        try:
            return np.array(pa.array(cells).cast(pa.float64())), np.zeros(len(cells), dtype=bool)
        except pa.ArrowInvalid:
            codes, distinct = pd.factorize(cells)
            values = pd.to_numeric(self._plain_numbers(distinct), errors="coerce").to_numpy(np.float64, na_value=np.nan)
            return values[codes], (np.isnan(values) & ~distinct.str.lower().isin(NO_NUMBER))[codes]

    def is_numeric(self, column: str) -> bool:
        if self.numbers(column, 20)[1].any():
            return False
        values, wrong = self.numbers(column)
        return not wrong.any() and not np.isnan(values).all()

    def stray_word(self, column: str) -> str:
        """The first cell that keeps a column of mostly numbers from being numeric, if there is one."""
        if self.numbers(column, 20)[1].mean() > 0.5:
            return ""
        values, wrong = self.numbers(column)
        return str(self.cells[column].iloc[wrong.argmax()]) if 0 < 3 * wrong.sum() <= np.isfinite(values).sum() else ""

    def commas_group_thousands(self, cells: pd.Series | pd.Index) -> bool:
        with_comma = cells[cells.str.contains(",", regex=False)]
        unmistakable = with_comma.str.contains(r",.*[,.]").any()
        return bool(with_comma.str.fullmatch(_COMMA_GROUPS).all() and (unmistakable or not self.decimal_comma))

    def dots_group_thousands(self, column: str) -> bool:
        """As in 1.250 beside 980, where semicolons show that the decimal mark is a comma."""
        cells = self.cells[column]
        if not self.decimal_comma or cells.dtype.kind in "iuf":
            return False
        has_dot = cells.str.contains(".", regex=False)
        dotted, rest = cells[has_dot], cells[~has_dot & (cells != "")]
        if dotted.empty or not (dotted.str.fullmatch(_DOT_GROUPS).all() and rest.str.fullmatch(r"-?\d{1,3}").all()):
            return False
        # A writer of decimals that shortens 2.000 to 2 would shorten 1.250 too.
        is_unshortened = not rest.empty and (dotted.str.endswith("0").any() or (rest.str.len() > 2).any())
        return bool(is_unshortened or dotted.str.contains(r"\..*\.").any()) and not dotted.str.contains(",").any()

    def _plain_numbers(self, cells: pd.Index) -> pd.Index:
        cells = cells.str.replace("−", "-").str.replace("(\\d)[ \u00a0\u202f'’](\\d{3})", r"\1\2", regex=True)
        if not cells.str.contains(",", regex=False).any() or self.commas_group_thousands(cells):
            return cells.str.replace(",", "")
        return cells.where(~cells.str.fullmatch(_DOT_GROUPS), cells.str.replace(".", "")).str.replace(",", ".")


def cell_text(value: Any) -> str:
    """A value as a person would type it: 3.0 from a spreadsheet is the id 3."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value)) if value.is_integer() else str(value)
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def as_text(values: Any) -> pd.Series:
    cells = pd.Series(values, dtype=object if isinstance(values, list) else None)
    if isinstance(cells.dtype, pd.StringDtype):
        return cells.fillna("").astype("str")
    if cells.dtype == np.float64 and ((cells == cells.round()) & (cells.abs() < 2**53) | cells.isna()).all():
        cells = cells.astype("Int64")
    if cells.dtype.kind in "iu":
        return pd.Series(pd.array(pa.array(cells).cast(pa.string()).fill_null(""), dtype="str"), index=cells.index)
    return pd.Series([cell_text(value) for value in cells.tolist()], index=cells.index, dtype="str")


def numbered_ids(count: int) -> np.ndarray:
    return as_text(np.arange(count)).to_numpy(object)


def as_labels(cells: pd.Series) -> Labels:
    """Classes named as in the file, in natural order; an empty cell is unlabelled."""
    distinct = [name for name in cells.unique() if name]
    is_number = {name: re.fullmatch(r"-?\d{1,18}", name) is not None for name in distinct}
    names = sorted(distinct, key=lambda name: (not is_number[name], int(name) if is_number[name] else 0, name))
    codes = pd.Index(names, dtype="str").get_indexer(cells)
    return Labels(tuple(names), np.where(codes < 0, UNLABELLED, codes))


def column_names(names: Iterable[Any]) -> list[str]:
    """Distinct names, with the position standing in for one that is missing."""
    found: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = cell_text(given).strip() or f"column {position}"
        found[f"{name} (column {position})" if name in found else name] = None
    return list(found)


def from_frame(name: str, frame: pd.DataFrame, unit: str = "row") -> Table:
    """A table of typed columns, as pandas or Parquet holds them."""
    check_shape(name, *frame.shape)
    has_header = not pd.api.types.is_integer_dtype(frame.columns)
    names = column_names(frame.columns if has_header else [""] * frame.shape[1])
    columns = (column.reset_index(drop=True) for _, column in frame.items())
    typed = [column if column.dtype.kind in "iuf" else as_text(column) for column in columns]
    cells = pd.DataFrame(dict(zip(names, typed, strict=True)))
    return Table(name, cells.set_axis(pd.RangeIndex(1, len(cells) + 1)), has_header, unit)


def from_records(name: str, unit: str, records: Sequence[Mapping[Any, Any]], first: Sequence[str]) -> Table:
    """A table of the attributes of nodes or edges. The columns in `first` exist even where there is no record."""
    check_limit(name, f"{unit}s", len(records))
    rows = [dict(_flattened(name, record)) for record in records]
    columns = list(dict.fromkeys([*first, *(key for row in rows for key in row)]))
    check_shape(name, len(rows), len(columns))
    return from_frame(name, pd.DataFrame({key: as_text([row.get(key) for row in rows]) for key in columns}), unit)


def _flattened(name: str, record: Mapping[Any, Any], depth: int = 1) -> Iterator[tuple[str, Any]]:
    """Nested attributes come first, so that an outer one of the same name replaces them."""
    check_limit(name, "levels of nesting", depth)
    for value in record.values():
        if isinstance(value, Mapping):
            yield from _flattened(name, value, depth + 1)
    for key, value in record.items():
        if isinstance(value, list | tuple | np.ndarray):
            if all(isinstance(part, Real) for part in value):
                yield from ((f"{key}_{index}", part) for index, part in enumerate(value))
        elif not isinstance(value, Mapping):
            yield str(key), value

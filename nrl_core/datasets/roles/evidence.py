"""What a column's values say about it, from a sample of rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.table import ROW_INDEX, Table, as_text
from nrl_core.datasets.times import DATE

SAMPLE = 4000
EPOCH_SECONDS, EPOCH_MILLISECONDS = (1e8, 4e9), (1e11, 4e12)
LEAST_SERIAL_ROWS = 10
Form = Literal["blank", "marks", "date", "whole", "fraction", "text"]


def sampled(table: Table) -> Table:
    """The first rows, which show runs and repeats, and as many again from all over the rest."""
    rows = len(table.cells)
    if rows <= SAMPLE:
        return table
    spread = np.linspace(SAMPLE // 2, rows - 1, SAMPLE // 2).astype(int)
    return replace(table, cells=table.cells.iloc[np.append(np.arange(SAMPLE // 2), spread)])


@dataclass(frozen=True, eq=False)
class Column:
    sample: Table
    name: str

    @property
    def heading(self) -> str:
        """Empty where the file gives none, or only the placeholder of pandas, R or Excel."""
        is_missing = re.fullmatch(r"column ?\d+|Unnamed: \d+|\.\.\.\d+|X|X\.\d", self.name) or self.name == ROW_INDEX
        return "" if is_missing or not self.sample.has_header else self.name

    @cached_property
    def numbers(self) -> np.ndarray:
        """The filled cells of a column of numbers, in order. Empty for any other column."""
        values, wrong = self.sample.numbers(self.name)
        return values[:0] if wrong.any() else values[~np.isnan(values)]

    @cached_property
    def form(self) -> Form:
        if len(self.numbers):
            return "whole" if (self.numbers == self.numbers.round()).all() else "fraction"
        cells = self.sample.text(self.name)
        cells = cells[cells != ""]
        if cells.empty:
            return "blank"
        if cells.str.fullmatch(DATE).all():
            return "date"
        return "marks" if cells.str.fullmatch(r"[-<>=–—→↔]+").all() else "text"

    @cached_property
    def cells(self) -> np.ndarray:
        """As text, with 3.0 spelled 3, so that two columns can be compared."""
        is_whole = self.form == "whole"
        cells = as_text(self.sample.numbers(self.name)[0]) if is_whole else self.sample.text(self.name)
        return cells.to_numpy(object)

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def filled(self) -> int:
        return int((self.cells != "").sum())

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.cells)

    @property
    def is_row_index(self) -> bool:
        return self.sample.has_header and not self.heading and self.is_unique

    @property
    def is_ascending(self) -> bool:
        return self.form == "whole" and self.is_unique and bool((np.diff(self.numbers) > 0).all())

    @property
    def is_serial(self) -> bool:
        """Whether it numbers the rows: whole numbers so close together that a measurement would have repeated."""
        rows = len(self.cells)
        if self.form != "whole" or not self.is_unique or rows < LEAST_SERIAL_ROWS:
            return False
        span = np.ptp(self.numbers) + 1
        expected_repeats = rows * (rows - 1) / (2 * span)
        return bool(expected_repeats > 4 or (self.is_ascending and span < 20 * rows))

    @property
    def is_epoch(self) -> bool:
        ranges = (EPOCH_SECONDS, EPOCH_MILLISECONDS)
        return len(self.numbers) > 0 and any(
            ((low < self.numbers) & (self.numbers < high)).all() for low, high in ranges
        )

    @property
    def is_clock(self) -> bool:
        """Whole numbers that never fall and rise in steps of one size above 1, as a sensor's readings do."""
        if self.form != "whole" or len(self.values) < 3 or np.abs(self.numbers).max() > 2**53:
            return False
        steps = np.diff(self.numbers).astype(np.int64)
        return bool((steps >= 0).all() and np.gcd.reduce(steps) > 1 and (steps == 0).any())

    @property
    def is_time(self) -> bool:
        return self.form == "date" or (len(self.numbers) > 0 and known.is_time(self.heading))

    @cached_property
    def shapes(self) -> set[str]:
        return set(map(shape, self.values))


def shape(cell: str) -> str:
    """How an id is built: `u0` for u17, and `Aa` for Ana. Letters beside digits are kept, since they tell kinds."""
    if any(map(str.isdigit, cell)):
        return re.sub(r"\d+", "0", cell)
    return "AA" if cell.isupper() else "Aa" if cell[:1].isupper() else "aa"


def columns_of(table: Table, names: Iterable[str] | None = None) -> list[Column]:
    sample = sampled(table)
    return [Column(sample, name) for name in (table.columns if names is None else names)]


def held_values(table: Table, columns: list[Column]) -> dict[str, set[str]]:
    """For each column, which of all the sampled values it holds anywhere. Two samples of a large graph hardly meet."""
    if len(table.cells) <= SAMPLE:
        return {column.name: column.values for column in columns}
    pooled = pd.Series(sorted(set().union(*(column.values for column in columns))), dtype="str")
    numbers = pd.to_numeric(pooled, errors="coerce").dropna().astype(np.float64)
    held = {}
    for column in columns:
        is_whole = column.form == "whole"
        cells = pa.array(table.numbers(column.name)[0] if is_whole else table.text(column.name))
        found = pc.unique(cells.filter(pc.is_in(cells, pa.array(numbers if is_whole else pooled).cast(cells.type))))
        held[column.name] = set(as_text(found.to_pandas()).tolist())
    return held

"""Finds rows by name, by a pasted list, or by the values of any column."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from nrl_core.base.dataset import Dataset, Labels

TESTS: dict[str, Callable[..., Any]] = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
TESTS |= dict.fromkeys("=:", partial(np.isclose, rtol=1e-7, atol=0))
MOST_REPORTED = 12
MOST_TERMS = 20_000


@dataclass(frozen=True, eq=False)
class Matches:
    rows: np.ndarray
    missing: tuple[str, ...]
    """The terms that matched nothing."""
    terms: int

    @property
    def words(self) -> str:
        if not self.missing:
            return f"Found all {self.terms:,}." if self.terms > 1 else ""
        listed = ", ".join(term[:40] for term in self.missing[:MOST_REPORTED])
        more = f" and {len(self.missing) - MOST_REPORTED:,} more" if len(self.missing) > MOST_REPORTED else ""
        found = f"Found {self.terms - len(self.missing):,} of {self.terms:,}. " if self.terms > 1 else ""
        return f"{found}Not found: {listed}{more}."


class Finder:
    """Case is ignored. An exact name wins over an id, an id over a column's value, and that over part of any."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        own = {"degree": data.graph.degrees} if data.level == "node" else {}
        columns = {**own, **({"class": data.labels} if data.labels else {}), **data.columns}
        self.columns: dict[str, Labels | np.ndarray] = {name.casefold(): each for name, each in columns.items()}

    def find(self, text: str) -> Matches:
        """A name may hold commas and spaces, so the text is split only as far as it must be."""
        text = text.strip()
        if len(rows := self._exact(text)):
            return Matches(rows, (), 1)
        if len(rows := self._partial(text)):
            return Matches(rows, (), 1)
        separator = next((each for each in (r"[;\t\r\n]", ",") if re.search(each, text)), None)
        terms = [term.strip(" \"'") for term in re.split(separator or r"\s", text)]
        terms = list(dict.fromkeys(filter(None, terms)))
        found = [self._exact(term) for term in terms[:MOST_TERMS]]
        if not separator and 2 * sum(len(each) > 0 for each in found) <= len(terms):
            return Matches(rows, (text,), 1)
        missing = [term for term, each in zip(terms, found, strict=False) if not len(each)] + terms[MOST_TERMS:]
        return Matches(pd.unique(np.concatenate([rows, *found])), tuple(missing), len(terms))

    @cached_property
    def _names(self) -> list[pd.Index]:
        data = self.data
        distinct = {id(each): each for each in (data.display_names, data.ids, data.source_ids)}
        return [pd.Index([name.casefold() for name in names], dtype=object) for names in distinct.values()]

    @cached_property
    def _categories(self) -> list[tuple[Labels, pd.Index]]:
        categories = [each for each in self.columns.values() if isinstance(each, Labels)]
        return [(each, pd.Index([name.casefold() for name in each.names], dtype=object)) for each in categories]

    def _exact(self, term: str) -> np.ndarray:
        term = term.casefold()
        for names in self._names:
            if term in names:
                return np.asarray(names.get_indexer_for([term]))
        members = [
            _members(labels, names.get_indexer_for([term])) for labels, names in self._categories if term in names
        ]
        return np.unique(np.concatenate(members)) if members else self._tested(term)

    def _tested(self, term: str) -> np.ndarray:
        """For a term such as "age > 40" or "city: Leeds"."""
        name, sign, value = [*(part.strip() for part in re.split(f"({'|'.join(TESTS)})", term, maxsplit=1)), "", ""][:3]
        column = self.columns.get(name) if sign else None
        if isinstance(column, Labels) and sign in "=:":
            return _members(column, np.flatnonzero([each.casefold() == value for each in column.names]))
        if isinstance(column, np.ndarray):
            return np.flatnonzero(TESTS[sign](column, pd.to_numeric(value, errors="coerce")))
        return np.empty(0, dtype=int)

    def _partial(self, term: str) -> np.ndarray:
        def holding(names: pd.Index) -> np.ndarray:
            return np.flatnonzero(names.str.contains(term.casefold(), regex=False) if term else [])

        if len(rows := holding(self._names[0])):
            return rows
        return np.unique(np.concatenate([rows, *(_members(each, holding(names)) for each, names in self._categories)]))


def _members(labels: Labels, classes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(labels.values[:, classes].any(axis=1) if labels.several else np.isin(labels.values, classes))

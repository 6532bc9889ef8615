"""What sets some rows apart from the rest: the columns and features that differ most, and whether by chance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse, special

from nrl_core.analysis.columns import described_by, free_name, size_column, source_column
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.graph import Matrix
from nrl_core.errors import InputError
from nrl_core.evaluation.geometry import for_metric

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANCE = 0.05
MOST_FEATURES = 8
COORDINATES = ("x", "y", "z")
"""A drawing that came with the file sets every community apart, and says nothing about it."""
MOST_MEMBERS = 5
MOST_NAMED_GROUPS = 40
LEAST_NAMING_STRENGTH, LEAST_SIZE_STRENGTH = 0.25, 0.6
"""Degree differs somewhat in most groups, so it names only one that is made by it."""


@dataclass(frozen=True)
class Difference:
    column: str
    value: str
    """The category, "present" for a feature that most rows lack, or "" for a number."""
    inside: float
    outside: float
    """The share with that value; or the median of a column, or the mean of a feature."""
    strength: float
    """The correlation with membership, from -1 to 1. A column of numbers counts by its ranks."""
    p_value: float
    """Two-sided, and multiplied by the number of columns and by this one's categories or features (Bonferroni)."""
    is_feature: bool = False

    @property
    def could_be_chance(self) -> bool:
        return self.p_value >= SIGNIFICANCE

    @property
    def headline(self) -> str:
        if not self.value:
            return f"{'high' if self.strength > 0 else 'low'} {self.column}"
        if self.is_feature:
            return self.column if self.strength > 0 else f"less {self.column}"
        return f"{self.column}: {'' if self.strength > 0 else 'not '}{self.value}"

    @property
    def figures(self) -> str:
        if self.value:
            return f"{self.inside:.0%} against {self.outside:.0%}"
        inside, outside = (
            f"{each:,.0f}" if abs(each) >= 1e4 else f"{each:.4g}" for each in (self.inside, self.outside)
        )
        return f"{'mean' if self.is_feature else 'median'} {inside} against {outside}"


@dataclass(frozen=True, eq=False)
class Profile:
    size: int
    differences: list[Difference]
    """Strongest first: one for each column, and the leading features."""
    typical: list[str]
    """The ids of the members whose vectors lie nearest to the members' mean."""
    central: list[str]
    """The ids of those with the most edges to other members."""

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        names = ["column", "value", "inside", "outside", "strength", "p_value", "could_be_chance"]
        return pd.DataFrame([[getattr(each, name) for name in names] for each in self.differences], columns=names)

    def __repr__(self) -> str:
        lines = [
            f"  {each.headline}, {each.figures}" + (" (could be chance)" if each.could_be_chance else "")
            for each in self.differences
        ]
        members = [
            f"{title}: {', '.join(ids)}" for title, ids in [("Typical", self.typical), ("Central", self.central)] if ids
        ]
        return "\n".join([f"These {self.size:,} against the rest:", *lines, *members])


class Variables:
    """One column, or all the features, as a matrix whose sums over a group give its correlations with membership."""

    def __init__(
        self,
        names: list[tuple[str, str]],
        matrix: Matrix,
        known: np.ndarray,
        *,
        raw: np.ndarray | None = None,
        is_feature: bool = False,
    ) -> None:
        """`matrix` holds sparse indicators or dense numbers, and 0 in rows that are not known.

        `names` gives each variable's column and value. `raw` has the numbers, where the matrix holds their ranks.
        """
        self.names, self.matrix, self.known, self.raw, self.is_feature = names, matrix, known, raw, is_feature
        self.count, self.is_indicator = int(known.sum()), sparse.issparse(matrix)
        self.total = np.asarray(
            matrix.astype(np.float64).sum(axis=0) if self.is_indicator else matrix.sum(axis=0, dtype=np.float64)
        )
        self.mean = self.total / self.count
        if self.is_indicator:
            self.deviation = np.sqrt(self.mean * (1 - self.mean))
        else:
            self.deviation = np.std(matrix, axis=0, dtype=np.float64, where=known[:, None])

    def differences(self, member: np.ndarray, tests: int) -> Iterator[Difference]:
        rows = np.flatnonzero(member & self.known)
        size, rest = len(rows), self.count - len(rows)
        if not size or not rest:
            return
        sums = np.asarray(self.matrix[rows].astype(np.float64).sum(axis=0))
        inside, outside = sums / size, (self.total - sums) / rest
        spread = np.where(self.deviation > 0, self.deviation, np.inf)
        strengths = (inside - outside) / spread * np.sqrt(size * rest) / self.count
        # A column's categories exclude each other, so the one that the group has says more than those that it lacks.
        order = np.argsort(-np.abs(strengths) if self.is_feature else -strengths, kind="stable")
        for each in order[: MOST_FEATURES if self.is_feature else 1]:
            if self.is_indicator:
                chance = _fisher(round(sums[each]), round(self.total[each]), size, self.count)
            else:
                chance = 2 * special.ndtr(-abs(strengths[each]) * np.sqrt(self.count - 1))
            shown = inside[each], outside[each]
            if self.raw is not None:
                shown = np.median(self.raw[rows]), np.median(self.raw[self.known & ~member])
            if self.deviation[each] > 0:
                here, elsewhere, strength, p_value = map(float, (*shown, strengths[each], min(chance * tests, 1)))
                column, value = self.names[each]
                yield Difference(column, value, here, elsewhere, strength, p_value, self.is_feature)


def _fisher(hits: int, marked: int, drawn: int, rows: int) -> float:
    """Twice the smaller tail of the hypergeometric distribution."""
    counts = np.arange(max(0, drawn + marked - rows), min(marked, drawn) + 1)
    cells = counts, marked - counts, drawn - counts, rows - marked - drawn + counts
    chances = special.softmax(-sum(special.gammaln(cell + 1) for cell in cells))
    return 2 * float(min(chances[counts >= hits].sum(), chances[counts <= hits].sum()))


def indicators(labels: Labels) -> sparse.csr_array:
    """Rows × categories."""
    if labels.several:
        return sparse.csr_array(labels.values)
    rows = labels.known
    return sparse.csr_array(
        (np.ones(len(rows), bool), (rows, labels.values[rows])), (len(labels.values), len(labels.names))
    )


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1, with ties at their mean; 0 for a missing value."""
    ordered = np.sort(values)
    middle = (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2
    return np.where(np.isfinite(values), middle, 0)


def _features(data: Dataset) -> Variables | None:
    """Those that are not columns too. A graph of a collection has the mean of its nodes'."""
    graph, features = data.graph, data.graph.features
    if features is None:
        return None
    names = data.feature_names or data.kind_names
    names = (*names, *(f"feature {each + 1}" for each in range(len(names), features.shape[1])))
    if not (own := [each for each, name in enumerate(names) if source_column(data, name) is None]):
        return None
    features = features if len(own) == len(names) else features[:, own]
    if graph.graph_index is not None:
        shares = 1 / np.diff(graph.offsets)[graph.graph_index]
        features = sparse.csr_array((shares, (graph.graph_index, np.arange(graph.nodes)))) @ features
        features = features.toarray() if sparse.issparse(features) else features
    elif sparse.issparse(features) or 2 * np.count_nonzero(features) < features.size:
        features = sparse.csr_array(features != 0)
    value = "present" if sparse.issparse(features) else ""
    return Variables([(names[each], value) for each in own], features, np.ones(graph.rows, bool), is_feature=True)


class Profiler:
    """Ranks and encodes the data once, so that each group's profile takes only a few sums."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.columns = data, described_by(data)
        name, sizes = size_column(data)
        self.columns = {free_name(each, [name]): column for each, column in self.columns.items()} | {name: sizes}
        self.variables = [found] if (found := _features(data)) else []
        for name, column in self.columns.items():
            if isinstance(column, Labels):
                matrix = indicators(column)
                # A value that only one row has, such as a name, describes no group.
                if len(shared := np.flatnonzero(matrix.sum(axis=0) > 1)):
                    names = [(name, column.names[each]) for each in shared]
                    self.variables.append(Variables(names, matrix[:, shared], matrix.sum(axis=1) > 0))
            elif (known := np.isfinite(column)).any() and np.ptp(column[known]):
                self.variables.append(Variables([(name, "")], ranks(column)[:, None], known, raw=column))

    def differences(self, rows: np.ndarray) -> list[Difference]:
        member = np.zeros(self.data.graph.rows, bool)
        member[rows] = True
        # Each column has an equal share of the 5%, so one with a hundred categories does not drown the others.
        columns = len(self.variables)
        found = [one for each in self.variables for one in each.differences(member, columns * len(each.names))]
        return sorted(found, key=lambda each: (each.column in COORDINATES, each.could_be_chance, -abs(each.strength)))

    def profile(self, rows: np.ndarray, vectors: np.ndarray, metric: str) -> Profile:
        data = self.data
        if len(rows) == data.graph.rows:
            raise InputError(f"A profile compares some {data.level}s with the rest, and these are all of them.")
        typical, central = typical_rows(vectors, metric, rows), central_rows(data, rows)
        return Profile(len(rows), self.differences(rows), data.ids[typical].tolist(), data.ids[central].tolist())

    def _trait(self, rows: np.ndarray) -> str:
        """A few words that hold for most of the group and are not chance, if there are any."""
        has_named_features = bool(self.data.feature_names or self.data.kind_names)
        for each in self.differences(rows):
            holds_for_most = not each.value or (each.strength > 0 and each.inside > 0.5)
            least = LEAST_SIZE_STRENGTH if each.column == size_column(self.data)[0] else LEAST_NAMING_STRENGTH
            is_telling = not each.could_be_chance and abs(each.strength) >= least
            if (
                holds_for_most
                and is_telling
                and each.column not in COORDINATES
                and (has_named_features or not each.is_feature)
            ):
                is_a_word = not each.is_feature and sum(map(str.isalpha, each.value)) > 3
                return each.value if is_a_word else each.headline
        return ""

    def group_names(self, groups: np.ndarray) -> list[str]:
        """For groups numbered from the largest. One without a trait of its own takes its best-linked member's name."""
        names = [""] * (int(groups.max()) + 1)
        members = [np.flatnonzero(groups == each) for each in range(min(len(names), MOST_NAMED_GROUPS))]
        traits = [self._trait(rows) for rows in members]
        for number, (rows, trait) in enumerate(zip(members, traits, strict=True)):
            central = central_rows(self.data, rows) if not trait or traits.count(trait) > 1 else rows[:0]
            around = [f"around {self.data.display_names[row]}" for row in central[:1]]
            names[number] = ", ".join(filter(None, [trait, *around]))
        return names


def typical_rows(vectors: np.ndarray, metric: str, rows: np.ndarray) -> np.ndarray:
    own = for_metric(vectors[rows], metric)
    return rows[np.argsort(np.linalg.norm(own - own.mean(axis=0), axis=1), kind="stable")[:MOST_MEMBERS]]


def central_rows(data: Dataset, rows: np.ndarray) -> np.ndarray:
    if data.level == "graph":
        return rows[:0]
    inner = np.diff(data.graph.simple[rows][:, rows].indptr)
    return rows[np.argsort(-inner, kind="stable")[: min(MOST_MEMBERS, np.count_nonzero(inner))]]

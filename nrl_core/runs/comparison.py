"""How runs on one data set differ: in their splits, their settings and each row's nearest vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nrl_core.backends.neighbours import nearest
from nrl_core.base.record import Record
from nrl_core.errors import InputError
from nrl_core.runs.replay import aligned, turned_towards
from nrl_core.runs.request import label_splits
from nrl_core.runs.run import Run

NEIGHBOURS = 10
LEAST_ASKED_ROWS, MOST_COMPARISONS = 1_000, 20_000**2
LEAST_GAP = 0.02
"""An overlap this close to the noise floor is never called a change, however many rows agree on it."""


def same_splits(first: Run, second: Run) -> bool:
    """Whether the same labels and the same edges were held out, so that their scores can stand side by side."""
    if first.data.digest != second.data.digest:
        raise InputError("Runs can be compared only on the same data.")
    if all("link_auc" in run.scores for run in (first, second)) and (
        (first.options.split_seed, first.options.hold_out) != (second.options.split_seed, second.options.hold_out)
    ):
        return False
    ours, theirs = (
        [rows for split in label_splits(run.data, run.options) for rows in vars(split).values()]
        for run in (first, second)
    )
    return len(ours) == len(theirs) and all(map(np.array_equal, ours, theirs))


def but_for_seed(facts: Mapping[str, Any]) -> list[Any]:
    """Equal for saved runs that differ in nothing but their seed."""
    parts = [facts.get(name) for name in ("data_hash", "algorithm", "parameters", "tasks", "vectors_hash")]
    return [*parts, facts["options"] | {"seed": 0}]


def differing(runs: Sequence[Run]) -> list[set[str]]:
    """For each run, the parameters in which it differs from another run of the same method."""
    return [
        {
            name
            for other in runs
            for name, value in run.parameters.items()
            if other.algorithm == run.algorithm and other.parameters.get(name) != value
        }
        for run in runs
    ]


def facing_alike(pictures: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Each picture at unit spread, and turned or mirrored to lie closest to the first. No shape changes."""
    centred = [next(aligned([points], 2)) for points in pictures]
    return [turned_towards(points, centred[0]) for points in centred]


def neighbourhoods(vectors: np.ndarray, metric: Any) -> Record:
    """Each row's nearest vectors. A small graph gets fewer of them, and a huge one the same sample in every run."""
    asked = max(MOST_COMPARISONS // len(vectors), LEAST_ASKED_ROWS)
    rows = np.sort(np.random.default_rng(0).permutation(len(vectors))[:asked])
    count = int(np.clip(len(vectors) // 5, 1, NEIGHBOURS))
    return Record(arrays={"rows": rows, "nearest": nearest(vectors, count, metric=metric, rows=rows)[0]})


@dataclass(frozen=True, eq=False)
class Overlap:
    count: int
    """How many nearest vectors make a neighbourhood."""
    shares: np.ndarray
    """The share of each row's neighbourhood that both runs have; NaN for a row outside the sample."""

    @property
    def mean(self) -> float:
        return float(np.nanmean(self.shares))

    def most_changed(self, most: int, floor: "Overlap | None" = None) -> np.ndarray:
        """The rows that kept least. Among equals, those that another seed leaves alone come first."""
        order = np.lexsort((np.zeros(len(self.shares)) if floor is None else -floor.shares, self.shares))
        return order[self.shares[order] < 1][:most]

    def is_below(self, floor: "Overlap") -> bool:
        """Whether it is lower than the floor by more than two standard errors of the row-by-row difference."""
        gaps = (floor.shares - self.shares)[np.isfinite(self.shares)]
        return bool(gaps.mean() > max(LEAST_GAP, 2 * gaps.std() / np.sqrt(len(gaps))))


def overlap(first: Record, second: Record, rows: int) -> Overlap:
    """Of two results of `neighbourhoods`."""
    ours, theirs = first.arrays["nearest"], second.arrays["nearest"]
    shares, count = np.full(rows, np.nan), ours.shape[1]
    shares[first.arrays["rows"]] = (ours[:, :, None] == theirs[:, None, :]).sum(axis=(1, 2)) / count if count else 1
    return Overlap(count, shares)

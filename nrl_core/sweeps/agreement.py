"""Whether two settings give different neighbourhoods, or only differ as their seeds do. Every seed has its say."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nrl_core.base.record import Record
from nrl_core.runs.comparison import Overlap, overlap

MOST_SEEDS = 10
SIGNIFICANT = 0.05
FEWEST_TO_PERMUTE = 4
"""With four seeds a side there are 35 ways to deal them out, so the true one can stand out at 5%."""


@dataclass(frozen=True)
class Agreement:
    seeds: tuple[int, int]
    between: Overlap
    """The mean over every pair of a seed of one setting and a seed of the other."""
    within: tuple[Overlap | None, Overlap | None]
    """For each setting, the mean over every pair of its own seeds."""
    chance: float | None
    """How often seeds dealt out at random to the two sides would differ as much. None with too few to tell."""

    @property
    def floor(self) -> Overlap | None:
        """What `between` would be if the settings made no difference."""
        known = [each for each in self.within if each]
        return _mean(known) if known else None

    @property
    def is_real(self) -> bool:
        if self.chance is not None:
            return self.chance < SIGNIFICANT
        return self.floor is not None and self.between.is_below(self.floor)


def _mean(overlaps: Sequence[Overlap]) -> Overlap:
    return Overlap(overlaps[0].count, np.mean([each.shares for each in overlaps], axis=0))


def _chance(means: np.ndarray, size: int) -> float:
    """An exact permutation test of the energy distance (Székely and Rizzo, 2004). The first `size` are one side."""
    count = len(means)
    deals = np.array(list(combinations(range(count), size)))
    ours = np.zeros((len(deals), count))
    np.put_along_axis(ours, deals, 1, axis=1)

    def mean_overlap(first: np.ndarray, second: np.ndarray, pairs: int) -> np.ndarray:
        return ((first @ means) * second).sum(axis=1) / pairs

    theirs, rest = 1 - ours, count - size
    within = mean_overlap(ours, ours, size * (size - 1)) + mean_overlap(theirs, theirs, rest * (rest - 1))
    gaps = within / 2 - mean_overlap(ours, theirs, size * rest)
    return float(np.mean(gaps >= gaps[0] - 1e-12))


def agreement(first: Sequence[Record], second: Sequence[Record], rows: int) -> Agreement:
    """Each side holds the `neighbourhoods` of one setting's seeds."""
    first, second = first[:MOST_SEEDS], second[:MOST_SEEDS]
    runs, size = [*first, *second], len(first)
    means = np.zeros((len(runs), len(runs)))
    sides: tuple[list[Overlap], ...] = ([], [], [])  # Within the first, between the two, and within the second.
    for one, other in combinations(range(len(runs)), 2):
        shared = overlap(runs[one], runs[other], rows)
        means[one, other] = means[other, one] = shared.mean
        sides[(one >= size) + (other >= size)].append(shared)
    within = [_mean(each) if each else None for each in sides[::2]]
    chance = _chance(means, size) if min(size, len(second)) >= FEWEST_TO_PERMUTE else None
    return Agreement((size, len(second)), _mean(sides[1]), (within[0], within[1]), chance)

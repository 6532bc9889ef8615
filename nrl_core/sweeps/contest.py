"""Which cells the validation data cannot tell from the leader."""

from collections.abc import Sequence
from dataclasses import dataclass

from nrl_core.base.dataset import Dataset
from nrl_core.evaluation.splits import VALIDATION_EDGES
from nrl_core.sweeps.standing import VALIDATION, Standing

SHARES = ("accuracy", "micro_f1", "purity", "link_auc")
"""Scores that are a share of the held-out cases. For an AUC, the error of a share is an upper bound."""
Z = 1.96


@dataclass(frozen=True)
class Contest:
    cases: int
    unit: str
    margin: float
    """How far below the leader's score its 95% interval reaches."""
    contenders: list[Standing]
    """The leader and those inside the margin, best first."""


def wilson_floor(share: float, cases: int) -> float:
    """The lower end of Wilson's interval, which stays sound for a few cases and for a perfect score."""
    reach = Z * (share * (1 - share) / cases + Z**2 / (4 * cases**2)) ** 0.5
    return float((share + Z**2 / (2 * cases) - reach) / (1 + Z**2 / cases))


def contest(data: Dataset, ranked: Sequence[Standing], score: str) -> Contest | None:
    """Seeds do not narrow this margin: they are all scored on the same cases."""
    if score not in SHARES or not ranked:
        return None
    if score == "link_auc":
        cases, unit = max(1, round(len(data.graph.pairs) * VALIDATION_EDGES)), "edge"
    else:
        cases, unit = len(ranked[0].cell.requests[0].splits[0].validation), data.level
    means = [each.mean(VALIDATION + score) or 0 for each in ranked]
    floor = wilson_floor(means[0], max(cases, 1))
    inside = [each for each, mean in zip(ranked, means, strict=True) if mean >= floor - 1e-9]
    return Contest(cases, unit, means[0] - floor, inside)

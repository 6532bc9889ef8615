"""Which cells the validation data cannot tell from the leader, given the luck of its cases and of the seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

from nrl_core.base.dataset import Dataset
from nrl_core.evaluation.splits import VALIDATION_EDGES
from nrl_core.sweeps.standing import TOP_PRECISIONS, VALIDATION, Standing, seed_noise

SHARES = ("accuracy", "micro_f1", "purity")
Z = 1.96


@dataclass(frozen=True)
class Contest:
    score: str
    ranked: Sequence[Standing]
    cases: int
    """How many validation cases the score is a share of; 0 if it is no share."""
    unit: str
    case_margin: float
    """How far below the leader's score its 95% interval reaches."""
    seed_margin: float | None
    """The lead that seeds alone exceed once in twenty times. One seed each does not tell."""

    @property
    def margin(self) -> float:
        return max(self.case_margin, self.seed_margin or 0)

    @property
    def contenders(self) -> list[Standing]:
        """The leader and those inside the margin, best first."""
        means = [each.mean(VALIDATION + self.score) or 0 for each in self.ranked]
        return [each for each, mean in zip(self.ranked, means, strict=True) if mean >= means[0] - self.margin - 1e-9]

    @property
    def winner(self) -> Standing | None:
        """The leader, if neither kind of luck could have put it there."""
        return self.ranked[0] if self.seed_margin is not None and len(self.contenders) == 1 else None


def wilson_floor(share: float, cases: int) -> float:
    """The lower end of Wilson's interval, which stays sound for a few cases and for a perfect score."""
    reach = Z * (share * (1 - share) / cases + Z**2 / (4 * cases**2)) ** 0.5
    return float((share + Z**2 / (2 * cases) - reach) / (1 + Z**2 / cases))


def _cases(data: Dataset, leader: Standing, score: str) -> tuple[int, str]:
    if score in SHARES:
        return len(leader.cell.requests[0].splits[0].validation), data.level
    if score in TOP_PRECISIONS:
        return next(iter(leader.records.values())).facts.get("validation_link_k", 0), "pair"
    if score == "link_auc":  # For an AUC, the error of a share is an upper bound.
        return max(1, round(len(data.graph.pairs) * VALIDATION_EDGES)), "edge"
    return 0, ""


def _seed_margin(ranked: Sequence[Standing], name: str) -> float | None:
    """A two-sided t-test of the leader against the runner-up, which keeps its level however many cells there are."""
    from scipy.special import stdtrit

    if (pooled := seed_noise(ranked, name)) is None:
        return None
    freedom = sum(len(each.values(name)) - 1 for each in ranked)
    # Three seeds can agree by luck, so no cell counts as steadier than the cells are together.
    variance = sum(max(pooled, each.deviation(name) or 0) ** 2 / len(each.values(name)) for each in ranked[:2])
    return float(stdtrit(freedom, 0.975) * variance**0.5)


def contest(data: Dataset, ranked: Sequence[Standing], score: str) -> Contest | None:
    """None unless there are two cells to compare. More seeds narrow only their own margin: all have the same cases."""
    if len(ranked) < 2:
        return None
    (cases, unit), top = _cases(data, ranked[0], score), ranked[0].mean(VALIDATION + score) or 0
    case_margin = top - wilson_floor(top, cases) if cases else 0
    return Contest(score, ranked, cases, unit, case_margin, _seed_margin(ranked, VALIDATION + score))

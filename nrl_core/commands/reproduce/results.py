"""What was measured for a cell, and whether it is good enough."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, pstdev

from nrl_core.commands.reproduce.cells import Target


@dataclass(frozen=True)
class Measurement:
    cell: Target
    data_title: str
    scores: tuple[dict[str, float], ...] = ()
    """Those of each finished run."""
    failure: str = ""

    @property
    def mean(self) -> float:
        """In percent and rounded as it is printed, so that a verdict never contradicts the figure beside it."""
        return round(100 * fmean(scores[self.cell.protocol.metric] for scores in self.scores), 1)

    @property
    def deviation(self) -> float | None:
        """Across the folds of a lone cross-validation, and otherwise across runs. One plain run has none."""
        metric = self.cell.protocol.metric
        if len(self.scores) == 1:
            return self.scores[0].get(f"{metric}_deviation")
        return pstdev(scores[metric] for scores in self.scores)

    @property
    def figure(self) -> str:
        if not self.scores:
            return "failed" if self.failure else "not run"
        done, planned = len(self.scores), len(self.cell.runs)
        spread = "" if self.deviation is None else f" ± {100 * self.deviation:.1f}"
        return f"{self.mean:.1f}{spread}" + (f", {done} of {planned} seeds" if done < planned else "")

    def miss(self, others: Iterable["Measurement"] = ()) -> str | None:
        """How it falls short, or None if it does not or has no figure."""
        cell = self.cell
        if not self.scores:
            return None
        if cell.floor is not None and self.mean < cell.floor:
            return f"below the floor of {cell.floor:g}"
        if cell.ceiling is not None and self.mean > cell.ceiling:
            return f"above the ceiling of {cell.ceiling:g}"
        for other in others:
            if cell.must_beat(other.cell) and other.scores and self.mean <= other.mean:
                return f"not above {other.cell.title}'s {other.mean:.1f}"
        return None

"""What a plan's saved runs say so far: means and deviations over seeds, the best cell, and the table of all runs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.errors import StoreError
from nrl_core.storage.store import Store
from nrl_core.sweeps.plan import Cell, Plan

TIME = "training_seconds"
VALIDATION = "validation_"
TOP_PRECISIONS = ("combined_precision_at_k", "link_precision_at_k")
"""Of the list that the page shows by default, and of the embedding's own."""


@dataclass(frozen=True, eq=False)
class Standing:
    cell: Cell
    records: dict[str, Record]
    """The finished seeds by run id, without their arrays."""
    error: str = ""
    """Why a seed is missing for good."""

    def values(self, name: str) -> list[float]:
        """A score, or TIME, of each seed that has it."""
        found = [(record.facts if name == TIME else record.scores).get(name) for record in self.records.values()]
        return [value for value in found if value is not None]

    def mean(self, name: str) -> float | None:
        return fmean(values) if (values := self.values(name)) else None

    def deviation(self, name: str) -> float | None:
        """The sample standard deviation over seeds. One seed has none."""
        return stdev(values) if len(values := self.values(name)) > 1 else None

    def typical(self, name: str | None) -> str:
        """The id of the seed whose score is nearest to the mean; the lowest seed among equals."""
        mean = self.mean(name) if name else None
        if name is None or mean is None:
            return next(iter(self.records))
        scored = {run_id: record.scores[name] for run_id, record in self.records.items() if name in record.scores}
        return min(scored, key=lambda run_id: round(abs(scored[run_id] - mean), 9))

    def seed_of(self, run_id: str) -> int:
        return int(self.records[run_id].facts["options"]["seed"])


def standings(plan: Plan, store: Store, failures: Mapping[str, str]) -> list[Standing]:
    found = []
    for cell in plan.cells:
        records = {}
        for request in cell.requests:
            with suppress(StoreError):
                records[request.id] = Record.read(store.run_folder(request.id), arrays=False)
        errors = [failures.get(request.id) for request in cell.requests if request.id not in records]
        found.append(Standing(cell, records, next(filter(None, errors), cell.obstacle)))
    return found


def headline_scores(data: Dataset, among: Sequence[Standing]) -> list[str]:
    """The main scores that these runs have, the usual choice first."""
    names = ["micro_f1" if data.labels and data.labels.several else "accuracy", "link_auc"]
    names += ["nmi", "purity"] if data.labels else ["modularity", "silhouette"]
    return [name for name in names if any(standing.values(name) for standing in among)]


def choosable_scores(data: Dataset, among: Sequence[Standing]) -> list[str]:
    """The main scores, and the precisions at the top of the predicted links."""
    return headline_scores(data, among) + [name for name in TOP_PRECISIONS if any(each.values(name) for each in among)]


def deciding_score(data: Dataset, among: Sequence[Standing], wanted: str | None = None) -> str | None:
    """`wanted` if it has a validation twin, or else the first main score that has. None if nothing was held out."""
    names = ([wanted] if wanted else []) + headline_scores(data, among)
    return next((name for name in names if any(each.values(f"{VALIDATION}{name}") for each in among)), None)


def ranked(data: Dataset, among: Sequence[Standing], score: str) -> list[Standing]:
    """Best first by the mean validation score. The other validation scores break ties; test scores play no part."""
    names = [VALIDATION + name for name in (score, *headline_scores(data, among))]
    scored = [standing for standing in among if standing.values(names[0])]
    return sorted(scored, key=lambda standing: [-round(standing.mean(name) or 0, 9) for name in names])


def seed_noise(among: Sequence[Standing], score: str) -> float | None:
    """The standard deviation between seeds of one setting, pooled over the cells."""
    variances = [deviation**2 for standing in among if (deviation := standing.deviation(score)) is not None]
    return fmean(variances) ** 0.5 if variances else None


def chance_of_seeds_alone(among: Sequence[Standing], score: str) -> float | None:
    """The p-value of a one-way analysis of variance: how often seeds alone would spread the cells' means this far."""
    from scipy.special import fdtrc

    groups = [values for standing in among if (values := standing.values(score))]
    count = sum(map(len, groups))
    if len(groups) < 2 or count == len(groups):
        return None
    overall = fmean(value for values in groups for value in values)
    between = sum(len(values) * (fmean(values) - overall) ** 2 for values in groups) / (len(groups) - 1)
    within = sum((value - fmean(values)) ** 2 for values in groups for value in values) / (count - len(groups))
    return float(fdtrc(len(groups) - 1, count - len(groups), between / max(within, 1e-18)))


def rows(among: Sequence[Standing], failures: Mapping[str, str]) -> list[dict[str, Any]]:
    """An entry per run that is finished or has failed, and one per setting that does not fit."""
    found: list[dict[str, Any]] = []
    for standing in among:
        cell = standing.cell
        blank = {"id": None, "parameters": cell.values, "seed": None, "scores": {}, "seconds": None, TIME: None}
        found += [blank | {"error": cell.obstacle}] if cell.obstacle else []
        for request in cell.requests:
            row = blank | {"id": request.id, "seed": request.options.seed}
            if record := standing.records.get(request.id):
                timing = {name: record.facts[name] for name in ("seconds", TIME)}
                found.append(row | {"scores": record.scores, **timing, "error": None})
            elif request.id in failures:
                found.append(row | {"error": failures[request.id]})
    return found

"""A sweep from start to end, for scripts and the command line, and its table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from nrl_core.errors import InputError
from nrl_core.jobs.executors import running
from nrl_core.result import Result
from nrl_core.storage.store import Store
from nrl_core.sweeps import standing
from nrl_core.sweeps.contest import Contest, contest
from nrl_core.sweeps.plan import Plan
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing

if TYPE_CHECKING:
    import pandas as pd


class Sweep(Sequence[Result]):
    """The finished runs, cell by cell and seed by seed. Each is read from the store when it is asked for."""

    def __init__(self, plan: Plan, store: Store, failures: dict[str, str]) -> None:
        self.plan, self._store = plan, store
        self.cells = standing.standings(plan, store, failures)
        self.rows = standing.rows(self.cells, failures)
        self._ids = [run_id for cell in self.cells for run_id in cell.records]

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._ids[index]
        return self._open(chosen) if isinstance(chosen, str) else list(map(self._open, chosen))

    def _open(self, run_id: str) -> Result:
        return Result.of(self._store.open_run(run_id))

    def __repr__(self) -> str:
        return f"<Sweep of {' × '.join(self.plan.axes)}: {len(self)} runs, {len(self.failures)} failed>"

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The `parameters`, `seed` and `error` of each run that gave nothing."""
        return [{name: row[name] for name in ("parameters", "seed", "error")} for row in self.rows if row["error"]]

    @property
    def is_complete(self) -> bool:
        """Whether every run is saved or has failed."""
        return sum(bool(row["id"]) for row in self.rows) == len(self.plan.requests)

    def _ranked(self, score: str | None) -> tuple[str, list[Standing]]:
        name = (score or standing.deciding_score(self.plan.data, self.cells) or "").removeprefix(VALIDATION)
        return name, standing.ranked(self.plan.data, self.cells, name)

    def contest(self, score: str | None = None) -> Contest | None:
        """Which cells cannot be told from the best, and the `winner` if there is one."""
        name, ranked = self._ranked(score)
        return contest(self.plan.data, ranked, name)

    def best(self, score: str | None = None) -> Result:
        """A typical seed of the cell with the highest mean validation score: by default accuracy, or else link AUC."""
        name, ranked = self._ranked(score)
        if not ranked:
            raise InputError(f"No run of this sweep has a validation {score or 'score'} to choose by.")
        return self._open(ranked[0].typical(VALIDATION + name))

    def to_frame(self) -> pd.DataFrame:
        """A row per run: its values, seed, scores, times, id and any error."""
        import pandas as pd

        last = (TIME, "seconds", "id", "error")
        first = pd.DataFrame([{**row["parameters"], "seed": row["seed"], **row["scores"]} for row in self.rows])
        frame = first.assign(**{name: [row[name] for row in self.rows] for name in last})
        return frame.astype({"seed": "Int64"}) if self.rows else frame

    def to_csv(self) -> str:
        return str(self.to_frame().to_csv(index=False, lineterminator="\n"))


def perform(
    plan: Plan, scheduler: str | None, workers: int | None, advance: Callable[[float], object] = lambda share: None
) -> Sweep:
    with running(plan.requests, scheduler, workers) as batch:
        while not batch.wait(0.1):
            advance(batch.progress)
    return Sweep(plan, Store(), batch.failures)

"""A sweep from start to end, for scripts and the command line, and its table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from nrl_core.errors import InputError
from nrl_core.jobs.executors import running
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store
from nrl_core.sweeps import standing
from nrl_core.sweeps.plan import Plan
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing

if TYPE_CHECKING:
    import pandas as pd


class Sweep(Sequence[Run]):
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
        return self._store.open_run(chosen) if isinstance(chosen, str) else list(map(self._store.open_run, chosen))

    def __repr__(self) -> str:
        return f"<Sweep of {' × '.join(self.plan.axes)}: {len(self)} runs, {len(self.failures)} failed>"

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The `parameters`, `seed` and `error` of each run that gave nothing."""
        return [{name: row[name] for name in ("parameters", "seed", "error")} for row in self.rows if row["error"]]

    def best_cell(self, score: str | None = None) -> Standing | None:
        score = score or standing.deciding_score(self.plan.data, self.cells)
        order = standing.ranked(self.plan.data, self.cells, score.removeprefix(VALIDATION)) if score else []
        return order[0] if order else None

    def best(self, score: str | None = None) -> Run:
        """The first seed of the cell with the highest mean validation score: accuracy, or else link AUC, by default."""
        if cell := self.best_cell(score):
            return self._store.open_run(next(iter(cell.records)))
        raise InputError(f"No run of this sweep has a validation {score or 'score'} to choose by.")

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

"""What one open Explore page remembers between interactions."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np
import streamlit as st

from dashboard.explore.address import Address, Query
from dashboard.explore.choices import Choices, Values
from dashboard.server import visitor
from dashboard.server.jobs import Asker, scheduler
from nrl_core.base.dataset import Dataset
from nrl_core.jobs.job import Job
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.storage.live import LiveTraining

Kept = TypeVar("Kept")


def same_picture(one: Values | None, other: Values | None) -> bool:
    """Cross-validation adds scores to a picture without changing it."""
    return one is not None and other is not None and one | {"folds": 1} == other | {"folds": 1}


@dataclass
class Session:
    choices: Choices = field(default_factory=Choices)
    edition: int = 0
    """Part of every widget's key. A new edition makes the widgets take their values from `choices` again."""
    data: Dataset | None = None
    data_choice: tuple[str, Values] | None = None
    """The name and settings that `data` was opened with."""
    training: Values | None = None
    """The settings of the picture on show, or forming; or those that wait for Train after a Stop or a deletion."""
    job: Job[Run] | None = None
    """A training that is under way, or that stopped or failed."""
    job_id: str = ""
    is_training: bool = False
    """As `settle` last saw it, so that a job that ends in the middle of a pass cannot give half a page of each."""
    run: Run | None = None
    run_training: Values | None = None
    """The settings of `run`, which stays on show while the next one trains."""
    previous: Run | None = None
    """The finished run before `run`, on the same data."""
    hint: str = ""
    """Why there is no picture."""
    workings: dict[str, Any] | None = None
    """What the Inside tab draws over the pictures, while it is open."""
    opened_run: str = ""
    """The id of a saved run that was asked for by name, for as long as it is on show."""
    train_now: bool = False
    """Train was pressed."""
    arrival: Query | None = None
    """The address that this pass follows, if it came from a link, a reload or the Back button."""
    watched: set[LiveTraining] = field(default_factory=set)
    to_watch: LiveTraining | None = None
    """A training in the user's own process that this pass turns to; `watched` has all that the tab has shown."""
    replay_turn: int = 0
    """A new value makes the view play the replay."""
    asker: Asker = field(default_factory=Asker)
    selection: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    selection_turn: str = ""
    _picked: tuple[str, Any, Any] = ("", None, None)
    address: Address = field(default_factory=Address)
    _kept: dict[str, tuple[tuple[Any, ...], Any]] = field(default_factory=dict)

    @property
    def pictured(self) -> Values | None:
        """The settings of the picture on show, if there is one."""
        return self.training if self.run or self.job else None

    def key(self, name: str) -> str:
        return f"explore{self.edition}:{name}"

    def kept(self, name: str, make: Callable[..., Kept], *sources: Any) -> Kept:
        """make(*sources), made again only when a source is another object."""
        old, value = self._kept.get(name, (None, None))
        if old is None or len(old) != len(sources) or any(a is not b for a, b in zip(old, sources, strict=True)):
            value = make(*sources)
            self._kept[name] = (sources, value)
        return cast(Kept, value)

    def selection_outside(self, table: str) -> np.ndarray:
        """The selection as it was before the latest clicks in this table, which would otherwise empty the table."""
        source, before, made = self._picked
        return before if source == table and made is self.selection else self.selection

    def select(self, rows: Iterable[int], table: str = "") -> None:
        """Select from a table or a chart; the pictures follow."""
        before = self.selection_outside(table)
        self.selection, self.selection_turn = np.fromiter(dict.fromkeys(rows), dtype=int), secrets.token_hex(4)
        self._picked = (table, before, self.selection)

    def use_data(self, data: Dataset | None) -> None:
        if data is self.data:
            return
        if data is None or self.data is None or data.digest != self.data.digest:
            if self.data is not None and self.arrival is None:
                self.choices.amounts["k"], self.choices.scorer = 0, ""
            self.select([])
        self.clear_picture()
        self.data = data

    def clear_picture(self) -> None:
        self.stop()
        self.training = self.job = self.run = self.run_training = self.previous = None
        self.opened_run = self.hint = ""

    def hold(self, hint: str) -> None:
        """Show no picture for the present settings until Train is pressed."""
        self.clear_picture()
        self.training, self.hint = self.choices.training, hint

    def show(self, run: Run) -> None:
        if self.run and self.run.id != run.id and not np.array_equal(self.run.vectors, run.vectors):
            self.previous = self.run
        self.run, self.run_training, self.job = run, self.training, None

    def train(self, request: Request, training: Values, *, by_hand: bool) -> None:
        self.asker.forget_failures()
        if request.id != self.job_id:
            self.stop()
        is_on_show = self.run and self.run.id == request.id and not self.run.unsaved
        if is_on_show and self.job is None:
            self.replay_turn += by_hand  # a run that is already on show has nothing left to watch but its replay
            self.training = training
            return
        self.job, self.job_id = scheduler().run(visitor.store(), request), request.id
        self.training, self.opened_run, self.hint = training, "", ""

    def train_by_hand(self) -> None:
        self.train_now = True

    def stop(self) -> None:
        if self.job:
            self.job.stop()
        self.asker.drop("projection")

    def stop_by_hand(self) -> None:
        """Stopping a projection goes back to PCA; it would only start again otherwise."""
        if self.asker.is_running("projection"):
            self.choices.projection = "pca"
            self.edition += 1
        self.stop()

    def settle(self) -> None:
        """Take in a training that has ended. The last run stays on show, dimmed, only while the next is under way."""
        job = self.job
        self.is_training = job is not None and job.state == "running"
        if job is None:
            return
        if self.is_training:
            self.asker.awaited.append(job)
        elif job.result:
            self.show(job.result)
        elif job.state == "stopped" and self.run and same_picture(self.run_training, self.training):
            self.job, self.training = None, self.run_training
            self.choices.options["folds"] = self.run.options.folds
        else:
            self.choices.options["folds"] = 1
            self.training = self.training and self.training | {"folds": 1}
            self.run = self.run_training = self.previous = None

    def write_address(self, **more: str) -> None:
        self.address.write(self.choices.address(self.pictured or self.choices.training) | more)


def session() -> Session:
    return st.session_state.setdefault("explore", Session())

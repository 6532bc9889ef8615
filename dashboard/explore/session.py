"""What one open Explore page remembers between interactions."""

import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np
import streamlit as st

from dashboard.explore.choices import Choices, Values
from dashboard.server import visitor
from dashboard.server.jobs import Asker, scheduler
from dashboard.shell import presentation
from nrl_core.base.dataset import Dataset
from nrl_core.jobs.job import Job
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run

ECHO_SECONDS = 3
"""For this long after the page rewrites its address, the browser may still send the old one."""

Kept = TypeVar("Kept")


@dataclass
class Session:
    choices: Choices = field(default_factory=Choices)
    edition: int = 0
    """Part of every widget's key. A new edition makes the widgets take their values from `choices` again."""
    data: Dataset | None = None
    data_choice: tuple[str, Values] | None = None
    """The name and settings that `data` was opened with."""
    training: Values | None = None
    """The settings of the picture on show, or forming."""
    job: Job[Run] | None = None
    """A training that is under way, or that stopped or failed."""
    job_id: str = ""
    is_training: bool = False
    """As `settle` last saw it, so that a job that ends in the middle of a pass cannot give half a page of each."""
    run: Run | None = None
    picture: dict[str, Any] | None = None
    workings: dict[str, Any] | None = None
    """What the Inside tab draws over the pictures, while it is open."""
    opened_run: str = ""
    """The id of a saved run that was asked for by name, for as long as it is on show."""
    tab: str = ""
    train_now: bool = False
    replay_turn: int = 0
    """A new value makes the view play the replay."""
    asker: Asker = field(default_factory=Asker)
    selection: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    selection_turn: str = ""
    _addresses: list[tuple[float, dict[str, str]]] = field(default_factory=list)
    _kept: dict[str, tuple[tuple[Any, ...], Any]] = field(default_factory=dict)

    def key(self, name: str) -> str:
        return f"explore{self.edition}:{name}"

    def kept(self, name: str, make: Callable[..., Kept], *sources: Any) -> Kept:
        """make(*sources), made again only when a source is another object."""
        old, value = self._kept.get(name, (None, None))
        if old is None or len(old) != len(sources) or any(a is not b for a, b in zip(old, sources, strict=True)):
            value = make(*sources)
            self._kept[name] = (sources, value)
        return cast(Kept, value)

    def select(self, rows: Iterable[int]) -> None:
        """Select from a table or a chart; the pictures follow."""
        self.selection, self.selection_turn = np.fromiter(dict.fromkeys(rows), dtype=int), secrets.token_hex(4)

    def use_data(self, data: Dataset | None) -> None:
        if data is not self.data:
            if self.data is not None:
                self.choices.amounts["k"], self.choices.scorer = 0, ""
            self.clear_picture()
            self.data = data
            self.select([])

    def clear_picture(self) -> None:
        self.stop()
        self.training = self.job = self.run = self.picture = None
        self.opened_run = ""

    def train(self, request: Request, training: Values) -> None:
        self.asker.forget_failures()
        if self.run and self.run.id == request.id and self.job is None and not self.run.unsaved:
            self.replay_turn += 1  # a run that is already on show has nothing left to watch but its replay
            return
        if request.id != self.job_id:
            self.stop()
        self.job, self.job_id = scheduler().run(visitor.store(), request), request.id
        self.training, self.opened_run = training, ""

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
        self.is_training = self.job is not None and self.job.state == "running"
        if self.job and self.is_training:
            self.asker.awaited.append(self.job)
        elif self.job:
            self.run = self.job.result
            self.job = None if self.run else self.job

    def new_address(self) -> dict[str, str] | None:
        """The address, if it came from outside: a link, a reload or the Back button."""
        query, now = presentation.own_query(), time.monotonic()
        if not self._addresses:
            self._addresses.append((now, query))
            return query
        replaced = zip(self._addresses, self._addresses[1:], strict=False)
        ours = [self._addresses[-1][1], *(old for (_, old), (when, _) in replaced if now - when < ECHO_SECONDS)]
        return query if query and query not in ours else None

    def write_address(self) -> None:
        query = self.choices.address(self.training or self.choices.training)
        query |= {"run": self.opened_run} if self.opened_run else {}
        if query != self._addresses[-1][1]:
            self._addresses = [*self._addresses[-9:], (time.monotonic(), query)]
        if query != presentation.own_query():
            st.query_params.from_dict(query | presentation.address_part())


def session() -> Session:
    return st.session_state.setdefault("explore", Session())

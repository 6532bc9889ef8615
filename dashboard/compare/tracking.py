"""A plan as the page follows it: the batch that works on it, how far it is, and Start and Stop."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.compare import markup
from dashboard.compare.state import CompareState, Setup
from dashboard.server import downloads, visitor
from dashboard.server.jobs import scheduler
from dashboard.shared.text import counted, literal
from nrl_core.export import file_stem
from nrl_core.sweeps.plan import Plan
from nrl_core.sweeps.result import Sweep
from nrl_core.sweeps.standing import TIME, Standing, choosable_scores, standings

POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Started:
    address: dict[str, str]
    ids: set[str]
    """Of the whole plan. On a shared server its batch may hold only some of them."""


_started: dict[tuple[str, str], Started] = {}
"""By owner and mode, the plan of the latest batch."""


def running_address() -> dict[str, str] | None:
    """Where a newly opened page finds the visitor's sweep or leaderboard that is still under way."""
    owner = visitor.store().owner
    for mode in ("sweep", "methods"):
        batch, started = scheduler().batch(owner, mode), _started.get((owner, mode))
        if batch and started and batch.state == "running":
            return started.address
    return None


class Tracker:
    def __init__(self, state: CompareState, plan: Plan) -> None:
        self.state, self.plan, self.store, self.slot = state, plan, visitor.store(), state.choices.mode
        self.ids = {request.id for request in plan.requests}
        if state.start_now:
            state.start_now = False
            self.start()
        self.batch = scheduler().batch(self.store.owner, self.slot)
        self.is_busy = self.batch is not None and self.batch.state == "running"
        started = _started.get((self.store.owner, self.slot))
        self._was_started = self.batch is not None and started is not None and started.ids == self.ids
        self.is_running = self.is_busy and self._was_started
        self.refresh()

    def refresh(self) -> None:
        self._seen = len(self.batch.ended) if self.batch else 0
        self.sweep = Sweep(self.plan, self.store, self.batch.failures if self.batch else {})

    @property
    def has_news(self) -> bool:
        batch = self.batch
        return batch is not None and (len(batch.ended) != self._seen or self.is_busy != (batch.state == "running"))

    @property
    def _most_runs(self) -> int:
        return visitor.limits().sweep_runs if visitor.is_shared() else len(self.ids)

    def start(self) -> None:
        """A plan beyond the visitor's limit is trained in instalments, and what has failed comes last in them."""
        setup, earlier = self.state.choices, scheduler().batch(self.store.owner, self.slot)
        saved = {run_id for cell in standings(self.plan, self.store, {}) for run_id in cell.records}
        missing = [each for each in self.plan.requests if each.id not in saved]
        failures = earlier.failures if earlier else {}
        missing.sort(key=lambda each: each.id in failures)
        scheduler().start_batch(self.store, self.slot, missing[: self._most_runs])
        _started[self.store.owner, self.slot] = Started(setup.address(setup.training), self.ids)

    def stop(self) -> None:
        if self.batch:
            self.batch.stop()

    def waiting(self, standing: Standing) -> str:
        """What to say of a cell that has no result."""
        if standing.error or not (self.is_running and self.batch):
            return standing.error or "not run"
        ids = {each.id for each in standing.cell.requests}
        if self.batch.under_way & ids:
            return "training…"
        return "waiting" if self.batch.requests.keys() & ids else "not run"

    def _return_to_batch(self) -> None:
        self.state.choices = Setup.from_address(_started[self.store.owner, self.slot].address)[0]
        self.state.edition += 1

    def buttons(self, verb: str = "Start") -> None:
        done, state = len(self.sweep), self.state
        left, most = len(self.ids) - done, self._most_runs
        verb = "Resume" if self._was_started and left and not self.is_running else verb
        if left > most and not self.is_running:
            fewer = {"runs": "seeds", "sweep": "values or seeds", "methods": "methods"}[self.slot]
            st.caption(
                f"This server trains {counted(most, 'run')} at a time, and {left:,} are left. "
                f"{verb} trains the next {most:,}; or choose fewer {fewer} above."
            )
        with st.container(key="train-bar", gap="xsmall"):
            if self.is_busy and not self.is_running:
                st.button("Earlier settings are still running", on_click=self._return_to_batch, type="tertiary")
            with st.container(horizontal=True, gap="xsmall"):
                st.button(
                    verb,
                    on_click=lambda: setattr(state, "start_now", True),
                    type="primary",
                    icon=":material/play_arrow:",
                    disabled=self.is_running or done == len(self.ids),
                    width="stretch",
                    key="start",
                )
                st.button(
                    "Stop", on_click=self.stop, icon=":material/stop:", disabled=not self.is_busy, width="stretch"
                )

    def _choose_score(self) -> str:
        setup, names = self.state.choices, [*choosable_scores(self.plan.data, self.sweep.cells), TIME]
        if len(names) == 1:
            return TIME
        index, key = names.index(setup.score) if setup.score in names else 0, self.state.key(f"score:{names}")
        chosen = st.selectbox("Score", names, index, markup.label, key=key, label_visibility="collapsed", width=190)
        setup.score = "" if chosen == names[0] else chosen
        return chosen

    def _status(self, name: str) -> None:
        """Progress while it runs, and the table to take away."""
        done, failed = len(self.sweep), len(self.sweep.failures)
        text = f"{done} of {counted(len(self.ids), 'run')}" + (f", {failed} failed" if failed else "")
        if self.is_running:
            st.progress(min((done + failed) / len(self.ids), 1.0), text, width=140)
        else:
            st.markdown(f":gray[{literal(text)}]", width="content")
        stem = file_stem(f"{self.plan.data.card.title} {name}")
        downloads.button(
            "CSV", self.sweep.to_csv, f"{stem}.csv", "text/csv", icon=":material/download:", disabled=not done,
            on_click="ignore", help="A row per run, with every score.",
        )  # fmt: skip

    def top_bar(self, name: str) -> tuple[DeltaGenerator, str]:
        """Returns a place for the news, and the score that is chosen."""
        with st.container(horizontal=True, vertical_alignment="center", key="news"):
            words, score = st.container(width="stretch"), self._choose_score()
            self._status(name)
        return words, score

    def follow(self, draw: Callable[[], None]) -> None:
        """Only the results are drawn again as they arrive. The whole page is, once the batch ends."""
        was_busy = self.is_busy

        @st.fragment(run_every=POLL_SECONDS if was_busy else None)
        def results() -> None:
            if was_busy and self.batch and self.batch.state != "running":
                st.rerun()
            if self.has_news:
                self.refresh()
            draw()

        results()

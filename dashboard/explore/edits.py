"""The edges that she has added or cut to ask "what if?", and the answer. The saved run is never touched."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from dashboard.explore.session import Session
from nrl_core.analysis import questions, what_if
from nrl_core.analysis.edits import is_linked, why_not_added
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.runs.run import Run

VIEW = "what_if"
MOST_TRAILS, MOST_PLACED_PAIRS = 40, 20_000_000


@dataclass
class Edits:
    data: Dataset
    pairs: list[tuple[int, int]] = field(default_factory=list)
    """In the order made. A pair that the graph links is cut, and any other is added."""
    first_end: int | None = None
    refusal: str = ""
    _seen: np.ndarray | None = None

    def toggle(self, u: int, v: int) -> None:
        self.first_end, self.refusal = None, ""
        if undone := [pair for pair in self.pairs if set(pair) == {u, v}]:
            self.pairs.remove(undone[0])
        elif not is_linked(self.data.graph, u, v) and (reason := why_not_added(self.data, u, v)):
            self.refusal = reason
        else:
            self.pairs.append((u, v))

    def follow(self, session: Session) -> None:
        """Picking one node and then another edits the edge between them."""
        if session.selection is self._seen:
            return
        picked = int(session.selection[0]) if len(session.selection) == 1 else None
        if picked is not None and self.first_end not in (None, picked):
            self.toggle(self.first_end or 0, picked)
            session.select([])
        else:
            self.first_end = picked
        self._seen = session.selection

    @property
    def added_and_cut(self) -> tuple[np.ndarray, np.ndarray]:
        pairs = np.array(self.pairs, np.int64).reshape(-1, 2)
        is_edge = np.array([is_linked(self.data.graph, u, v) for u, v in self.pairs], bool)
        return pairs[~is_edge], pairs[is_edge]


def edits(session: Session, data: Dataset) -> Edits:
    return session.kept("edits", Edits, data)


def is_open(session: Session) -> bool:
    """The pictures are fed before the tabs are drawn, so this reads the widgets' own state."""
    choices, state = session.choices, st.session_state if session.arrival is None else {}
    tab, view = state.get("tabs-node", choices.tab), state.get(session.key("link-view"), choices.link_set)
    return (tab, view) == ("Links", VIEW) and session.run is not None and not what_if.why_no_what_if(session.run)


def answer(session: Session, run: Run) -> Record | None:
    """Asked with no edits too, so that the worker has the network ready for the first."""
    return session.asker.answer("what if", questions.what_if(run, *edits(session, run.data).added_and_cut))


def _moved(run: Run, found: Record, points: np.ndarray, is_linear: bool) -> tuple[np.ndarray, np.ndarray]:
    movement = found.arrays["movement"]
    rows = np.argsort(-movement, kind="stable")[: np.count_nonzero(movement)]
    rows = rows if is_linear else rows[: max(MOST_TRAILS, MOST_PLACED_PAIRS // len(points))]
    moved = what_if.moved_points(run, found.arrays["vectors"], rows, points, is_linear=is_linear)
    starts = moved.copy()
    starts[rows[:MOST_TRAILS]] = points[rows[:MOST_TRAILS]]
    return moved, starts


def moved(session: Session, points: np.ndarray, *, is_linear: bool) -> tuple[np.ndarray, np.ndarray] | None:
    """The picture after the edits, and where the trails of those that moved most begin."""
    if not is_open(session) or session.run is None:
        return None
    made = edits(session, session.run.data)
    made.follow(session)
    if not made.pairs or (found := answer(session, session.run)) is None:
        return None
    return session.kept("moved", _moved, session.run, found, points, is_linear)

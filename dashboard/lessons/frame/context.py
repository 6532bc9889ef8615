"""What a lesson works with: controls, answers from the workers, figures and panels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Asker
from dashboard.shared.linked_view import component
from dashboard.shared.text import in_markup
from nrl_core.base.record import Record
from nrl_core.errors import TrainingError
from nrl_core.runs.questions import Question
from nrl_core.view.colouring import Colouring

PATIENCE_SECONDS = 0.6
PICKED = "picked"
"""The label under which the last click in a drawing is remembered."""
PLAYING = "playing"
"""The label by which a slide starts the replay of a training."""

Option = TypeVar("Option")


class NotReadyError(Exception):
    """There is no answer yet, and no earlier one to show in its place."""


@dataclass(frozen=True)
class LessonPanel:
    title: str
    caption: str
    body: str | go.Figure
    """Markup or a chart."""
    width: int = 1
    """Relative to the others in the row."""


def memory_of(lesson: int) -> dict[str, Any]:
    """What has been chosen in a lesson, by the label of each control."""
    return st.session_state.setdefault(f"lesson {lesson}", {})


def legend(colouring: Colouring) -> str:
    return "".join(swatch(colouring.marks[code].colour, colouring.marks[code].label) for code in set(colouring.codes))


def swatch(colour: str, label: str, *, hollow: bool = False) -> str:
    return f'<span><i class="{"hollow" if hollow else ""}" style="color:{colour}"></i>{in_markup(label)}</span>'


class LessonContext:
    """Made anew for each pass. What is chosen in a lesson lasts from part to part, and while others are visited."""

    def __init__(self, lesson: int, part: int) -> None:
        self.name = f"{lesson}-{part}"
        self.memory = memory_of(lesson)
        self.asker: Asker = st.session_state.setdefault("lesson asker", Asker())
        self.asker.awaited = []
        self.explore: dict[str, str] = {}
        """The address at which Explore shows the same training."""
        bar = st.container(key="lesson-bar", horizontal=True, vertical_alignment="bottom")
        self.controls = bar.container(horizontal=True, vertical_alignment="bottom", width="content")
        self._figures = bar.empty()
        self.stage = st.container(key="lesson-stage", height="stretch", gap="xsmall")

    def choose(
        self, label: str, options: Sequence[Option], default: Option, name: Callable[[Any], str] = str, help: str = ""
    ) -> Option:
        key, chosen = f"lesson-{self.name}-{label}", self.memory.get(label, default)
        # The memory decides, since a clicker can change it too.
        st.session_state[key] = self.memory[label] = chosen if chosen in options else default
        self.controls.segmented_control(
            label,
            options,
            required=True,
            format_func=name,
            key=key,
            help=help or None,
            on_change=lambda: self.memory.update({label: st.session_state[key]}),
        )
        return self.memory[label]

    def another(self, label: str, count: int) -> int:
        """A button that goes round the numbers below `count`."""
        self.memory[label] = self.memory.get(label, 0) + self.controls.button(label, icon=":material/shuffle:")
        return self.memory[label] % count

    def picked(self, default: int) -> int:
        """The number last clicked in the lesson's drawings."""
        return int(self.memory.setdefault(PICKED, default))

    def ask(self, *questions: Question) -> list[Record]:
        """The answers or, until they have all come, the last ones."""
        # A question that is under way is left to finish: it is short, and its answer is wanted again soon.
        slots, keys = self.asker.slots, [question.key for question in questions]
        self.asker.slots = {key: slot for key, slot in slots.items() if key in keys or self.asker.is_running(key)}
        jobs = [self.asker.job(question.key, question, PATIENCE_SECONDS) for question in questions]
        if errors := [job.error for job in jobs if job.error]:
            self.asker.slots.clear()
            raise TrainingError(errors[0])
        if all(job.result for job in jobs):
            self.memory[self.name] = [job.result for job in jobs]
        if self.name not in self.memory:
            raise NotReadyError
        self.explore = self.memory[self.name][0].facts.get("explore", {})
        return self.memory[self.name]

    def figures(self, *cells: tuple[str, str, str]) -> None:
        """Each is a label, a value and a remark."""
        shown = "".join(
            f"<div><small>{label}</small><b>{value}<small>{remark}</small></b></div>" for label, value, remark in cells
        )
        self._figures.html(f'<div class="nrl-scores">{shown}</div>')

    def draw(self, key: str, markup: str, on_pick: Callable[[str], None] | None = None) -> None:
        """Markup in which a click on an element with `data-pick` comes back. st.html would strip the SVG."""
        key = f"lesson-{self.name}-{key}"

        def clicked() -> None:
            if (value := st.session_state[key].get("pick")) is None:
                return
            if on_pick:
                on_pick(value)
            else:
                self.memory[PICKED] = int(value)

        component("markup", "lessons")(key=key, data=markup, on_pick_change=clicked)

    def panels(self, *panels: LessonPanel, key: str = "", on_pick: Callable[[str], None] | None = None) -> None:
        """A row that fills the rest of the screen, and under it the key to its colours."""
        row = self.stage.container(key="lesson-panels", height="stretch")
        columns = row.columns([panel.width for panel in panels], gap="xsmall", border=True)
        for number, (column, panel) in enumerate(zip(columns, panels, strict=True)):
            with column:
                look = "nrl-panel" + (" nrl-widest" if 2 * panel.width > sum(each.width for each in panels) else "")
                st.html(f'<header class="{look}"><strong>{panel.title}</strong> <span>{panel.caption}</span></header>')
                if isinstance(panel.body, str):
                    self.draw(f"panel-{number}", f'<div class="nrl-drawing">{panel.body}</div>', on_pick)
                else:
                    st.plotly_chart(panel.body, height="stretch", config={"displayModeBar": False})
        self.stage.html(f'<div class="nrl-key">{key}</div>')

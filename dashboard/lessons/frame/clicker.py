"""A presenter's keys go through the lessons like slides: each slide of a part, then the next part."""

from functools import cache
from typing import Any, NamedTuple

import streamlit as st

from dashboard.lessons.frame.context import memory_of
from dashboard.lessons.frame.lesson import lessons
from dashboard.shared.linked_view import component

STEPS, SLIDE = "clicker steps", "clicker slide"


class Slide(NamedTuple):
    lesson: int
    part: int
    controls: dict[str, Any]
    """What the clicker has set in this part so far, by label. The other controls are at their defaults."""


@cache
def slides() -> list[Slide]:
    return [
        Slide(lesson.number, number, controls)
        for lesson in lessons().values()
        for number, part in enumerate(lesson.parts, start=1)
        for controls in part.slides
    ]


def _numbers(lesson: int, part: int) -> list[int]:
    return [number for number, slide in enumerate(slides()) if slide[:2] == (lesson, part)]


def _go_to(number: int) -> None:
    slide, st.session_state[SLIDE] = slides()[number], number
    memory = memory_of(slide.lesson)
    for label in slides()[_numbers(slide.lesson, slide.part)[-1]].controls:
        memory.pop(label, None)
    memory.update(slide.controls)


def follow() -> None:
    """Steps count from the last slide and not from the widgets, whose values lag behind quick presses."""
    state, taken = st.session_state, st.session_state.setdefault(STEPS, 0)
    steps = component("clicker", "lessons")(key="clicker", data={"steps": taken}, on_steps_change=lambda: None).steps
    if steps is not None and steps != taken:
        state[STEPS] = steps
        _go_to(min(max(state.get(SLIDE, 0) + steps - taken, 0), len(slides()) - 1))
        st.query_params.update(lesson=str(slides()[state[SLIDE]].lesson), part=str(slides()[state[SLIDE]].part))


def enter(lesson: int, part: int, *, presenting: bool) -> None:
    """A part first opens on its first slide. In a talk it always does, unless the clicker or Explore led back to it."""
    own = _numbers(lesson, part)
    if presenting and st.session_state.get(SLIDE) not in own:
        _go_to(own[0])
    for label, stop in slides()[own[0]].controls.items():
        memory_of(lesson).setdefault(label, stop)


def note(lesson: int, part: int) -> None:
    """Where the page now stands: on the clicker's slide or, once a control is turned by hand, on the one most alike."""
    memory, own = memory_of(lesson), _numbers(lesson, part)

    def likeness(number: int) -> tuple[int, bool]:
        differing = sum(memory.get(label) != stop for label, stop in slides()[number].controls.items())
        return -differing, number == st.session_state.get(SLIDE)

    st.session_state[SLIDE] = max(own, key=likeness)

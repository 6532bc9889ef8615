"""A presenter's keys go through the lessons like slides: each stop of a part's main control, then the next part."""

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
    control: str
    stop: Any


@cache
def slides() -> list[Slide]:
    return [
        Slide(lesson.number, number, part.steps[0], stop)
        for lesson in lessons().values()
        for number, part in enumerate(lesson.parts, start=1)
        for stop in part.steps[1]
    ]


def follow() -> None:
    """Steps count from the last slide and not from the widgets, whose values lag behind quick presses."""
    state, taken = st.session_state, st.session_state.setdefault(STEPS, 0)
    steps = component("clicker", "lessons")(key="clicker", data={"steps": taken}, on_steps_change=lambda: None).steps
    if steps is not None and steps != taken:
        state[STEPS], state[SLIDE] = steps, min(max(state.get(SLIDE, 0) + steps - taken, 0), len(slides()) - 1)
        slide = slides()[state[SLIDE]]
        memory_of(slide.lesson)[slide.control] = slide.stop
        st.query_params.update(lesson=str(slide.lesson), part=str(slide.part))


def note(lesson: int, part: int) -> None:
    """Where the page now stands, however it got there."""
    own = [number for number, slide in enumerate(slides()) if slide[:2] == (lesson, part)]
    chosen = memory_of(lesson).get(slides()[own[0]].control)
    st.session_state[SLIDE] = next((number for number in own if slides()[number].stop == chosen), own[0])

"""The Learn page, top to bottom: the lessons, the words of one, and its controls and panels."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.lessons.frame import clicker
from dashboard.lessons.frame.context import LessonContext, NotReadyError
from dashboard.lessons.frame.lesson import Lesson, Part, lessons
from dashboard.shared import lesson_place
from dashboard.shared.links import EXPLORE
from dashboard.shared.text import literal
from dashboard.shell import presentation
from nrl_core.errors import NrlError

WAITING = (
    "Working this out for the first time…<small>Run <code>nrl warm</code> before a talk, and nothing waits.</small>"
)


def _from_address(name: str, known: Sequence[int]) -> int:
    return next((each for each in known if str(each) == st.query_params.get(name)), known[0])


def _chooser(name: str, known: Sequence[int], title: Callable[[int], str], key: str, **look: Any) -> int:
    """The address decides, so that links and reloads work; a click rewrites the address."""

    def chosen() -> None:
        st.query_params.pop("part", None)
        st.query_params[name] = str(st.session_state[key])

    st.session_state[key] = _from_address(name, known)
    return st.segmented_control(
        name.capitalize(), known, required=True, format_func=title, key=key, on_change=chosen, **look
    )


def _link(explore: dict[str, str]) -> None:
    query = explore | presentation.address_part()
    st.page_link(EXPLORE, label="Open in Explore", query_params=query, disabled=not explore)


def _words(lesson: Lesson, part: Part, explore: dict[str, str]) -> None:
    left, right = st.container(key="lesson-words").columns([11, 9], gap="medium")
    left.subheader(lesson.question, anchor=False)
    left.markdown(part.text)
    right.latex(part.equation)
    with right.container(key="lesson-try", horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**Try this.** {part.try_this}")
        _link(explore)


def _headline(lesson: Lesson, part: Part, explore: dict[str, str]) -> None:
    """In a talk the lecturer does the explaining, and the pictures get the room."""
    with st.container(key="lesson-headline", horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(lesson.question, anchor=False, width="content")
        st.latex(part.equation)
        with st.popover("Notes", type="tertiary"):
            st.markdown(f"{part.text}\n\n**Try this.** {part.try_this}", width=560)
        _link(explore)


def show() -> None:
    st.html(Path(__file__).with_name("lessons.css"))
    found, presenting = lessons(), bool(presentation.address_part())
    if "lesson" not in st.query_params:
        st.query_params.update(lesson_place.last())
    with st.container(key="lesson-clicker"):
        clicker.follow()
    with st.container(key="lesson", gap="xsmall"):
        look = {"label_visibility": "collapsed", "width": "stretch"}
        lesson = found[_chooser("lesson", list(found), lambda n: f"**{n}** {found[n].name}", "lessons", **look)]
        numbers = range(1, len(lesson.parts) + 1)
        number = _from_address("part", numbers)
        part, words = lesson.parts[number - 1], st.container()
        lesson_place.remember(lesson.number, number)
        clicker.enter(lesson.number, number, presenting=presenting)
        context = LessonContext(lesson.number, number)
        if len(numbers) > 1:
            with context.controls:
                _chooser("part", numbers, lambda n: lesson.parts[n - 1].name, f"parts-{lesson.number}")
        try:
            part.show(context)
        except NotReadyError:
            context.stage.html(f'<p class="nrl-waiting">{WAITING}</p>')
        except NrlError as error:
            context.stage.error(literal(str(error)))
        clicker.note(lesson.number, number)
        with words:
            (_headline if presenting else _words)(lesson, part, context.explore)
    with st.container(key="lesson-state"):
        st.html(f'<i data-lesson="{context.name}" data-state="{"working" if context.asker.awaited else "ready"}"></i>')
        context.asker.follow()

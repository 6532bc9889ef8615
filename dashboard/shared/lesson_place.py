"""Where a visitor last was in the lessons, so that Learn opens there again and Explore can lead back."""

import streamlit as st

LEARN, KEY = "views/learn.py", "lesson place"


def remember(lesson: int, part: int) -> None:
    st.session_state[KEY] = {"lesson": str(lesson), "part": str(part)}


def last() -> dict[str, str]:
    """As a query; empty before any lesson."""
    return st.session_state.get(KEY, {})


def way_back() -> None:
    if place := last():
        st.page_link(LEARN, label=f"Back to lesson {place['lesson']}", icon=":material/undo:", query_params=place)

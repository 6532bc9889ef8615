"""Lets a new tab's pictures go ahead of its charts, since loading Plotly holds the browser up for about a second."""

import streamlit as st

KEY = "passes"
HEAD_START_SECONDS = 0.3


def count() -> None:
    st.session_state[KEY] = st.session_state.get(KEY, 0) + 1


def holds_charts_back() -> bool:
    """Whether to leave a chart out for now. If so, the page is drawn again in a moment."""
    if st.session_state.get(KEY) != 1:
        return False
    is_first_call = [True]

    @st.fragment(run_every=HEAD_START_SECONDS)
    def come_back() -> None:
        if not is_first_call:
            st.rerun()
        is_first_call.clear()

    come_back()
    return True

"""Lets a new tab's pictures go ahead of its charts, since loading Plotly holds the browser up for about a second."""

import streamlit as st

PASSED, HELD = "first-pass-over", "charts-held-back"
HEAD_START_SECONDS = 0.3


def holds_charts_back() -> bool:
    """Whether to leave a chart out for now. If so, `end` has the page drawn again in a moment."""
    if PASSED in st.session_state:
        return False
    st.session_state[HELD] = True
    return True


def end() -> None:
    """Its fragment is there on every pass, or Streamlit would log a timer that fired late."""
    st.session_state[PASSED] = True
    is_due, is_first_call = st.session_state.pop(HELD, False), [True]

    @st.fragment(run_every=HEAD_START_SECONDS if is_due else None)
    def come_back() -> None:
        if is_due and not is_first_call:
            st.rerun()
        is_first_call.clear()

    come_back()

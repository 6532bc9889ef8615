"""Presentation mode, on every page: large type and marks, no sidebar, and a presenter's keys."""

from pathlib import Path

import streamlit as st

from dashboard.shared.linked_view import component

KEY = "present"
HELP = "Large type and no sidebar. Space plays and pauses; ← and → or a clicker step."


def address_part() -> dict[str, str]:
    """For a page that rewrites the whole address."""
    return {KEY: "1"} if st.session_state.get(KEY) else {}


def own_query() -> dict[str, str]:
    """The rest of the address."""
    return {name: value for name, value in st.query_params.items() if name != KEY}


def keep_in_address() -> None:
    if st.query_params.get(KEY) == address_part().get(KEY):
        return
    if address_part():
        st.query_params.update(address_part())
    else:
        del st.query_params[KEY]


def frame() -> None:
    """The address sets the switch when the page is loaded. From then on it follows the switch, from page to page."""
    # A value put in the session is sent only once, and a busy browser that misses it would turn the switch off.
    is_on = st.session_state.get(KEY, st.query_params.get(KEY) == "1")
    st.html(Path(__file__).with_suffix(".css"))
    with st.container(key="presenter", horizontal=True, vertical_alignment="center", width="content", wrap=False):
        first = st.container(key="presenting", horizontal=True, width="content", gap=None)
        if st.toggle("Present", is_on, key=KEY, help=HELP):
            first.toggle("Sidebar", key="presenting-sidebar")
            with first:
                component("keys")(key="presenting-keys")
    keep_in_address()

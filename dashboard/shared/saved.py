"""Renaming and deleting a saved run or graph, which another tab may have deleted meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.shared.text import literal
from nrl_core.errors import NrlError
from nrl_core.storage.store import MOST_NAME_LETTERS


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except NrlError as error:
        st.error(literal(str(error)), icon=":material/error:")


def ask_name(current: str, rename: Callable[[str], None]) -> None:
    """The body of a dialog."""
    with st.form("rename", border=False), errors_shown():
        name = st.text_input("Name", current, MOST_NAME_LETTERS)
        if st.form_submit_button("Save", type="primary"):
            rename(name)
            st.rerun()


def confirm_delete(delete: Callable[[], None]) -> None:
    """The buttons of a dialog."""
    with errors_shown(), st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Cancel"):
            st.rerun()
        if st.button("Delete", type="primary", key="confirm-delete"):
            delete()
            st.rerun()

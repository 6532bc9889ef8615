"""Naming a selection, and bringing a kept one back."""

import streamlit as st

from dashboard.explore import analyses
from dashboard.explore.colours import SELECTION
from dashboard.explore.findings import Findings
from dashboard.explore.session import session
from dashboard.server import visitor
from dashboard.shared.text import literal
from nrl_core.errors import NrlError
from nrl_core.storage.selections import MOST_LETTERS, Selections

NAME, PROBLEM = "selection-name", "selection-problem"


def _stored() -> Selections:
    data = session().data
    assert data
    return Selections(visitor.store(), data)


def _keep() -> None:
    try:
        _stored().keep(st.session_state[NAME], session().selection)
        st.session_state[NAME] = ""
    except NrlError as error:
        st.session_state[PROBLEM] = str(error)


def _select(name: str) -> None:
    session().select(_stored().all().get(name, ()))


def _colour(name: str) -> None:
    session().choices.colour = SELECTION + name
    session().edition += 1


def menu(findings: Findings) -> None:
    kept = analyses.selections(findings.data)
    with (
        st.popover("Kept selections", icon=":material/bookmark:", key="kept-selections"),
        st.container(width=340, gap="xsmall"),
    ):
        if len(findings.session.selection):
            with (
                st.form("keep", border=False),
                st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
            ):
                st.text_input("Name for this selection", max_chars=MOST_LETTERS, key=NAME)
                st.form_submit_button("Keep", on_click=_keep, type="primary")
        else:
            st.caption(f"Select some {findings.unit}s to keep them under a name, with this data and in its tables.")
        if problem := st.session_state.pop(PROBLEM, None):
            st.error(literal(problem))
        for name, rows in kept.items():
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.button(
                    f"{literal(name)} ({len(rows):,})",
                    f"select:{name}",
                    on_click=_select,
                    args=(name,),
                    width="stretch",
                )
                st.button("Colour", f"colour:{name}", on_click=_colour, args=(name,), type="tertiary")
                st.button(
                    "Delete", f"delete:{name}", on_click=lambda name=name: _stored().delete(name), type="tertiary"
                )

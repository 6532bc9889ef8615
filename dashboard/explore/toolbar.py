"""The controls above the pictures: colours and sizes on the left, the projection on the right."""

from collections.abc import Callable

import streamlit as st

from dashboard.explore.session import Session
from dashboard.shared.widgets import parameter_widgets
from nrl_core import catalog


def choose_colour(session: Session, names: list[str], beside: Callable[[], None] = lambda: None) -> str:
    choices = session.choices
    index = names.index(choices.colour) if choices.colour in names else 0
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown("Colour by", width="content")
        key = session.key(f"colour:{hash(tuple(names))}")
        name = st.selectbox("Colour by", names, index, key=key, label_visibility="collapsed", width=230)
        beside()
    # A colouring that waits for the next run stays chosen until she picks another.
    if name != names[index]:
        choices.colour = "" if name == names[0] else name
    return name


def projection_switch(session: Session) -> None:
    choices, kinds = session.choices, catalog.projections()
    choices.projection = st.segmented_control(
        "Projection",
        list(kinds),
        default=choices.projection,
        required=True,
        format_func=lambda name: kinds[name].info.title,
        key=session.key("projection"),
        label_visibility="collapsed",
    )


def choose_projection(session: Session) -> None:
    choices, kinds = session.choices, catalog.projections()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        projection_switch(session)
        choices.dimensions = st.segmented_control(
            "Dimensions",
            (2, 3),
            default=choices.dimensions,
            required=True,
            format_func="{}-D".format,
            key=session.key("view-dimensions"),
            label_visibility="collapsed",
        )
        kind = kinds[choices.projection]
        with st.popover("Options", type="tertiary", key="projection-options"), st.container(width=300):
            st.caption(kind.info.idea)
            declared = [each for each in kind.declared().values() if each.name != "dimensions"]
            parameter_widgets(
                declared, choices.projection_settings[choices.projection], session.key(choices.projection)
            )
            st.caption("Trustworthiness is 1 when the points that look close in the picture are also close as vectors.")

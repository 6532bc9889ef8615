"""The page's two browser components: the panes, and the sheets whose cells open and tick runs."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.compare.state import CompareState
from dashboard.explore.tabs.picking import CHART_CONFIG
from dashboard.server import visitor
from dashboard.shared import linked_view as linked
from dashboard.shared import links
from nrl_core.view.messages import Message

FOLDER = "compare"


def mount() -> None:
    linked.component("mount", FOLDER)(key="compared-view")


def feed(channel: str, message: Message) -> None:
    linked.feed(channel, message, FOLDER)


def open_run(run_id: str) -> None:
    links.open_run(visitor.store().open_run(run_id))


def sheet(state: CompareState, name: str, html: str) -> None:
    """Any text in `html` must already be escaped."""
    clicked = linked.component("sheet", FOLDER)(
        key=f"sheet-{name}",
        data={"name": name, "html": html},
        on_open_change=lambda: None,
        on_compare_change=lambda: None,
    )
    if clicked.open:
        open_run(str(clicked.open))
    if clicked.compare:
        state.compare([str(run_id) for run_id in clicked.compare])
        st.rerun()


def heading(title: str, remark: str = "") -> None:
    st.html(f'<p class="cv-heading">{escape(title)}<span>{escape(remark)}</span></p>')


def news(place: DeltaGenerator, before: str, stressed: str, after: str, below: str) -> None:
    """The two lines above a batch's results."""
    first = f"{escape(before)}<strong>{escape(stressed)}</strong>{escape(after)}"
    place.html(f'<p class="cv-news">{first}<br><span>{escape(below)}</span></p>')


def clickable(figure: object, key: str) -> None:
    """A chart whose markers open their runs."""
    chart = st.plotly_chart(figure, key=key, on_select="rerun", selection_mode="points", config=CHART_CONFIG)
    for point in chart["selection"]["points"]:
        if "customdata" in point:
            open_run(str(point["customdata"][0]))

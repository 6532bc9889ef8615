"""The page's two browser components: the panes, and the sheets whose cells open and tick runs."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.compare.state import CompareState, data_address
from dashboard.compare.verdicts import Verdict
from dashboard.explore.tabs.picking import CHART_CONFIG
from dashboard.server import visitor
from dashboard.shared import linked_view as linked
from dashboard.shared import links
from nrl_core import catalog
from nrl_core.view.messages import Message

FOLDER = "compare"


def mount() -> None:
    linked.component("mount", FOLDER)(key="compared-view")


def feed(channel: str, message: Message) -> None:
    linked.feed(channel, message, FOLDER)


def open_run(state: CompareState, run_id: str) -> None:
    """With the data's own address, since a run does not say how its graph was generated."""
    run, state.sent_to_explore = visitor.store().open_run(run_id), run_id
    query = {"run": run.id, "algorithm": catalog.USUAL[run.data.level]}
    st.switch_page(links.EXPLORE, query_params=query | data_address(state.choices))


def sheet(state: CompareState, name: str, html: str) -> None:
    """Any text in `html` must already be escaped."""
    clicked = linked.component("sheet", FOLDER)(
        key=f"sheet-{name}",
        data={"name": name, "html": html},
        on_open_change=lambda: None,
        on_compare_change=lambda: None,
    )
    if clicked.open:
        open_run(state, str(clicked.open))
    if clicked.compare:
        state.compare([str(run_id) for run_id in clicked.compare])
        st.rerun()


def heading(title: str, remark: str = "") -> None:
    st.html(f'<p class="cv-heading">{escape(title)}<span>{escape(remark)}</span></p>')


def news(place: DeltaGenerator, verdict: Verdict) -> None:
    first = f"{escape(verdict.before)}<strong>{escape(verdict.stressed)}</strong>{escape(verdict.after)}"
    place.html(f'<p class="cv-news">{first}<br><span>{escape(verdict.below)}</span></p>')


def clickable(state: CompareState, figure: object, name: str) -> None:
    """A chart whose markers open their runs."""
    chart = st.plotly_chart(
        figure, key=state.key(name), on_select="rerun", selection_mode="points", config=CHART_CONFIG
    )
    for point in chart["selection"]["points"]:
        if "customdata" in point:
            open_run(state, str(point["customdata"][0]))

"""The Explore page, top to bottom."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from dashboard.explore import arranging, colours, demos, scores, sidebar, summary, toolbar, watching
from dashboard.explore.clusters import tab as clusters
from dashboard.explore.findings import Findings
from dashboard.explore.gallery import gallery
from dashboard.explore.inside import tab as inside
from dashboard.explore.nodes import tab as nodes
from dashboard.explore.opening import follow_address
from dashboard.explore.pictures import Pictures, ask_early
from dashboard.explore.session import Session
from dashboard.explore.tabs import classes, export, links
from dashboard.explore.training import PRESS_TRAIN, train_if_due, write_address
from dashboard.shared import lesson_place, sources
from dashboard.shared.linked_view import feed, mount
from dashboard.shared.text import literal
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.errors import DownloadError, NrlError
from nrl_core.jobs.watched import WatchedJob
from nrl_core.runs.imported import method_title
from nrl_core.runs.verdict import spectral_credit
from nrl_core.view import messages
from nrl_core.view.messages import LinkSet

TABS: dict[str, Callable[[Findings], list[LinkSet] | None]] = {
    "Nodes": nodes.show,
    "Clusters": clusters.show,
    "Links": links.show,
    "Classes": classes.show,
    "Inside": inside.show,
    "Export": export.show,
}


def _open_data(session: Session) -> Dataset | None:
    choices = session.choices
    settings = choices.data_settings[choices.data]
    if session.data and session.data_choice == (choices.data, settings) and sources.is_current(session.data):
        return session.data
    try:
        data = sources.open_data(choices.data, settings)
    except NrlError as error:
        session.use_data(None)
        session.train_now = False
        st.error(literal(str(error)))
        if isinstance(error, DownloadError):
            st.button("Try again", icon=":material/refresh:")
        return None
    session.use_data(data)
    session.data_choice = (choices.data, dict(settings))
    # A method that an address names stays, with the reason why it does not fit.
    if session.arrival is None and catalog.algorithms()[choices.algorithm].info.level != data.level:
        choices.algorithm = catalog.USUAL[data.level]
    return data


def _tabs(findings: Findings) -> list[LinkSet]:
    """Only the open tab runs. It may choose the links that the graph pane draws."""
    names = [name for name in TABS if findings.unit == "node" or name != "Links"]
    choices, key, drawn = findings.session.choices, f"tabs-{findings.unit}", None
    # Streamlit forgets the open tab whenever the tabs are away: on another page, or before a first training ends.
    if key not in st.session_state or findings.session.arrival is not None:
        st.session_state[key] = choices.tab if choices.tab in names else names[0]
    for name, tab in zip(names, st.tabs(names, key=key, on_change="rerun"), strict=True):
        if tab.open:
            choices.tab = "" if name == names[0] else name
            with tab:
                drawn = TABS[name](findings)
    if drawn is not None:
        return drawn
    return [] if choices.demo else links.suggested(findings)


@cache
def _pin() -> Any:
    return st.components.v2.component("nrl_pin", js=Path(__file__).with_name("pin.js").read_text(encoding="utf-8"))


def _summary(session: Session, data: Dataset, findings: Findings | None) -> None:
    """Of the finished run on show; while the next one trains, only what holds for any."""
    lines = [demo.why] if (demo := demos.current(session.choices)) else []
    shortfall = classes.network_shortfall(findings) if findings else None
    credit = spectral_credit(findings.run) if findings and not shortfall else None
    if findings and (change := summary.what_changed(findings)):
        lines.append(change)
    elif isinstance(session.job, WatchedJob) and session.is_training:
        lines.append(f"{session.job.name} is training in Python. It is scored and saved when its loop ends.")
    elif not (lines or shortfall or credit):
        algorithm = str((session.pictured or {}).get("algorithm", session.choices.algorithm))
        lines.append(
            summary.what_it_shows(data, summary.method_name(findings.run) if findings else method_title(algorithm))
        )
    name = findings.run.record.facts.get("name") if findings else None
    shown = [*map(literal, filter(None, [*lines, credit])), *([f":orange[{literal(shortfall)}]"] if shortfall else [])]
    st.markdown((f"**{literal(name)}** &ensp; " if name else "") + "  \n".join(shown))


def _selected(session: Session, scene: str, rows: list[int]) -> None:
    if session.data and scene == messages.scene_id(session.data):
        session.selection = np.array([row for row in rows if 0 <= row < session.data.graph.rows], dtype=int)


def _body(session: Session, data: Dataset, obstacle: str) -> None:
    last = Findings(session, session.run) if session.run else None
    findings = None if session.is_training else last
    offered = colours.options(data, findings)
    with st.container(key="above-pictures"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            headline = st.container(key="scores")
            with st.container(key="demos", horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
                demos.switch(session)
                lesson_place.way_back()
        sentence = st.container(key="summary-demo" if session.choices.demo else "summary")
        left, right = st.columns(2, gap="small")
        with left:
            colour = toolbar.choose_colour(session, list(offered), partial(arranging.choose, session, data))
        with right:
            toolbar.choose_projection(session)
    with st.container(key="pictures"):
        mount(partial(_selected, session))
    remarks, below, feeds = st.container(), st.container(key="results"), st.container(key="feeds")

    # The points go first, so that nothing below holds them up.
    pictures = Pictures(session, data)
    with feeds:
        pictures.feed_graph()
        pictures.feed_embedding(obstacle or session.hint or PRESS_TRAIN)
        colouring, sizing = colours.chosen(data, offered, colour), arranging.sizes(session, data)
        feed("style", messages.style(data, colouring, colours.marking(findings), sizing))
        _pin()(key="pin")
    session.workings = None
    with headline:
        scores.headline(last, stale=session.is_training)
    with below:
        drawn = _tabs(last) if last else []
    with sentence:
        _summary(session, data, findings)
    notes = (*findings.run.notes, *pictures.notes) if findings else ()
    remarks.caption(literal(" ".join(notes)))
    with feeds:
        feed("links", messages.links(data, [] if session.is_training else drawn))
        feed("inside", session.workings)
        feed("selection", messages.selection(data, session.selection, session.selection_turn))
        feed("gallery", gallery(data, findings, session.selection) if data.level == "graph" else None)
        pictures.follow_jobs(watching.look_out(session))


def show(session: Session) -> None:
    session.asker.awaited = []
    with (notices := st.container(key="notices")):
        follow_address(session)
        watching.begin(session)
        with st.sidebar:
            sidebar.choose_data(session)
        data = _open_data(session)
        if data and (refusal := messages.why_too_large(data)):
            st.error(refusal)
            data, session.train_now = None, False
    if data is None:
        return session.write_address()
    with st.sidebar:
        sidebar.data_card(data)
        sidebar.choose_method(session, data)
    demos.current(session.choices)
    ask_early(session, data)
    watching.follow(session)
    obstacle = train_if_due(session, data)
    session.settle()
    if session.run and session.run.unsaved and not session.is_training:
        notices.warning(literal(session.run.unsaved))
    with st.container(key="explore"):
        _body(session, data, obstacle)
    with st.sidebar:
        sidebar.train_bar(session, can_train=not obstacle)
    write_address(session)

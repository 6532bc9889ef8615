"""The Explore page, top to bottom."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from dashboard.explore import colours, scores, sidebar, toolbar
from dashboard.explore.findings import Findings
from dashboard.explore.gallery import gallery
from dashboard.explore.inside import tab as inside
from dashboard.explore.opening import follow_address
from dashboard.explore.pictures import Pictures, ask_early
from dashboard.explore.session import Session
from dashboard.explore.tabs import classes, clusters, export, links, neighbours, outliers, reconstruction
from dashboard.server import visitor
from dashboard.shared import sources
from dashboard.shared.linked_view import feed, mount
from dashboard.shared.text import literal
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.errors import DownloadError, NotApplicableError, NrlError
from nrl_core.view import messages
from nrl_core.view.messages import LinkSet

SMALL_NODES, SMALL_EDGES = 1_000, 10_000
"""Up to this size, a change of setting retrains by itself."""
INSTANT_NODES, INSTANT_SECONDS = 300, 0.4
"""Up to this size the result is waited for a moment, and another if it is half done, which is quicker than polling."""

TABS: dict[str, Callable[[Findings], list[LinkSet] | None]] = {
    "Clusters": clusters.show,
    "Links": links.show,
    "Classes": classes.show,
    "Neighbours": neighbours.show,
    "Outliers": outliers.show,
    "Reconstruction": reconstruction.show,
    "Inside": inside.show,
    "Export": export.show,
}
NODE_TABS = ("Links", "Outliers", "Reconstruction")


def _open_data(session: Session) -> Dataset | None:
    choices = session.choices
    settings = choices.data_settings[choices.data]
    if session.data and session.data_choice == (choices.data, settings):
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
    if not session.train_now and catalog.algorithms()[choices.algorithm].info.level != data.level:
        choices.algorithm = catalog.USUAL[data.level]
    return data


def _train_if_due(session: Session, data: Dataset) -> str:
    """Start a training where one is called for. Returns why none can start, if so."""
    choices, graph = session.choices, data.graph
    is_asked, session.train_now = session.train_now, False
    # Cross-validation is asked for one run at a time: after a change, the next picture is a quick one again.
    if not is_asked and (session.training is None or sidebar.untrained(session)):
        choices.options["folds"] = 1
    try:
        request = choices.request(data)
    except NotApplicableError as error:
        return str(error)
    is_small = graph.nodes <= SMALL_NODES and graph.edges <= SMALL_EDGES
    if is_asked or (choices.training != session.training and (is_small or visitor.store().has_run(request))):
        session.train(request, choices.training)
        if (job := session.job) and graph.nodes <= INSTANT_NODES and not job.wait(INSTANT_SECONDS):
            job.wait(INSTANT_SECONDS if job.progress > 0.5 else 0)
    return ""


def _tabs(findings: Findings) -> list[LinkSet]:
    """Only the open tab runs. It may choose the links that the graph pane draws."""
    names = [name for name in TABS if findings.unit == "node" or name not in NODE_TABS]
    session, key, drawn = findings.session, f"tabs-{findings.unit}", None
    # Streamlit forgets the open tab whenever the tabs are away: on another page, or before a first training ends.
    if key not in st.session_state and session.tab in names:
        st.session_state[key] = session.tab
    for name, tab in zip(names, st.tabs(names, key=key, on_change="rerun"), strict=True):
        if tab.open:
            session.tab = name
            with tab:
                drawn = TABS[name](findings)
    return links.suggested(findings) if drawn is None else drawn


def _selected(session: Session, scene: str, rows: list[int]) -> None:
    if session.data and scene == messages.scene_id(session.data):
        session.selection = np.array([row for row in rows if 0 <= row < session.data.graph.rows], dtype=int)


def _body(session: Session, data: Dataset, obstacle: str) -> None:
    findings = Findings(session, session.run) if session.run else None
    headline = st.container(key="scores")
    left, right = st.columns(2, gap="small")
    offered = colours.options(data, findings)
    with left:
        colour = toolbar.choose_colour(session, list(offered))
    with right:
        toolbar.choose_projection(session)
    mount(partial(_selected, session))
    remarks, below, feeds = st.empty(), st.container(key="results"), st.container(key="feeds")

    # The points go first, so that nothing below holds them up.
    pictures = Pictures(session, data)
    with feeds:
        pictures.feed_graph()
        pictures.feed_embedding(obstacle or "Press Train to watch the embedding form.")
    session.workings = None
    with below:
        drawn = _tabs(findings) if findings else []
    with headline:
        scores.headline(findings, stale=session.is_training)
    notes = (*findings.run.notes, *pictures.notes) if findings else ()
    remarks.caption(literal(" ".join(notes)))
    with feeds:
        feed("style", messages.style(data, colours.chosen(data, offered, colour), colours.marking(findings)))
        feed("links", messages.links(data, [] if session.is_training else drawn))
        feed("inside", session.workings)
        feed("selection", messages.selection(data, session.selection, session.selection_turn))
        feed("gallery", gallery(data, findings, session.selection) if data.level == "graph" else None)
        pictures.follow_jobs()


def show(session: Session) -> None:
    session.asker.awaited = []
    with (notices := st.container(key="notices")):
        follow_address(session)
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
    ask_early(session, data)
    obstacle = _train_if_due(session, data)
    session.settle()
    if session.run and session.run.unsaved and not session.is_training:
        notices.warning(literal(session.run.unsaved))
    with st.container(key="explore"):
        _body(session, data, obstacle)
    with st.sidebar:
        sidebar.train_bar(session, can_train=not obstacle)
    session.write_address()

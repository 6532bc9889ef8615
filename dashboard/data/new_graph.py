"""Drop, glance, click: from files or pasted edges to the Explore page."""

import re
from dataclasses import replace

import streamlit as st

from dashboard.data import corrections, files, overview
from dashboard.data.draft import Draft
from dashboard.server import visitor
from dashboard.shared import links, saved
from dashboard.shared.text import literal
from nrl_core.base.dataset import Dataset
from nrl_core.datasets.advice import QuestionError, for_page
from nrl_core.storage.store import MOST_NAME_LETTERS

SHAPE = "data-shape"
GUIDE = """
##### What to drop

**A table of edges**, with a row for each tie. CSV, Excel, Parquet and plain text all work.

| source | target | weight *(optional)* |
|---|---|---|
| Ana | Bo | 2 |
| Bo | Cy | 1 |

The ends may be two kinds of node, such as users and films, and a column may give each edge's time.

**A table of nodes** as well, if you have names, labels or features.

| id | label | age |
|---|---|---|
| Ana | Sales | 41 |
| Bo | Design | 29 |

:gray[Also: GraphML, GEXF, GML, Pajek, SIF, node-link JSON, Matrix Market, MATLAB and NumPy files; an adjacency
matrix; a table of vectors; a zip in TU layout for a collection of graphs. Any of them may be gzipped.]
"""


def _part(draft: Draft) -> None:
    options = draft.reading.options
    with st.expander("Keep only a part", type="compact", key="data-part"):
        about = "Leave out the nodes that no path joins to the main body of the graph."
        wiring = corrections.bound(draft, "largest_component")
        st.toggle("The largest component", options.largest_component, help=about, **wiring)
        about = "Remove nodes with fewer neighbours than this, again and again, until none is left. 0 keeps all."
        st.number_input("The k-core, for k =", 0, 100_000, options.core, help=about, **corrections.bound(draft, "core"))


def _finish(draft: Draft, data: Dataset) -> None:
    usual = re.sub(r"(?i)(?<=.)[-_.](edges|edgelist|links)$", "", data.card.title)[:MOST_NAME_LETTERS]
    title = draft.title or usual
    typed = st.text_input("Name", title, MOST_NAME_LETTERS, key=f"data{draft.edition}:title").strip()
    draft.title = "" if typed == usual else typed
    if st.button("Open in Explore", type="primary", icon=":material/arrow_forward:", width="stretch"):
        named = replace(data, card=replace(data.card, title=draft.title or usual))
        with saved.errors_shown():
            name = visitor.store().save_data(named, uploaded=True, source=draft.source)
            # A large file's reading takes more memory than the graph that Explore opens.
            draft.forget_reading()
            del st.session_state[SHAPE]
            links.open_data(name, data.level)


def _problem(draft: Draft) -> None:
    error = draft.reading.error
    if not isinstance(error, QuestionError):
        st.error(literal(for_page(str(error))), icon=":material/error:")
        return
    st.warning(literal(for_page(error.question)), icon=":material/help:")
    with st.container(horizontal=True):
        for place, answer in enumerate(error.answers):
            key = f"data{draft.edition}:answer{place}"
            st.button(literal(answer.text), key, on_click=draft.answer, args=(answer.options,))


def _shape(data: Dataset) -> overview.Shape:
    kept = st.session_state.get(SHAPE)
    if kept is None or kept[0] is not data:
        kept = st.session_state[SHAPE] = (data, overview.Shape.of(data))
    return kept[1]


def show() -> None:
    draft = files.current_draft()
    _show(draft)
    files.keep_for_reload(draft)


def _show(draft: Draft) -> None:
    left, right = st.columns([1, 2.9], gap="medium")
    with left:
        files.show(draft)
    if not draft.files:
        right.container(width=560).markdown(GUIDE)
        return
    with right:
        with st.container(gap="xsmall"):
            with st.spinner("Reading…"):
                data = draft.reading.dataset
            if data:
                overview.show(data, _shape(data))
            else:
                _problem(draft)
        corrections.show(draft)
    with left:
        if (data and data.level == "node") or "core" in draft.corrections:
            _part(draft)
        if data:
            _finish(draft, data)
        with st.container(horizontal=True):
            st.button("Start again", on_click=draft.clear, type="tertiary", icon=":material/close:")
            if draft.corrections:
                st.button("Undo corrections", on_click=draft.undo, type="tertiary", icon=":material/undo:")

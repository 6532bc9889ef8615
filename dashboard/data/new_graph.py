"""Drop, glance, click: from files or pasted edges to the Explore page."""

import re
from dataclasses import replace

import streamlit as st

from dashboard.data import corrections, overview
from dashboard.data.draft import PASTED, Draft
from dashboard.server import file_tasks, visitor
from dashboard.shared import links
from dashboard.shared.text import listed, literal, shortened
from nrl_core.base.dataset import Dataset
from nrl_core.datasets import File
from nrl_core.errors import StoreError
from nrl_core.storage.store import MOST_NAME_LETTERS

GUIDE = """
##### What to drop

**A table of edges**, with a row for each tie. CSV, Excel, Parquet and plain text all work.

| source | target | weight *(optional)* |
|---|---|---|
| Ana | Bo | 2 |
| Bo | Cy | 1 |

**A table of nodes** as well, if you have names, labels or features.

| id | label | age |
|---|---|---|
| Ana | Sales | 41 |
| Bo | Design | 29 |

:gray[Also: GraphML, GEXF, GML, Pajek, SIF, node-link JSON, Matrix Market, MATLAB and NumPy files; an adjacency
matrix; a table of vectors; a zip in TU layout for a collection of graphs. Any of them may be gzipped.]
"""


def _inputs(draft: Draft) -> None:
    drop, paste = (f"data-{name}-{draft.inputs_edition}" for name in ("drop", "paste"))

    def take() -> None:
        files = [file_tasks.as_file(upload) for upload in st.session_state.get(drop) or ()]
        text = st.session_state.get(paste, "")
        draft.use([*files, *([File(PASTED, text.encode(errors="replace"))] if text.strip() else [])])

    label = "Drop your edges here, with a table of nodes if you have one"
    dropped = st.file_uploader(label, accept_multiple_files=True, key=drop, on_change=take)
    with st.expander("Or paste edges", type="compact"), st.form("paste", border=False):
        text = st.text_area("Edges", key=paste, placeholder="Ana, Bo\nBo, Cy\nCy, Ana", label_visibility="collapsed")
        st.form_submit_button("Read these edges", on_click=take)
    # The browser empties both when another page is visited, but the draft stays.
    if draft.files and not dropped and not text.strip():
        st.caption(f"Still showing {literal(shortened(listed([file.name for file in draft.files]), 120))}.")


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
        try:
            links.open_data(visitor.store().save_data(named, uploaded=True, source=draft.source), data.level)
        except StoreError as error:
            st.error(literal(str(error)))


def _problem(draft: Draft) -> None:
    sentence, offers_weights, _ = str(draft.reading.error).partition(" with weight=none")
    st.error(literal(sentence + ("." if offers_weights else "")), icon=":material/error:")
    if offers_weights:
        st.button("Ignore the weights", on_click=draft.correct, args=("weight", ""), type="primary")


def _shape(data: Dataset) -> overview.Shape:
    kept = st.session_state.get("data-shape")
    if kept is None or kept[0] is not data:
        kept = st.session_state["data-shape"] = (data, overview.Shape.of(data))
    return kept[1]


def show() -> None:
    draft: Draft = st.session_state.setdefault("data-draft", Draft(read=file_tasks.read))
    left, right = st.columns([1, 2.6], gap="large")
    with left:
        _inputs(draft)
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

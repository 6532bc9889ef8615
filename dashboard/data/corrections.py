"""The first rows of each table, under boxes that show what was understood and let the user correct it."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.data.draft import Draft
from dashboard.shared.choosing import distinct
from dashboard.shared.text import literal
from nrl_core.datasets.options import NO_COLUMN

MOST_LISTED_FEATURES = 40
MOST_PREVIEW_COLUMNS = 30
PREVIEW_ROWS, ROW_PIXELS = 4, 28
AUTOMATIC = {None: "Automatic"}
LAYOUTS = {"edges": "An edge in each row", "matrix": "An adjacency matrix", "vectors": "A vector in each row"}
SEPARATORS = {",": "Comma", "\t": "Tab", ";": "Semicolon", "|": "Bar", " ": "Spaces"}
HEADERS = {True: "Column names", False: "Data"}


def bound(draft: Draft, name: str, convert: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """The arguments that make a widget correct one reading option."""
    key = f"data{draft.edition}:{name}"
    return {"key": key, "on_change": lambda: draft.correct(name, convert(st.session_state[key]))}


def _box(draft: Draft, name: str, label: str, choices: Mapping[Any, str], help: str | None = None) -> None:
    choices = distinct(choices)
    values, current = list(choices), getattr(draft.reading.options, name)
    index = values.index(current) if current in values else None
    wiring = bound(draft, name, lambda place: None if place is None else values[place])
    st.selectbox(label, range(len(values)), index, lambda place: choices[values[place]], help=help, **wiring)


def _column_box(draft: Draft, name: str, label: str, columns: list[str], none: str = "", help: str = "") -> None:
    choices = ({NO_COLUMN: none} if none else {}) | {column: column for column in columns}
    _box(draft, name, label, choices, help or None)


def _preview(name: str, frame: pd.DataFrame) -> None:
    shown = frame.iloc[:, :MOST_PREVIEW_COLUMNS].astype("str").fillna("")
    height = ROW_PIXELS * min(len(frame), PREVIEW_ROWS) + 36
    st.container(key=f"preview-{name}").dataframe(shown, height=height, row_height=ROW_PIXELS, hide_index=True)


def _heading(title: str, file_name: str) -> None:
    st.markdown(f"**{title}** :gray[from {literal(file_name)}]", width="stretch")


def _table_options(draft: Draft) -> None:
    with st.popover("Columns look wrong?", type="tertiary", key="data-table-options"), st.container(width=260):
        _box(
            draft, "read_as", "The table holds", AUTOMATIC | LAYOUTS, "Vectors are linked to their nearest neighbours."
        )
        _box(draft, "separator", "Columns are split by", AUTOMATIC | SEPARATORS)
        _box(draft, "header", "The first row holds", AUTOMATIC | HEADERS)
        if draft.has_node_file:
            _box(draft, "node_header", "The node table's first row holds", AUTOMATIC | HEADERS)
            st.button("Swap the two files", on_click=draft.swap, icon=":material/swap_horiz:")


def _edges(draft: Draft) -> None:
    reading, columns = draft.reading, draft.reading.edge_columns
    is_vectors = reading.options.read_as == "vectors"
    with st.container(horizontal=True, vertical_alignment="center"):
        _heading("Edges", f"the nearest rows of {draft.files[0].name}" if is_vectors else draft.files[0].name)
        if reading.options.read_as or reading.error or draft.has_node_file:
            _table_options(draft)
    with st.container(horizontal=True, gap="small"):
        if is_vectors:
            st.slider("Neighbours of each row", 1, 100, reading.options.neighbours, **bound(draft, "neighbours"))
        elif columns:
            _column_box(draft, "source_column", "Source", columns)
            _column_box(draft, "target_column", "Target", columns)
            _column_box(draft, "weight", "Weight", columns, "No weights", "A larger number means a stronger tie.")
            _column_box(draft, "edge_label", "Edge class", columns, "No classes", "A kind of tie, to be predicted.")
        if is_vectors or columns:
            _box(draft, "directed", "Direction", {False: "Undirected", True: "Directed"})
    if reading.edge_preview is not None:
        _preview("edges", reading.edge_preview)


def _features(draft: Draft) -> None:
    options = draft.reading.options
    offered = [column for column in draft.reading.node_columns if column not in (options.id_column, options.label)]
    chosen = [column for column in options.features or () if column in offered]
    if len(chosen) > MOST_LISTED_FEATURES or (len(offered) > MOST_LISTED_FEATURES and options.features == ()):
        wiring = bound(draft, "features", lambda is_on: None if is_on else ())
        st.toggle("Use every column of numbers as a feature", bool(chosen), **wiring)
    else:
        about = "Numbers or categories for the neural methods to learn from. The label is never a feature."
        st.multiselect("Features", offered, chosen, help=about, placeholder="None", **bound(draft, "features", tuple))


def _nodes(draft: Draft, preview: pd.DataFrame) -> None:
    columns, is_vectors = draft.reading.node_columns, draft.reading.options.read_as == "vectors"
    _heading("Nodes", draft.files[-1].name)
    first, second, third, rest = st.columns([1, 1, 1, 2], gap="small", vertical_alignment="bottom")
    with first:
        if draft.has_node_file or is_vectors:
            _column_box(draft, "id_column", "Id", columns, "Row numbers" if is_vectors else "")
        else:
            st.selectbox("Id", ["The file's own"], disabled=True)
    with second:
        _column_box(draft, "name_column", "Name to show", columns, "The id")
    with third:
        about = "The classes that colour the pictures and judge the scores. Other columns can colour them too."
        _column_box(draft, "label", "Label", columns, "No labels", about)
    with rest:
        _features(draft)
    _preview("nodes", preview)


def show(draft: Draft) -> None:
    reading = draft.reading
    # A collection or a run file arrives whole, with no table to correct.
    if reading.dataset and reading.edge_preview is None and reading.node_preview is None:
        return
    with st.container(gap="xsmall"):
        _edges(draft)
    if reading.node_preview is not None:
        with st.container(gap="xsmall"):
            _nodes(draft, reading.node_preview)
    elif reading.dataset and not reading.dataset.labels:
        st.caption("To add names, labels or features, drop a table with a row for each node as well.")

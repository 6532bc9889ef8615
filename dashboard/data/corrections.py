"""The first rows of each table, under boxes that show what was understood and let the user correct it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.data.draft import Draft
from dashboard.shared.choosing import distinct
from dashboard.shared.text import literal
from nrl_core.datasets.advice import QuestionError
from nrl_core.datasets.options import NO_COLUMN, ReadOptions

MOST_LISTED_FEATURES = 40
MOST_PREVIEW_COLUMNS = 30
PREVIEW_ROWS, ROW_PIXELS, BOX_PIXELS = 3, 28, 230
AUTOMATIC = {None: "Automatic"}
YES_OR_NO = {False: "No", True: "Yes"}
LAYOUTS = {"edges": "Edges, one a row", "lists": "Lists of neighbours", "matrix": "A matrix", "vectors": "Vectors"}
SEPARATORS = {",": "Comma", "\t": "Tab", ";": "Semicolon", "|": "Bar", " ": "Spaces"}
NEGATIVES = {"drop": "Drop those edges", "absolute": "Take their size", "ignore": "Ignore the weights"}
HELP = {
    "read_as": "In a list, the first cell is linked to each of the others. Vectors are linked to their nearest.",
    "encoding": "If the letters look wrong, choose the script that the files are written in.",
}
ENCODINGS = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "euc_jp": "Japanese, Unix",
    "cp949": "Korean",
    "mac_roman": "Western, Mac",
    "cp850": "Western, DOS",
    "iso8859_2": "Central European, Unix",
    "koi8_r": "Cyrillic, Unix",
}


def bound(draft: Draft, name: str, convert: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """The arguments that make a widget correct one reading option."""
    key = f"data{draft.edition}:{name}"
    return {"key": key, "on_change": lambda: draft.correct(name, convert(st.session_state[key]))}


def _title(name: str) -> str:
    """The reader's advice calls each control by this."""
    return str(ReadOptions.model_fields[name].title)


def _box(draft: Draft, name: str, choices: Mapping[Any, str], help: str | None = None, **look: Any) -> None:
    values, labels = list(choices), list(distinct(choices).values())
    current = getattr(draft.reading.options, name)
    index = values.index(current) if current in values else None
    wiring = bound(draft, name, lambda label: None if label is None else values[labels.index(label)])
    st.selectbox(_title(name), labels, index, help=help, placeholder="Automatic", **wiring, **look)


def _column_box(draft: Draft, name: str, columns: Sequence[str], none: str = "", help: str | None = None) -> None:
    _box(draft, name, ({NO_COLUMN: none} if none else {}) | {column: column for column in columns}, help)


def _preview(name: str, frame: pd.DataFrame) -> None:
    shown = frame.iloc[:, :MOST_PREVIEW_COLUMNS].astype("str").fillna("")
    height = ROW_PIXELS * min(len(frame), PREVIEW_ROWS) + 36
    st.container(key=f"preview-{name}").dataframe(shown, height=height, row_height=ROW_PIXELS, hide_index=True)


def _heading(title: str, file_name: str) -> None:
    st.markdown(f"**{title}** :gray[from {literal(file_name)}]", width="stretch")


def _file_options(draft: Draft) -> dict[str, Mapping[Any, str]]:
    """The choices on how the files are opened and split up, as far as these files have them."""
    options, sheets = draft.reading.options, {title: title for title in draft.reading.sheets}
    scripts = {codec: f"{script} ({codec})" for codec, script in ENCODINGS.items()}
    found: dict[str, Mapping[Any, str]] = {
        "read_as": AUTOMATIC | LAYOUTS,
        "separator": AUTOMATIC | SEPARATORS,
        "header": AUTOMATIC | YES_OR_NO,
        "encoding": AUTOMATIC | scripts,
    }
    if draft.has_node_file or options.node_sheet:
        found["node_header"] = AUTOMATIC | YES_OR_NO
    if sheets:
        found["sheet"] = sheets | {"all": "All sheets of edges"}
    if sheets and not draft.has_node_file:
        found["node_sheet"] = {NO_COLUMN: "None"} | sheets
    if options.negative:
        found["negative"] = NEGATIVES
    return found


def _is_prominent(draft: Draft, name: str) -> bool:
    """A control leaves the menu for the page when the reader's advice names it, or when it has been used."""
    data, error = draft.reading.dataset, draft.reading.error
    sentence = error.question if isinstance(error, QuestionError) else str(error)
    advice = " ".join(data.notes) if data else sentence
    return name in ("sheet", "node_sheet", *draft.corrections) or f"`{name}=" in advice


def _menu(draft: Draft, options: Mapping[str, Mapping[Any, str]]) -> None:
    with st.popover("Columns look wrong?", type="tertiary", key=f"data{draft.edition}:menu"), st.container(width=260):
        for name, choices in options.items():
            _box(draft, name, choices, HELP.get(name))
        if draft.has_node_file:
            st.button("Swap the two files", on_click=draft.swap, icon=":material/swap_horiz:")


def _edge_columns(draft: Draft, columns: list[str]) -> None:
    _column_box(draft, "source_column", columns)
    _column_box(draft, "target_column", columns)
    if len(columns) > 2:
        _column_box(draft, "weight", columns, "None", "A larger number means a stronger tie.")
        _column_box(draft, "time", columns, "None", "With times, links can be tested on the latest edges.")
        _column_box(draft, "edge_label", columns, "None", "A kind of tie, to be predicted.")


def _edges(draft: Draft) -> None:
    reading, columns = draft.reading, draft.reading.edge_columns
    is_vectors = reading.options.read_as == "vectors"
    options = _file_options(draft)
    prominent = [name for name in options if _is_prominent(draft, name)]
    with st.container(horizontal=True, vertical_alignment="center"):
        _heading("Edges", f"the nearest rows of {draft.files[0].name}" if is_vectors else draft.files[0].name)
        if reading.options.read_as or reading.error or draft.has_node_file:
            _menu(draft, {name: choices for name, choices in options.items() if name not in prominent})
    if prominent:
        with st.container(horizontal=True, gap="xsmall"):
            for name in prominent:
                _box(draft, name, options[name], HELP.get(name), width=BOX_PIXELS)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        if is_vectors:
            st.slider(_title("neighbours"), 1, 100, reading.options.neighbours, **bound(draft, "neighbours"))
        elif columns:
            _edge_columns(draft, columns)
        if is_vectors or columns:
            _box(draft, "directed", YES_OR_NO, width=84)
        if columns:
            _box(draft, "two_mode", YES_OR_NO, "Such as users and films: every edge joins one of each.", width=140)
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
        if draft.has_node_file or is_vectors or draft.reading.options.node_sheet:
            _column_box(draft, "id_column", columns, "Row numbers" if is_vectors else "")
        else:
            st.selectbox("Id", ["The file's own"], disabled=True)
    with second:
        _column_box(draft, "name_column", columns, "The id")
    with third:
        about = "The classes that colour the pictures and judge the scores. Other columns can colour them too."
        _column_box(draft, "label", columns, "No labels", about)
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

"""Saved runs with their scores: open, rename, download or delete them, or open a run from another machine."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.explore.scores import FIGURES
from dashboard.runs import table
from dashboard.server import downloads, file_tasks, visitor
from dashboard.shared import links, saved, sources
from dashboard.shared.text import counted, literal
from nrl_core.base.record import Record
from nrl_core.export import file_stem
from nrl_core.storage import archive

CHOSEN = "chosen-runs"
ROW_PIXELS, MOST_ROWS = 34, 15
COLUMNS = {
    **{
        name: st.column_config.NumberColumn(FIGURES[name].label, help=FIGURES[name].help, format="%.3f")
        for name in table.SCORES
    },
    "seconds": st.column_config.NumberColumn("Seconds", format="%.1f"),
    "created": st.column_config.DatetimeColumn("Trained", format="D MMM YYYY, HH:mm"),
}


@st.dialog("Rename this run")
def _rename(run_id: str, record: Record) -> None:
    saved.ask_name(record.facts.get("name", ""), partial(visitor.store().rename_run, run_id))


@st.dialog("Delete for good?")
def _delete(runs: Mapping[str, Record]) -> None:
    what = table.title(*runs.values()) if len(runs) == 1 else counted(len(runs), "run")
    st.markdown(f"**{literal(what)}** will be deleted, with the vectors and scores. Your saved graphs stay.")
    saved.confirm_delete(partial(sources.delete_runs, runs))


@st.dialog("Open a run file")
def _open_file() -> None:
    about = f"A {archive.SUFFIX} file that was downloaded from this page, here or on another machine"
    if upload := st.file_uploader(about):
        with saved.errors_shown():
            links.open_run(visitor.store().keep(file_tasks.perform(archive.unpack, file_tasks.as_file(upload))))


def _actions(chosen: Mapping[str, Record]) -> None:
    store, is_one = visitor.store(), len(chosen) == 1
    run_id, record = next(iter(chosen.items()), ("", Record()))
    if st.button("Open", type="primary", icon=":material/arrow_forward:", disabled=not is_one, key="open-run"):
        with saved.errors_shown():
            links.open_run(store.open_run(run_id))
    if st.button("Rename", icon=":material/edit:", disabled=not is_one):
        _rename(run_id, record)
    downloads.button(
        "Download",
        lambda: archive.pack(store.open_run(run_id)),
        file_stem(table.title(record) if is_one else "") + archive.SUFFIX,
        "application/octet-stream",
        help="The run and its graph as one file, to open on another machine.",
        icon=":material/download:",
        disabled=not is_one,
        on_click="ignore",
    )
    if st.button("Delete", icon=":material/delete:", disabled=not chosen):
        _delete(chosen)
    what = table.title(record) if is_one else f"{len(chosen):,} selected" if chosen else "Click a run, or tick several."
    st.markdown(f":gray[{literal(what)}]", width="stretch")


def _text_columns(frame: pd.DataFrame) -> dict[str, Any]:
    about = {"settings": "What differs from the defaults."}
    return {
        name: st.column_config.TextColumn(name.capitalize(), width=width, help=about.get(name))
        for name, width in table.text_widths(frame).items()
    }


def _choose(runs: Mapping[str, Record]) -> dict[str, Record]:
    ids = list(runs)
    # The table's selection is by position, so a changed list gets a new table.
    key = f"runs:{hash(tuple(ids))}"

    def remember() -> None:
        picked = st.session_state[key].selection
        # A click anywhere in a row chooses that run alone.
        rows = [row for row, _ in picked.cells] or picked.rows
        st.session_state[key] = {"selection": {"rows": rows, "cells": []}}
        st.session_state[CHOSEN] = [ids[row] for row in rows]

    chosen = [run_id for run_id in st.session_state.get(CHOSEN, ()) if run_id in runs]
    frame = table.frame(runs, sources.dated_titles(sources.uploads()))
    st.dataframe(
        frame,
        height=ROW_PIXELS * min(len(ids), MOST_ROWS) + 36,
        row_height=ROW_PIXELS,
        hide_index=True,
        column_config=_text_columns(frame) | COLUMNS,
        placeholder="",
        key=key,
        on_select=remember,
        selection_mode=["multi-row", "single-cell"],
        selection_default={"selection": {"rows": [ids.index(run_id) for run_id in chosen]}},
    )
    return {run_id: runs[run_id] for run_id in chosen}


def show() -> None:
    runs = visitor.store().listing("runs")
    st.space("xxsmall")
    if runs:
        bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        chosen = _choose(runs)
        with bar:
            _actions(chosen)
    else:
        st.markdown("No runs yet. Every training that finishes in Explore is kept here.")
    if st.button("Open a run file", icon=":material/upload_file:"):
        _open_file()

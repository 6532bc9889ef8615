"""The data that a page may open: the catalog and the visitor's own uploads, never a path on the server."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import streamlit as st

from dashboard.server import visitor
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.datasets import load
from nrl_core.datasets.catalog import entries
from nrl_core.errors import InputError
from nrl_core.export import Source
from nrl_core.parameters import Value
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store

_loading: dict[str, threading.Lock] = defaultdict(threading.Lock)
"""A class asks for the same data in the same moment, and one copy serves them all."""


def uploads() -> dict[str, Record]:
    return {name: record for name, record in visitor.store().listing("data").items() if record.facts["uploaded"]}


def delete_upload(name: str) -> None:
    visitor.store().delete_data(name)
    _saved.cache_clear()
    # Explore starts afresh, since it cannot go on showing what is gone.
    if (explore := st.session_state.get("explore")) and explore.choices.data == name:
        explore.stop()
        del st.session_state["explore"]


def titles() -> dict[str, str]:
    """What to call each data set in a list, the visitor's own first."""
    found = {name: f"{record.facts['summary']['title']} (yours)" for name, record in uploads().items()}
    for name, entry in entries().items():
        remarks = (["collection"] if entry.level == "graph" else []) + ([] if entry.is_ready() else ["download"])
        if entry.is_ready() or not visitor.is_shared():
            found[name] = " · ".join([entry.title, *remarks])
    return found


@lru_cache(maxsize=8)
def _named(name: str, settings: tuple[tuple[str, Any], ...]) -> Dataset:
    return load(name, **dict(settings))


@lru_cache(maxsize=8)
def _saved(store: Store, name: str) -> Dataset:
    return store.open_data(name)


def open_data(name: str, settings: Mapping[str, Value]) -> Dataset:
    if name not in entries():
        return _saved(visitor.store(), name)
    if not (entry := entries()[name]).is_ready():
        if visitor.is_shared():
            raise InputError(f"{entry.title} is not on this server; whoever runs it can add it with: nrl warm {name}")
        text = f"Downloading {entry.title}…"
        bar = st.progress(0.0, text)

        def advance(share: float) -> None:
            bar.progress(min(share, 1.0), text)

        try:
            load(name, progress=advance)
        finally:
            bar.empty()
    with _loading[name]:
        return _named(name, tuple(sorted(settings.items())))


def origin(name: str, settings: Mapping[str, Value]) -> Source | None:
    """How a program would load the same data, if that is known."""
    if entry := entries().get(name):
        usual = entry.options().model_dump() if entry.options else {}
        return Source(name, {key: value for key, value in settings.items() if value != usual.get(key)})
    saved = visitor.store().source_of(name)
    return Source(**saved) if saved else None


def name_of(run: Run) -> str:
    """The catalog's name for a run's data where it is the very same, or else that of the run's saved copy."""
    for name, entry in entries().items():
        is_likely = entry.title == run.data.card.title and not entry.options and entry.is_ready()
        if is_likely and _named(name, ()).digest == run.data.digest:
            return name
    return str(run.record.facts["data"])

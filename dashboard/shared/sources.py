"""The data that a page may open: the catalog and the visitor's own uploads, never a path on the server."""

import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

import streamlit as st

from dashboard.server import visitor
from dashboard.server.jobs import scheduler
from dashboard.shared.choosing import distinct
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.datasets import load
from nrl_core.datasets.catalog import entries
from nrl_core.errors import InputError, StoreError
from nrl_core.export import Source
from nrl_core.parameters import Value
from nrl_core.runs.identity import data_name, saved_folder
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store

_loading: dict[str, threading.Lock] = defaultdict(threading.Lock)
"""A class asks for the same data in the same moment, and one copy serves them all."""


def moment(created: str) -> str:
    when = datetime.fromisoformat(created).astimezone()
    return f"{when.day} {when:%b, %H:%M:%S}" if when.year == datetime.now().year else f"{when.day} {when:%b %Y, %H:%M}"


def uploads() -> dict[str, Record]:
    return {name: record for name, record in visitor.store().listing("data").items() if record.facts["uploaded"]}


def delete_runs(run_ids: Collection[str]) -> None:
    store = visitor.store()
    scheduler().stop_work_on(store.owner, *run_ids)
    for run_id in run_ids:
        store.delete_run(run_id)
    _saved.cache_clear()


def delete_upload(name: str, *, with_runs: bool) -> None:
    store = visitor.store()
    scheduler().stop_work_on(store.owner, name, store.digest_of(name), *(store.runs_of(name) if with_runs else ()))
    store.delete_data(name, with_runs=with_runs)
    _saved.cache_clear()
    # Explore starts afresh, since it cannot go on showing what is gone.
    if (explore := st.session_state.get("explore")) and explore.choices.data == name:
        explore.stop()
        del st.session_state["explore"]


def dated_titles(saved: Mapping[str, Record], otherwise: str = "") -> dict[str, str]:
    """Saved graphs of one title say when each was made. The rest end in `otherwise`."""
    counts, found = Counter(record.facts["summary"]["title"] for record in saved.values()), {}
    for name, record in saved.items():
        title = record.facts["summary"]["title"]
        found[name] = title + (f" ({moment(record.facts['created'])})" if counts[title] > 1 else otherwise)
    return found


def titles() -> dict[str, str]:
    """What to call each data set in a list, the visitor's own first. No two are called the same."""
    found = dated_titles(uploads(), " (yours)")
    for name, entry in entries().items():
        remarks = (["collection"] if entry.level == "graph" else []) + ([] if entry.is_ready() else ["download"])
        if entry.is_ready() or not visitor.is_shared():
            found[name] = " · ".join([entry.title, *remarks])
    return distinct(found)


@lru_cache(maxsize=8)
def _named(name: str, settings: tuple[tuple[str, Any], ...]) -> Dataset:
    return load(name, **dict(settings))


@lru_cache(maxsize=8)
def _saved(store: Store, name: str, title: str) -> Dataset:
    """The title is part of the cache's key, so that a renamed graph is opened again."""
    return store.open_data(name)


def is_current(data: Dataset) -> bool:
    """False once a saved graph has been deleted or renamed, in this tab or another."""
    try:
        return not saved_folder(data) or visitor.store().title_of(data_name(data)) == data.card.title
    except StoreError:
        return False


def open_data(name: str, settings: Mapping[str, Value]) -> Dataset:
    if name not in entries():
        return _saved(store := visitor.store(), name, store.title_of(name))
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


def catalog_name(data: Dataset) -> str | None:
    """Where the catalog has the very same data."""
    for name, entry in entries().items():
        is_likely = entry.card == data.card and not entry.options and entry.is_ready()
        if is_likely and _named(name, ()).digest == data.digest:
            return name
    return None


def name_of(run: Run) -> str:
    return catalog_name(run.data) or str(run.record.facts["data"])

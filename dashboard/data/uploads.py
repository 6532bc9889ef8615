"""The graphs that the visitor has saved: open, rename or delete one."""

from functools import partial

import streamlit as st

from dashboard.server import visitor
from dashboard.shared import links, saved, sources
from dashboard.shared.text import counted, listed, literal, shortened
from nrl_core.base.record import Record


@st.dialog("Rename this graph")
def _rename(name: str, title: str) -> None:
    saved.ask_name(title, partial(visitor.store().rename_data, name))


@st.dialog("Delete this graph?")
def _delete(name: str, title: str, runs: int) -> None:
    st.markdown(f"**{literal(title)}** will leave the list of data sets. Your own files are not touched.")
    # The label holds no count: a sweep would change it, and a box with a new label forgets its tick.
    with_runs = st.checkbox("Delete its saved runs too") if runs else True
    if not with_runs:
        st.caption(f"If you keep its {counted(runs, 'run')}, a copy of the graph stays with them, so that they open.")
    saved.confirm_delete(partial(sources.delete_upload, name, with_runs=with_runs))


def _origin(record: Record) -> str:
    source = record.facts.get("source")
    files = [source["name"].removeprefix("./"), source["options"].get("nodes")] if source else []
    names = listed([shortened(name, 60) for name in files if name])
    return sources.moment(record.facts["created"]) + (f", from {names}" if names else "")


def _sizes(record: Record) -> str:
    counts = record.facts["summary"]
    sizes = [counted(counts["graphs"], "graph")] if counts["level"] == "graph" else []
    sizes += [counted(counts["nodes"], "node"), counted(counts["edges"], "edge")]
    sizes += [counted(counts["classes"], "class", "classes")] if counts["classes"] else []
    sizes += [counted(counts["features"], "feature")] if counts["features"] else []
    return ", ".join(sizes)


def _row(name: str, record: Record) -> None:
    title = record.facts["summary"]["title"]
    with st.container(horizontal=True, vertical_alignment="center", border=True, width=900):
        heading = f"**{literal(title)}** &ensp; :gray[{_sizes(record)}]"
        st.markdown(f"{heading}  \n:small[:gray[{literal(_origin(record))}]]", width="stretch")
        if st.button("Open", key=f"open-{name}"):
            links.open_data(name, record.facts["summary"]["level"])
        if st.button("Rename", key=f"rename-{name}", type="tertiary", icon=":material/edit:"):
            _rename(name, title)
        if st.button("Delete", key=f"delete-{name}", type="tertiary", icon=":material/delete:"):
            _delete(name, title, len(visitor.store().runs_of(name)))


def show() -> None:
    uploads = sources.uploads()
    if not uploads:
        st.caption("A graph that you open in Explore is kept here, and is still here after a restart.")
    with st.container(gap="xsmall"):
        for name, record in uploads.items():
            _row(name, record)

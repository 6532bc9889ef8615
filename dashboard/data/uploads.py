"""The graphs that the visitor has saved: open one, or delete it."""

import streamlit as st

from dashboard.server import visitor
from dashboard.shared import links, sources
from dashboard.shared.text import counted, literal
from nrl_core.base.record import Record


@st.dialog("Delete this graph?")
def _confirm(name: str, title: str) -> None:
    store = visitor.store()
    runs = store.runs_of(name)
    st.markdown(f"**{literal(title)}** will leave the list of data sets. Your own files are not touched.")
    with_runs = bool(runs) and st.checkbox(f"Delete its {counted(len(runs), 'saved run')} too")
    if runs and not with_runs:
        st.caption("Runs that you keep will still open, so a copy of the graph stays with them.")
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Cancel"):
            st.rerun()
        if st.button("Delete", type="primary", key="confirm-delete"):
            for run_id in runs if with_runs else ():
                store.delete_run(run_id)
            sources.delete_upload(name)
            st.rerun()


def _row(name: str, record: Record) -> None:
    counts = record.facts["summary"]
    sizes = [counted(counts["graphs"], "graph")] if counts["level"] == "graph" else []
    sizes += [counted(counts["nodes"], "node"), counted(counts["edges"], "edge")]
    sizes += [counted(counts["classes"], "class", "classes")] if counts["classes"] else []
    sizes += [counted(counts["features"], "feature")] if counts["features"] else []
    with st.container(horizontal=True, vertical_alignment="center", border=True, width=820):
        st.markdown(f"**{literal(counts['title'])}** &ensp; :gray[{', '.join(sizes)}]", width="stretch")
        if st.button("Open", key=f"open-{name}"):
            links.open_data(name, counts["level"])
        if st.button("Delete", key=f"delete-{name}", type="tertiary", icon=":material/delete:"):
            _confirm(name, counts["title"])


def show() -> None:
    uploads = sources.uploads()
    if not uploads:
        st.caption("A graph that you open in Explore is kept here, and is still here after a restart.")
    with st.container(gap="xsmall"):
        for name, record in uploads.items():
            _row(name, record)

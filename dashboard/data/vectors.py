"""Vectors trained elsewhere: matched to a graph, scored by a worker and opened in Explore."""

import streamlit as st

from dashboard.server import file_tasks, visitor
from dashboard.server.jobs import scheduler
from dashboard.shared import choosing, links, saved, sources
from dashboard.shared.text import literal
from nrl_core.runs.imported import import_request
from nrl_core.runs.request import Request

CHOSEN = "vectors-chosen-graph"
METRICS = {False: "Angle (cosine)", True: "Distance"}
GUIDE = """
##### Vectors from another tool

They get the same scores, clusters, projections and suggested links as a run trained here. Only the held-out link
scores are left out, because the vectors have most likely seen every edge.

| File | Matched to the graph by |
|---|---|
| word2vec text | the id that starts each line |
| CSV, Excel or Parquet | a column of ids or names |
| NumPy `.npy` | the order of the rows |

:gray[If the graph is your own, bring it in under New graph first.]
"""


def _score(request: Request) -> None:
    job = scheduler().run(visitor.store(), request)
    pulse = st.empty()
    with st.spinner("Scoring the vectors…", show_time=True):
        while not job.wait(0.25):
            pulse.empty()  # lets Streamlit interrupt the wait
    if job.result:
        links.open_run(job.result)
    st.error(literal(job.error or "The scoring was stopped."))


def show() -> None:
    left, right = st.columns([1, 2.9], gap="medium")
    right.container(width=560).markdown(GUIDE)
    with left:
        titles, chosen = sources.titles(), st.session_state.get(CHOSEN)
        name = choosing.choose("The graph that they belong to", titles, chosen, "vectors-graph")
        upload = st.file_uploader("Drop the vectors here", key="vectors-drop")
        # The box follows the newest upload, until she has chosen or dropped something.
        st.session_state[CHOSEN] = name if upload or name != next(iter(titles)) else None
        about = "How clusters and neighbours are found. Angle suits word2vec and most neural methods."
        euclidean = st.radio("Compare them by", list(METRICS), 0, METRICS.__getitem__, help=about, horizontal=True)
        if st.button("Score and explore", type="primary", disabled=upload is None, width="stretch"):
            with saved.errors_shown():
                data, file = sources.open_data(name, {}), file_tasks.as_file(upload)
                _score(file_tasks.perform(import_request, data, file, euclidean=euclidean))

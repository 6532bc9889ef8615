"""More like these: the rows most like the selection, and how far to trust the list."""

import numpy as np
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.session import session
from dashboard.explore.tabs import picking
from nrl_core.analysis import questions
from nrl_core.base.record import Record

RANKERS = {"vectors": "These vectors", "walk": "Random walk with restart", "guessing": "Guessing"}
ADDED = 10


def verdict(found: Record) -> str:
    scores = found.scores
    # Without any likeness, each place would be uniform over the candidates; this is two errors of their median.
    noise = found.facts["candidates"] / np.sqrt(found.facts["left_out"])
    if scores["vectors_place"] > max(scores["guessing_place"] - noise, scores["guessing_place"] / 4):
        return "The vectors do not find these from each other much better than guessing, so do not rely on the list."
    if "walk_place" not in scores:
        return "The vectors find these from each other, so the list is worth a look."
    if scores["vectors_place"] > 1.5 * scores["walk_place"] + 1:
        return "The vectors find these from each other, but a walk on the edges alone does better."
    if scores["walk_place"] > 1.5 * scores["vectors_place"] + 1:
        return "The vectors find these from each other, and better than a walk on the edges alone."
    return "The vectors find these from each other, about as well as a walk on the edges alone."


def _check(found: Record, unit: str) -> None:
    facts, scores = found.facts, found.scores
    if not facts["left_out"]:
        st.caption(f"Select two or more {unit}s, and the list checks itself by leaving each one out.")
        return
    st.markdown(f"**{verdict(found)}**")
    rankers = [name for name in RANKERS if f"{name}_place" in scores]
    rows = {
        "Ranked by": [RANKERS[name] for name in rankers],
        "Median place": [f"{scores[f'{name}_place']:,.0f}" for name in rankers],
        f"In the first {facts['top']}": [
            f"{round(scores[f'{name}_found'], 1):g} of {facts['left_out']}" for name in rankers
        ],
    }
    st.dataframe(rows, hide_index=True, row_height=30)
    st.caption(
        f"Each of {facts['left_out']} was left out in turn, and ranked among the "
        f"{facts['candidates']:,} others by its likeness to the rest."
    )


def show(findings: Findings) -> None:
    page, data = findings.session, findings.data
    seeds = page.selection_outside("table:similar")
    if not 0 < len(seeds) < data.graph.rows:
        st.caption(
            f"Select some {findings.unit}s, or paste a list of their names into the search box under the pictures."
        )
        return
    if (found := page.asker.answer("similar", questions.similar(findings.run, seeds))) is None:
        st.caption(page.asker.status("similar", "Ranking…"))
        return
    rows, likeness = found.arrays["rows"], found.arrays["likeness"]
    measure = {"Cosine": likeness} if findings.run.record.facts["metric"] == "cosine" else {"Distance": -likeness}
    left, right = st.columns([1.35, 1], gap="small")
    with left:
        columns = {"Rank": np.arange(1, len(rows) + 1), **picking.described(data, rows), **measure}
        picking.table(findings, "similar", columns, rows, 308)
    with right, st.container(gap="xsmall"):
        _check(found, findings.unit)
        wider = [*seeds.tolist(), *rows[:ADDED].tolist()]
        st.button(f"Add the first {min(ADDED, len(rows))} to the selection", on_click=lambda: session().select(wider))

"""Two to six runs in linked panes, with their scores and the rows that moved most."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.compare import change, picks, score_table
from dashboard.compare.components import feed, heading, mount, sheet
from dashboard.compare.state import LETTERS, CompareState
from dashboard.compare.tracking import Tracker
from dashboard.explore import colours, toolbar
from dashboard.server import visitor
from dashboard.server.jobs import scheduler
from dashboard.shared.text import listed, literal
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.runs import comparison, questions
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.sweeps.plan import Cell, Plan, with_seeds
from nrl_core.sweeps.text import assignments
from nrl_core.view import colouring as paint
from nrl_core.view import messages
from nrl_core.view.playback import run_frames

CHANGE = "Neighbours changed"
UNASKED_SECONDS = 120
"""Further seeds that should take less than this are trained without being asked for."""
COLOURINGS_OF_DATA = ("Class", "Degree", "Number of nodes", "Column: ")


def _request(run: Run, like: Run, seed: int) -> Request:
    """The method and settings of one run, on the splits and tasks of `like`."""
    options = like.options.model_copy(update={"seed": seed})
    return Request.checked(run.data, run.algorithm, run.parameters, options, like.record.facts["tasks"])


def further_seeds(state: CompareState, data: Dataset, saved: Mapping[str, Record]) -> Tracker:
    cells, seconds, wanted = [], 0.0, state.choices.seeds["runs"]
    for run in (run for run in state.opened.values() if run.is_repeatable):
        # The lowest seeds, which a sweep may have trained already.
        lowest = with_seeds(_request(run, run, seed=0), wanted)
        others = tuple(each for each in lowest if each.options.seed != run.options.seed)[: wanted - 1]
        cells.append(Cell({}, others))
        seconds += run.seconds * sum(request.id not in saved for request in others)
    plan = Plan(data, {}, cells)
    missing = {request.id for request in plan.requests} - saved.keys()
    is_settled = len(state.opened) == len(state.choices.runs) > 1
    if missing - state.seeded and is_settled and seconds <= UNASKED_SECONDS:
        state.start_now, state.seeded = True, state.seeded | missing
    return Tracker(state, plan)


def _points(state: CompareState, letter: str, run: Run) -> np.ndarray | None:
    if (name := state.choices.projection) == "pca":
        state.asker.drop(f"projection:{letter}")
        return state.kept(f"pca:{letter}", lambda run: run_frames(run, 2, None)[-1], run)
    found = state.asker.answer(f"projection:{letter}", questions.projection(run, catalog.projection(name)))
    return found.arrays["points"] if found else None


def _pictures(state: CompareState, data: Dataset, runs: Mapping[str, Run]) -> list[messages.Message]:
    ready = {letter: points for letter, run in runs.items() if (points := _points(state, letter, run)) is not None}
    turned = dict(zip(ready, comparison.facing_alike(list(ready.values())), strict=True))
    settings, pictures = score_table.marked_settings(runs), []
    for letter, run_id in zip(LETTERS, state.choices.runs, strict=False):
        if letter in runs:
            title, caption = (
                picks.title_of(runs[letter].record.facts),
                assignments(settings[letter][0] | settings[letter][1]),
            )
            waiting = "" if letter in turned else state.asker.status(f"projection:{letter}", "Projecting…")
        else:
            request, job = state.trainings.get(run_id, (None, scheduler().job(visitor.store().owner, run_id)))
            title, caption = picks.title_of(request.description) if request else "", ""
            waiting = (job and (job.result.unsaved if job.result else job.error)) or "This run is not saved here."
            if request and not job:
                waiting = "Waiting for your other trainings: this server allows only so many at a time."
            # A run that was saved since the store was read calls for another pass too.
            if job and (job.state == "running" or visitor.store().run_folder(run_id).exists()):
                waiting = "Training…"
                state.asker.awaited.append(job)
        picture = messages.picture(data, turned.get(letter), caption, waiting)
        pictures.append(picture | {"id": run_id, "letter": letter, "title": title})
    return pictures


def _colourings(
    data: Dataset, runs: Mapping[str, Run], found: Callable[[], change.Change | None]
) -> dict[str, colours.Option]:
    def by_change() -> paint.Colouring | None:
        return paint.by_value("Share changed", 1 - each.between.shares) if (each := found()) else None

    def by_cluster(letter: str) -> paint.Colouring | None:
        record = runs[letter].record if letter in runs else Record()
        return paint.by_cluster(data, record if "clusters" in record.arrays else None)

    own = {name: make for name, make in colours.options(data, None).items() if name.startswith(COLOURINGS_OF_DATA)}
    clusters = {f"Clusters of {letter}": partial(by_cluster, letter) for letter in runs.keys() | {"A", "B"}}
    return (
        {name: own[name] for name in own if name == "Class"}
        | dict(sorted(clusters.items()))
        | {CHANGE: by_change}
        | own
    )


def _choose_pair(state: CompareState, letters: str) -> tuple[str, str]:
    if len(letters) == 2:
        return letters[0], letters[1]
    box: Callable[..., Any] = partial(st.selectbox, label_visibility="collapsed", width=66)
    first = box("From run", list(letters), key=state.key(f"from:{letters}"))
    st.markdown("→", width="content")
    others, by_id = list(letters.replace(first, "")), dict(zip(state.choices.runs, letters, strict=True))
    index = others.index(by_id[state.newest]) if by_id.get(state.newest) in others else 0
    return first, box("To run", others, index, key=state.key(f"to:{letters}:{state.newest}"))


def _split_warning(state: CompareState, runs: Mapping[str, Run]) -> list[str]:
    (name, first), *others = runs.items()
    unlike = state.remembered(
        "unlike",
        lambda: [letter for letter, run in others if not comparison.same_splits(first, run)],
        [(letter, run.id) for letter, run in runs.items()],
    )

    def train_alike() -> None:
        repeatable = [runs[letter] for letter in unlike if runs[letter].is_repeatable]
        again = {run.id: _request(run, first, run.options.seed) for run in repeatable}
        order = [again[run_id].id if run_id in again else run_id for run_id in state.choices.runs]
        picks.train(state, list(again.values()), order)

    if unlike:
        with st.container(horizontal=True, vertical_alignment="center"):
            text = f"{listed(unlike)} held out other labels or edges than {name}, so the scores cannot be compared."
            st.markdown(f":orange[:material/warning: {literal(text)}]", width="content")
            if any(runs[letter].is_repeatable for letter in unlike):
                st.button(f"Train on {name}’s splits", on_click=train_alike)
    return list(unlike)


def _follow(state: CompareState, tracker: Tracker) -> None:
    if tracker.is_busy and tracker.batch:
        state.asker.awaited.append(tracker.batch)
    state.asker.follow((lambda: tracker.has_news) if tracker.is_busy else None)


def show(
    state: CompareState, data: Dataset, saved: Mapping[str, Record], tracker: Tracker, tools: DeltaGenerator
) -> None:
    setup, unit = state.choices, data.level
    letters = LETTERS[: len(setup.runs)]
    runs = {
        letter: state.opened[each] for letter, each in zip(letters, setup.runs, strict=True) if each in state.opened
    }
    offered = _colourings(data, runs, lambda: found)
    with tools:
        colour = toolbar.choose_colour(state, list(offered))
        toolbar.projection_switch(state)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        headline = st.container(width="stretch")
        pair = _choose_pair(state, letters)
    mount()
    found = change.measure(state, {each: runs[each] for each in pair}, saved) if set(pair) <= runs.keys() else None
    errors = [job.error for name, (_, job) in state.asker.slots.items() if name.startswith("near:") and job.error]
    waiting = errors[0] if errors else "How much the runs agree appears here."
    headline.html(change.headline(found, unit, tracker.is_running, waiting))
    with st.container(key="feeds"):
        feed("scene", state.kept("scene", messages.scene, data))
        feed("style", messages.style(data, colours.chosen(data, offered, colour), None))
        content = {"pictures": _pictures(state, data, runs), "pair": [LETTERS.index(each) for each in pair]}
        feed("runs", {"scene": messages.scene_id(data), **content})
    if runs:
        left, right = st.columns((7, 3), gap="medium")
        with left:
            heading("Scores", "in small type, the mean ± deviation over seeds")
            sheet(state, "scores", score_table.table(runs, saved, _split_warning(state, runs)))
            for failure in tracker.sweep.failures[:1]:
                st.caption(literal(f"A further seed failed. {failure['error']}"))
        if found:
            with right:
                heading("Moved most", "neighbours kept from {} to {}".format(*pair))
                sheet(state, "movers", change.movers(found, data.display_names, unit))
    with st.container(key="follow"):
        _follow(state, tracker)

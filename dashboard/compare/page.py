"""The Compare page, top to bottom."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.compare import methods, picks, side_by_side, starters, sweep, sweep_setup
from dashboard.compare.state import MODES, SEEDS, CompareState, Setup, data_address
from dashboard.compare.tracking import Tracker, running_address
from dashboard.explore import sidebar
from dashboard.server import visitor
from dashboard.shared import sources
from dashboard.shared.text import literal
from dashboard.shared.widgets import parameter_widget
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.errors import InputError, StoreError


def _in_explore() -> tuple[dict[str, str], str]:
    """The address of the data that Explore shows, and the id of its run."""
    explore = st.session_state.get("explore")
    return (data_address(explore.choices), explore.run.id if explore.run else "") if explore else ({}, "")


def _follow_address(state: CompareState) -> None:
    """With no address, the page opens on work that is under way, or else on what Explore shows."""
    data, run_id = _in_explore()
    if (query := state.address.new()) is None:
        return state.follow(data, run_id) if data else None
    state.followed = data, run_id
    state.choices, problems = Setup.from_address(query or running_address() or data)
    state.paper = query.get("paper", "")
    state.edition, state.data, state.is_fresh = state.edition + 1, None, True
    if state.choices.runs and "data" not in query:
        try:
            state.choices.data = sources.name_of(visitor.store().open_run(state.choices.runs[0]))
        except StoreError as error:
            problems.append(str(error))
    for problem in problems[:3]:
        st.toast(literal(f"Part of the address was left out. {problem}"), icon=":material/link_off:")


def _open_data(state: CompareState) -> Dataset:
    setup = state.choices
    data = sources.open_data(setup.data, setup.data_settings[setup.data])
    if data is not state.data:
        if state.data and state.data.digest != data.digest:
            setup.runs, setup.methods, setup.finalists, state.is_fresh = [], [], [], True
        state.data, state.opened = data, {}
        if catalog.algorithms()[setup.algorithm].info.level != data.level:
            setup.algorithm = catalog.USUAL[data.level]
    return data


def _choose_seeds(state: CompareState) -> None:
    seeds, mode = state.choices.seeds, state.choices.mode
    seeds[mode] = int(parameter_widget(SEEDS, seeds[mode], state.key(f"seeds:{mode}")))


def _runs(state: CompareState, data: Dataset, tools: DeltaGenerator) -> None:
    if (asked := state.paper) and asked in picks.with_paper_preset(state, data):
        picks.beside_paper(state, data, asked)
    state.paper, saved = "", picks.saved_on(data)
    with st.sidebar:
        picks.choose(state, data, saved)
        _choose_seeds(state)
    picks.open_picked(state, data, saved)
    picks.start_waiting(state)
    if len(state.choices.runs) < 2:
        return starters.show(state, data)
    tracker = side_by_side.further_seeds(state, data, saved)
    if len(tracker.sweep) < len(tracker.ids) or tracker.is_busy:
        with st.sidebar:
            tracker.buttons("Train")
    side_by_side.show(state, data, saved, tracker, tools)


def _batch(state: CompareState, data: Dataset, tools: DeltaGenerator) -> None:
    is_sweep = state.choices.mode == "sweep"
    kind = sweep if is_sweep else methods
    if is_sweep:
        with tools:
            sweep_setup.ready_made(state, data)
        with st.sidebar:
            sweep_setup.choose(state, data)
    else:
        with st.sidebar:
            methods.choose(state, data)
    with st.sidebar:
        with st.expander("Held-out labels and edges", type="compact"):
            sidebar.scoring_options(state, data)
        _choose_seeds(state)
    try:
        tracker = Tracker(state, kind.planned(state, data))
    except InputError as error:
        state.start_now = False
        st.warning(literal(str(error)))
        return
    with st.sidebar:
        tracker.buttons()
    if not is_sweep:
        methods.offer_final(state, tracker)
    tracker.follow(partial(kind.results, state, tracker))


def show() -> None:
    state: CompareState = st.session_state.setdefault("compare-state", CompareState())
    state.asker.awaited = []
    st.html(Path(__file__).with_name("compare.css"))
    with st.container(key="notices"):
        _follow_address(state)
        with st.sidebar:
            sidebar.choose_data(state)
        data = _open_data(state)
    with st.container(key="compare"):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            state.choices.mode = st.segmented_control(
                "Compare",
                list(MODES),
                default=state.choices.mode,
                required=True,
                format_func=MODES.__getitem__,
                key=state.key("mode"),
                label_visibility="collapsed",
            )
            tools = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content")
        (_runs if state.choices.mode == "runs" else _batch)(state, data, tools)
    state.write_address()

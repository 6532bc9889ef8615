"""The Compare page, top to bottom."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import sources, visitor
from dashboard.compare import methods, picks, side_by_side, starters, sweep, sweep_setup
from dashboard.compare.state import MODES, SEEDS, Desk, Setup
from dashboard.compare.tracking import Tracker, running_address
from dashboard.explore import sidebar
from dashboard.text import literal
from dashboard.widgets import parameter_widget
from nrl_core import catalog
from nrl_core.dataset import Dataset
from nrl_core.errors import InputError, StoreError


def _first_address() -> dict[str, str]:
    """With no address, the page opens on work that is under way, or else on the data that Explore shows."""
    if found := running_address():
        return found
    if explore := st.session_state.get("explore"):
        data, settings = explore.choices.data, explore.choices.data_settings[explore.choices.data]
        return {"data": data} | {f"data.{name}": str(value) for name, value in settings.items()}
    return {}


def _follow_address(desk: Desk) -> None:
    if (query := desk.new_address()) is None:
        return
    desk.choices, problems = Setup.from_address(query or _first_address())
    desk.edition, desk.data, desk.is_fresh = desk.edition + 1, None, True
    if desk.choices.runs and "data" not in query:
        try:
            desk.choices.data = sources.name_of(visitor.store().open_run(desk.choices.runs[0]))
        except StoreError as error:
            problems.append(str(error))
    for problem in problems[:3]:
        st.toast(literal(f"Part of the address was left out. {problem}"), icon=":material/link_off:")


def _open_data(desk: Desk) -> Dataset:
    setup = desk.choices
    data = sources.open_data(setup.data, setup.data_settings[setup.data])
    if data is not desk.data:
        if desk.data and desk.data.digest != data.digest:
            setup.runs, setup.finalists, desk.is_fresh = [], [], True
        desk.data, desk.opened = data, {}
        if catalog.algorithms()[setup.algorithm].info.level != data.level:
            setup.algorithm = catalog.USUAL[data.level]
    return data


def _choose_seeds(desk: Desk) -> None:
    seeds, mode = desk.choices.seeds, desk.choices.mode
    seeds[mode] = int(parameter_widget(SEEDS, seeds[mode], desk.key(f"seeds:{mode}")))


def _runs(desk: Desk, data: Dataset, tools: DeltaGenerator) -> None:
    saved = picks.saved_on(data)
    with st.sidebar:
        picks.choose(desk, data, saved)
        _choose_seeds(desk)
    picks.open_picked(desk, data, saved)
    if len(desk.choices.runs) < 2:
        return starters.show(desk, data)
    tracker = side_by_side.further_seeds(desk, data, saved)
    if len(tracker.sweep) < len(tracker.ids) or tracker.is_busy:
        with st.sidebar:
            tracker.buttons("Train")
    side_by_side.show(desk, data, saved, tracker, tools)


def _batch(desk: Desk, data: Dataset, tools: DeltaGenerator) -> None:
    is_sweep = desk.choices.mode == "sweep"
    kind = sweep if is_sweep else methods
    if is_sweep:
        with tools:
            sweep_setup.ready_made(desk, data)
        with st.sidebar:
            sweep_setup.choose(desk, data)
    with st.sidebar:
        with st.expander("Held-out labels and edges", type="compact"):
            sidebar.scoring_options(desk, data)
        _choose_seeds(desk)
    try:
        tracker = Tracker(desk, kind.planned(desk, data))
    except InputError as error:
        desk.start_now = False
        st.warning(literal(str(error)))
        return
    with st.sidebar:
        tracker.buttons()
    if not is_sweep:
        methods.offer_final(desk, tracker)
    tracker.follow(partial(kind.results, desk, tracker))


def show() -> None:
    desk: Desk = st.session_state.setdefault("compare-desk", Desk())
    desk.asker.awaited = []
    st.html(Path(__file__).with_name("compare.css"))
    with st.container(key="notices"):
        _follow_address(desk)
        with st.sidebar:
            sidebar.choose_data(desk)
        data = _open_data(desk)
    with st.container(key="compare"):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            desk.choices.mode = st.segmented_control(
                "Compare",
                list(MODES),
                default=desk.choices.mode,
                required=True,
                format_func=MODES.__getitem__,
                key=desk.key("mode"),
                label_visibility="collapsed",
            )
            tools = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content")
        (_runs if desk.choices.mode == "runs" else _batch)(desk, data, tools)
    desk.write_address()

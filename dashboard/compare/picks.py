"""Which runs stand side by side: saved ones, and new ones that the page trains."""

from collections.abc import Mapping
from html import escape
from typing import Any

import streamlit as st

from dashboard.compare.state import LETTERS, CompareState
from dashboard.server import visitor
from dashboard.server.jobs import scheduler
from dashboard.shared.choosing import distinct
from dashboard.shared.text import literal, shortened
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import StoreError
from nrl_core.export.recipe import changed_settings
from nrl_core.runs.comparison import but_for_seed
from nrl_core.runs.imported import method_title
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.sweeps.text import assignments

PAPER = {"preset": "paper"}


def saved_on(data: Dataset) -> dict[str, Record]:
    listed = visitor.store().listing("runs")
    return {run_id: record for run_id, record in listed.items() if record.facts["data_hash"] == data.digest}


def settings_of(facts: Mapping[str, Any]) -> dict[str, Any]:
    """Whatever is not the default."""
    if facts["algorithm"] not in catalog.algorithms():
        return {name: value for name, value in facts["parameters"].items() if name == "file"}
    return {name: value for name, value in changed_settings(facts).items() if (name, value) != ("seed", 0)}


def _is_as_in_paper(facts: Mapping[str, Any]) -> bool:
    kind = catalog.algorithms().get(facts["algorithm"])
    preset = kind.info.presets.get("paper") if kind else None
    return bool(preset) and all(facts["parameters"].get(name) == value for name, value in (preset or {}).items())


def title_of(facts: Mapping[str, Any]) -> str:
    title = method_title(facts["algorithm"]) + (" (paper)" if _is_as_in_paper(facts) else "")
    return shortened(facts.get("name") or title, 28)


def _latest_two(saved: Mapping[str, Record]) -> list[str]:
    """The run that Explore shows, or else the latest; and another of different settings, held out alike."""
    explore, chosen = st.session_state.get("explore"), dict[str, Record]()
    shown = explore.run.id if explore and explore.run else ""
    for run_id, record in sorted(saved.items(), key=lambda each: (each[0] != shown, each[1].facts["options"]["seed"])):
        first = next(iter(chosen.values()), None)
        ours, theirs = but_for_seed(record.facts), first and but_for_seed(first.facts)
        if not theirs or (ours != theirs and ours[-1] == theirs[-1]):
            chosen[run_id] = record
    return list(chosen)[:2][::-1] if len(chosen) > 1 else list(chosen)


def train(state: CompareState, requests: list[Request], beside: list[str]) -> None:
    state.trainings |= {request.id: (request, None) for request in requests}
    state.compare(list(dict.fromkeys([*beside, *(request.id for request in requests)])))


def start_waiting(state: CompareState) -> None:
    """On a shared server, a run beyond the visitor's limit starts once one of her others has ended."""
    store = visitor.store()
    for run_id, (request, job) in state.trainings.items():
        if job is None:
            under_way = scheduler().trainings(store.owner)
            if run_id in under_way or scheduler().has_room(store.owner):
                state.trainings[run_id] = request, scheduler().run(store, request)
            else:
                state.asker.awaited += under_way.values()


def with_paper_preset(state: CompareState, data: Dataset) -> list[str]:
    def fits(name: str) -> bool:
        methods = [catalog.algorithm(name, settings, data) for settings in ({}, PAPER)]
        return methods[0] != methods[1] and not any(catalog.why_unfit(method, data) for method in methods)

    kinds = catalog.algorithms()
    return state.remembered("papers", lambda: [n for n in kinds if "paper" in kinds[n].info.presets and fits(n)])


def beside_paper(state: CompareState, data: Dataset, algorithm: str) -> None:
    train(state, [Request.checked(data, algorithm, settings) for settings in ({}, PAPER)], [])


def _options(state: CompareState) -> RunOptions:
    """New runs hold out what the first run did."""
    first = next((state.opened[run_id] for run_id in state.choices.runs if run_id in state.opened), None)
    return first.options.model_copy(update={"seed": 0}) if first else RunOptions()


def _add_a_method(state: CompareState, data: Dataset) -> None:
    key, kinds = state.key("add"), catalog.algorithms()
    names = state.remembered("fitting", lambda: [n for n in kinds if not catalog.why_defaults_unfit(n, data)])

    def add() -> None:
        if name := st.session_state[key]:
            train(state, [Request.checked(data, name, {}, _options(state))], state.choices.runs)

    st.selectbox(
        "Add a method",
        names,
        None,
        lambda name: kinds[name].info.title,
        key=key,
        on_change=add,
        placeholder="Train another method",
        label_visibility="collapsed",
        disabled=len(state.choices.runs) >= len(LETTERS),
    )


def _offer_paper(state: CompareState, data: Dataset) -> None:
    key, kinds = state.key("paper"), catalog.algorithms()
    if names := with_paper_preset(state, data):
        st.selectbox(
            "Our defaults beside the paper’s",
            names,
            None,
            lambda name: kinds[name].info.title,
            key=key,
            on_change=lambda: beside_paper(state, data, st.session_state[key]),
            placeholder="Our defaults beside the paper’s",
            label_visibility="collapsed",
        )


def _add_a_saved_run(state: CompareState, others: Mapping[str, Record]) -> None:
    names = {run_id: " · ".join(filter(None, _words(record.facts))) for run_id, record in others.items()}
    key, names = state.key("add-saved"), distinct(names)
    is_closed = not names or len(state.choices.runs) >= len(LETTERS)
    with st.popover("Add a saved run", width="stretch", disabled=is_closed, key=state.key("saved")):
        st.selectbox(
            "Saved runs, newest first",
            list(names),
            None,
            names.__getitem__,
            key=key,
            on_change=lambda: state.compare([*state.choices.runs, st.session_state[key]]),
            placeholder="Choose, or type to search",
            width=520,
        )


def _words(facts: Mapping[str, Any]) -> tuple[str, str]:
    return title_of(facts), assignments(settings_of(facts))


def _line(state: CompareState, letter: str, run_id: str, facts: Mapping[str, Any] | None) -> None:
    title, settings = map(escape, _words(facts) if facts else ("A run in training", ""))
    rest = [each for each in state.choices.runs if each != run_id]
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        st.html(
            f'<p class="cv-pick"><i class="cv-letter">{letter}</i><span>{title}<small>{settings}</small></span></p>'
        )
        about, icon = f"Take {letter} out of the comparison", ":material/close:"
        st.button("", f"drop-{letter}", about, state.compare, (rest,), type="tertiary", icon=icon)


def _is_coming(run_id: str, data: Dataset) -> bool:
    """After a reload, only the scheduler knows of a run that is still in training."""
    job = scheduler().job(visitor.store().owner, run_id)
    if job and job.result:
        return bool(job.result.data.digest == data.digest and visitor.store().run_folder(run_id).exists())
    return job is not None and job.state == "running"


def choose(state: CompareState, data: Dataset, saved: Mapping[str, Record]) -> None:
    setup = state.choices
    facts = {run_id: request.description for run_id, (request, _) in state.trainings.items() if run_id in setup.runs}
    facts = {run_id: each for run_id, each in facts.items() if each["data_hash"] == data.digest}
    facts |= {run_id: record.facts for run_id, record in saved.items()}
    known = [run_id for run_id in setup.runs if run_id in facts or _is_coming(run_id, data)]
    if state.is_fresh and not known:
        known = _latest_two(saved)
    setup.runs, state.is_fresh = known, False
    for letter, run_id in zip(LETTERS, known, strict=False):
        _line(state, letter, run_id, facts.get(run_id))
    _add_a_saved_run(state, {run_id: record for run_id, record in saved.items() if run_id not in known})
    _add_a_method(state, data)
    _offer_paper(state, data)


def open_picked(state: CompareState, data: Dataset, saved: Mapping[str, Record]) -> None:
    """Keep the picked runs that are saved in `state.opened`, and stop training those that were taken away."""
    for run_id in state.trainings.keys() - set(state.choices.runs):
        if job := state.trainings.pop(run_id)[1]:
            job.stop()
    opened = {}
    for run_id in filter(saved.__contains__, state.choices.runs):
        if run_id in state.opened:
            opened[run_id] = state.opened[run_id]
            continue
        state.trainings.pop(run_id, None)
        try:
            opened[run_id] = Run(run_id, data, visitor.store().open_run(run_id).record)
        except StoreError as error:
            st.warning(literal(str(error)))
    state.opened = opened

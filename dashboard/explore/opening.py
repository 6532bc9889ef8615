"""Brings the page to where an address points: at settings to train, or at a saved run."""

import streamlit as st

from dashboard.explore.choices import Choices
from dashboard.explore.session import Session
from dashboard.server import visitor
from dashboard.shared import sources
from dashboard.shared.text import literal
from nrl_core.datasets.catalog import entries
from nrl_core.errors import StoreError
from nrl_core.runs.run import Run


def _names_its_data(choices: Choices, run: Run) -> bool:
    """A generated set is known only by its settings, which the address then has."""
    entry = entries().get(choices.data)
    is_generated = entry is not None and entry.options is not None
    return (
        is_generated and sources.open_data(choices.data, choices.data_settings[choices.data]).digest == run.data.digest
    )


def _open_saved(session: Session, run_id: str) -> None:
    run, choices = visitor.store().open_run(run_id), session.choices
    if not _names_its_data(choices, run):
        choices.data = sources.name_of(run)
        choices.data_settings.clear()
    settings = choices.data_settings[choices.data]
    choices.options = run.options.model_dump()
    if run.is_repeatable:
        choices.algorithm = run.algorithm
        choices.settings[run.algorithm] = run.parameters
    session.use_data(sources.open_data(choices.data, settings))
    session.data_choice = (choices.data, dict(settings))
    session.clear_picture()
    session.training, session.opened_run = choices.training, run_id
    session.show(run)


def follow_address(session: Session) -> None:
    query = session.address.new()
    session.arrival = None
    if query is None:
        return
    session.choices, problems = Choices.from_address(query)
    session.edition += 1
    session.arrival = query
    if "run" in query:
        try:
            _open_saved(session, query["run"])
        except StoreError as error:
            session.opened_run = ""
            problems.append(str(error))
    for problem in problems[:3]:
        st.toast(f"Part of the address was left out. {literal(problem)}", icon=":material/link_off:", duration="long")

"""Brings the page to where an address points: at settings to train, or at a saved run."""

import streamlit as st

from dashboard.explore.choices import Choices
from dashboard.explore.session import Session
from dashboard.server import visitor
from dashboard.shared import sources
from dashboard.shared.text import literal
from nrl_core.errors import StoreError


def _open_saved(session: Session, run_id: str) -> None:
    run, choices = visitor.store().open_run(run_id), session.choices
    choices.data = sources.name_of(run)
    choices.options = run.options.model_dump()
    if run.is_repeatable:
        choices.algorithm = run.algorithm
        choices.settings[run.algorithm] = run.parameters
    session.use_data(sources.open_data(choices.data, {}))
    session.clear_picture()
    session.run, session.training, session.opened_run = run, choices.training, run_id


def follow_address(session: Session) -> None:
    query = session.new_address()
    if query is None:
        return
    session.choices, problems = Choices.from_address(query)
    session.edition += 1
    session.data, session.train_now = None, True
    if "run" in query:
        try:
            _open_saved(session, query["run"])
            session.train_now = False
        except StoreError as error:
            problems.append(str(error))
    for problem in problems[:3]:
        st.toast(f"Part of the address was left out. {literal(problem)}", icon=":material/link_off:", duration="long")

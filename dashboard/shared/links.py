"""The ways from other pages into Explore."""

import streamlit as st

from nrl_core import catalog
from nrl_core.base.card import Level
from nrl_core.runs.run import Run

EXPLORE = "views/explore.py"


def open_data(name: str, level: Level) -> None:
    st.switch_page(EXPLORE, query_params={"data": name, "algorithm": catalog.USUAL[level]})


def open_run(run: Run) -> None:
    """The algorithm is for the sidebar, in case this release does not have the run's own."""
    st.switch_page(EXPLORE, query_params={"run": run.id, "algorithm": catalog.USUAL[run.data.level]})

"""Keeps the server's memory flat. Left alone, Streamlit holds on to every run that a tab has shown."""

import asyncio
import gc

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

COLLECTING_SECONDS = 10


def forget_old_widgets() -> None:
    """Streamlit drops the value of a widget that has left the page, but not its callbacks, which refer to a run."""
    if context := get_script_run_ctx():
        state = context.session_state._state
        widgets = state._new_widget_state
        in_use = {*context.shared.widget_ids_this_run.snapshot(), *widgets.states, *state._old_state}
        for name in widgets.widget_metadata.keys() - in_use:
            del widgets.widget_metadata[name]


def forget_tab(tab: str) -> None:
    """Streamlit keeps a closed tab's session, with its data and run, until some other tab closes minutes later."""
    if not runtime.get_instance().is_active_session(tab):
        runtime.get_instance().close_session(tab)


async def collect_garbage() -> None:
    """In place of a collection after every script. Python's own go by counts of objects, and arrays are few."""
    while True:
        await asyncio.sleep(COLLECTING_SECONDS)
        gc.collect()

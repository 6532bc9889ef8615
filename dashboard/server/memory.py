"""Keeps the server's memory flat. Left alone, Streamlit holds on to every run that a tab has shown."""

import asyncio
import gc

from dashboard.server.streamlit_internals import forget_old_widgets, forget_tab

__all__ = ["collect_garbage", "forget_old_widgets", "forget_tab"]

COLLECTING_SECONDS = 10


async def collect_garbage() -> None:
    """In place of a collection after every script. Python's own go by counts of objects, and arrays are few."""
    while True:
        await asyncio.sleep(COLLECTING_SECONDS)
        gc.collect()

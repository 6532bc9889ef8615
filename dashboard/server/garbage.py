"""Keeps the server's memory flat. Left alone, Streamlit holds on to every run that a tab has shown."""

import asyncio
import gc

from nrl_core.base import memory

COLLECTING_SECONDS = 10


async def collect_garbage() -> None:
    """In place of a collection after every script. Python's own go by counts of objects, and arrays are few."""
    while True:
        await asyncio.sleep(COLLECTING_SECONDS)
        gc.collect()
        memory.return_freed()

"""The order of a launch: the browser loads its scripts while the server imports, and the workers start last."""

import asyncio
import gc
import json
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from typing import Any

import streamlit as st

from dashboard.server import hosts, http
from dashboard.server.view_files import address
from nrl_core.storage import scratch

DRAWING_SECONDS = 0.4
"""What the browser needs for the first page once the server has sent it."""
VISITOR_SECONDS = 3
"""How long the workers hold back for a first page that nobody has asked for yet."""

_imported = threading.Event()
_imported.set()


def wait_for_imports() -> None:
    """Meanwhile the browser has nothing else to do, so it fetches the linked view's modules."""
    slot = st.empty()
    if not _imported.is_set():
        module = json.dumps(f"{address()}/streamlit.js")
        slot.html(f"Starting…<script>import({module})</script>", unsafe_allow_javascript=True)
        _imported.wait()
        slot.empty()


def release_workers(seconds: float = DRAWING_SECONDS) -> None:
    from nrl_core.jobs.warming import cores_wanted

    if cores_wanted.is_set():
        timer = threading.Timer(seconds, cores_wanted.clear)
        timer.daemon = True
        timer.start()


def _hold_workers() -> None:
    import_module("nrl_core.jobs.warming").cores_wanted.set()


def _prepare_first_page() -> None:
    for module in ("dashboard.shell.frame", "dashboard.explore.page"):
        import_module(module)
    # Modules last as long as the process, so no collection need look at them again.
    gc.freeze()


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    """The server's own lifespan, entered in the background so that files are served meanwhile."""

    async def start() -> None:
        try:
            await asyncio.to_thread(_hold_workers)
            await running.enter_async_context(http.lifespan(app))
            await asyncio.to_thread(_prepare_first_page)
        finally:
            _imported.set()
            release_workers(VISITOR_SECONDS)
        await asyncio.to_thread(scratch.sweep)

    _imported.clear()
    async with AsyncExitStack() as running:
        starting = asyncio.create_task(start())
        hosts.listening.set()
        try:
            yield
        finally:
            await starting

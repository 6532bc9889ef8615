"""Brings a page its live frames, and wakes it when it has to be drawn again, by a route beside Streamlit's socket.

Even the smallest script makes the browser go over every element. Five a second took a core from the workers.
"""

import asyncio
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from dashboard.server.view_files import address, under_base_path

FOLDER = KEY = "news"
HOLD_SECONDS = 0.2
"""A request waits this long for work to end. A browser has only six connections for all its tabs."""
BACKSTOP_SECONDS = 30
"""Streamlit draws a page again after a lost connection only if the page has a timer."""
SEPARATOR = b"\0"
DUE_HEADER = "x-page-due"


class Alarm:
    """Is rung from any thread, and heard in the server's loop."""

    def __init__(self) -> None:
        self._has_rung = False
        self._wake: Callable[[], object] = lambda: None

    def ring(self) -> None:
        self._has_rung = True
        self._wake()

    async def wait(self, seconds: float) -> None:
        loop, heard = asyncio.get_running_loop(), asyncio.Event()
        self._wake = lambda: loop.call_soon_threadsafe(heard.set)
        with suppress(TimeoutError):
            await asyncio.wait_for(heard.wait(), 0 if self._has_rung else seconds)
        self._wake = lambda: None


@dataclass(eq=False)
class Watch:
    """What one pass of the script has left to be followed. The next pass ends it."""

    is_due: Callable[[], bool]
    """Whether the page has to be drawn again. Like `letters`, it is called outside the script."""
    letters: Callable[[], list[bytes]]
    """The linked view's messages that have changed since the last call."""
    seconds: float
    """From one look to the next."""
    alarm: Alarm | None = None
    """Rings when awaited work ends, so that the page need not wait for the next look."""
    was_asked: bool = False
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    lock: threading.Lock = field(default_factory=threading.Lock)


_watches: WeakValueDictionary[str, Watch] = WeakValueDictionary()
"""Each is held by its tab's session."""


@cache
def _component() -> Any:
    return st.components.v2.component("nrl_news", js=Path(__file__).with_name("news.js").read_text(encoding="utf-8"))


def follow(watch: Watch) -> None:
    st.session_state["watch"] = _watches[watch.token] = watch
    pause = max(0, watch.seconds - HOLD_SECONDS) if watch.alarm else watch.seconds
    data = {"address": under_base_path(FOLDER, watch.token), "pause": pause, "view": f"{address()}/streamlit.js"}
    is_first_pass = [True]

    # A request to run a fragment waits for a script that the user has started, where one for the page would cut it off.
    @st.fragment(run_every=BACKSTOP_SECONDS)
    def listen() -> None:
        told = _component()(key=KEY, data=data, on_due_change=lambda: None)
        if not is_first_pass and told.get("due"):
            st.rerun()
        is_first_pass.clear()

    listen()


def stop_following() -> None:
    """Before each pass, so that no look runs beside the script, and every letter is older than the script's own."""
    if watch := st.session_state.pop("watch", None):
        with watch.lock:
            del _watches[watch.token]


def _look(token: str) -> Response:
    headers = {"Cache-Control": "no-store"}
    if watch := _watches.get(token):
        with watch.lock:
            if token in _watches:
                headers |= {DUE_HEADER: "yes"} if watch.is_due() else {}
                return Response(SEPARATOR.join(watch.letters()), headers=headers, media_type="application/octet-stream")
    return Response(status_code=HTTPStatus.NO_CONTENT, headers=headers)


async def _serve(request: Request) -> Response:
    token = request.path_params["token"]
    if (watch := _watches.get(token)) and watch.alarm:
        # By the time that the browser has drawn the page and first asks, a frame is likely to be there.
        await watch.alarm.wait(HOLD_SECONDS if watch.was_asked else 0)
        watch.was_asked = True
    return await asyncio.to_thread(_look, token)


def route() -> Route:
    return Route(under_base_path(FOLDER, "{token}"), _serve)

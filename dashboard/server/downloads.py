"""Download buttons whose files are made on a click, wait to be fetched, and go only to their own visitor."""

import logging
import mimetypes
import threading
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.server import file_tasks, transfers, visitor

KEPT_SECONDS = 60

_timers: dict[str, threading.Timer] = {}
_adding = threading.local()
# Files are added outside any script, which is what makes them outlast one, and Streamlit would warn of that.
logging.getLogger(get_script_run_ctx.__module__).addFilter(lambda _: not getattr(_adding, "now", False))


def _put(place: str, content: bytes, file_name: str, mime: str) -> str:
    _adding.now = True
    try:
        return runtime.get_instance().media_file_mgr.add(content, mime, place, file_name, is_for_static_download=True)
    finally:
        _adding.now = False


def _hand_over(owner: str, content: bytes, file_name: str, mime: str) -> None:
    """Streamlit drops a file that no page shows once any two scripts have ended, which in a class takes no time.

    It names files by their content, so the same file, added at a place of our own, is kept until that is emptied.
    """
    place = f"{owner}/{file_name}"

    def let_go() -> None:
        _timers.pop(place, None)
        _put(place, b"", "", mime)

    if earlier := _timers.get(place):
        earlier.cancel()
    transfers.downloads.issue(_put(place, content, file_name, mime), owner)
    timer = _timers[place] = threading.Timer(KEPT_SECONDS, let_go)
    timer.daemon = True
    timer.start()


def button(
    label: str, make: Callable[[], bytes | str] | bytes, file_name: str, mime: str | None = None, **look: Any
) -> None:
    """As st.download_button."""
    owner, kind = visitor.store().owner, mime or mimetypes.guess_type(file_name)[0] or "application/octet-stream"

    def made() -> bytes:
        content = file_tasks.perform_for(owner, make) if callable(make) else make
        content = content.encode() if isinstance(content, str) else content
        _hand_over(owner, content, file_name, kind)
        return content

    st.download_button(label, made, file_name, kind, **look)

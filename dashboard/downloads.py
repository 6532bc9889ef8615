"""Download buttons whose files are made on a click, wait to be fetched, and go only to their own visitor."""

import mimetypes
import threading
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import runtime

from dashboard import errands, transfers, visitor

KEPT_SECONDS = 60

_timers: dict[str, threading.Timer] = {}


def _hand_over(owner: str, content: bytes, file_name: str, mime: str) -> None:
    """Streamlit drops a file that no page shows once any two scripts have ended, which in a class takes no time.

    It names files by their content, so the same file, added at a place of our own, is kept until that is emptied.
    """
    files, place = runtime.get_instance().media_file_mgr, f"{owner}/{file_name}"

    def let_go() -> None:
        _timers.pop(place, None)
        files.add(b"", mime, place)

    if earlier := _timers.get(place):
        earlier.cancel()
    transfers.downloads.issue(files.add(content, mime, place, file_name, is_for_static_download=True), owner)
    timer = _timers[place] = threading.Timer(KEPT_SECONDS, let_go)
    timer.daemon = True
    timer.start()


def button(
    label: str, make: Callable[[], bytes | str] | bytes, file_name: str, mime: str | None = None, **look: Any
) -> None:
    """As st.download_button."""
    owner, kind = visitor.store().owner, mime or mimetypes.guess_type(file_name)[0] or "application/octet-stream"

    def made() -> bytes:
        content = errands.perform_for(owner, make) if callable(make) else make
        content = content.encode() if isinstance(content, str) else content
        _hand_over(owner, content, file_name, kind)
        return content

    st.download_button(label, made, file_name, kind, **look)

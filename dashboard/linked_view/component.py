"""Mounts the linked view and feeds it.

Each channel is its own invisible element. Streamlit does not resend an element that has not changed, so a live frame
costs only its own points.
"""

import hashlib
import json
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from dashboard.linked_view.files import FOLDER, address
from nrl_core.view.messages import Message

KEY = "linked-view"


@cache
def component(export: str, folder: str = "") -> Any:
    """An export of streamlit.js, or of the file of that name in a sub-folder."""
    module = json.dumps(f"{address()}/{folder + '/' * bool(folder)}streamlit.js")
    loader = f"const module = await import(new URL({module}, location.href));\nexport default module.{export};\n"
    css = (FOLDER / "view.css").read_text(encoding="utf-8") if export == "mount" else None
    return st.components.v2.component(f"nrl_{folder}{export}", js=loader, css=css, isolate_styles=False)


def mount(on_select: Callable[[str, list[int]], None]) -> None:
    """`on_select` gets the scene's id and the rows, once the pointer has settled."""

    def changed() -> None:
        if selection := st.session_state[KEY].get("selection"):
            on_select(selection["scene"], selection["rows"])

    component("mount")(key=KEY, on_selection_change=changed)


def multiples() -> None:
    """The place for the small pictures that come with the "inside" channel."""
    component("multiples")(key="multiples")


def feed(channel: str, message: Message | None, folder: str = "") -> None:
    stamp = hashlib.blake2b(json.dumps(message).encode(), digest_size=8).hexdigest()
    key, sent = f"{folder}feed-{channel}", st.session_state.setdefault("feeds sent", {})
    # While the script is still loading, the browser may hand it an earlier message after a later one.
    if sent.get(key, {}).get("stamp") != stamp:
        sent[key] = {"stamp": stamp, "sentAt": time.time()}
    component("feed", folder)(key=key, data={"channel": channel, **sent[key], "message": message})

"""Mounts the linked view and feeds it.

Each channel is its own invisible element. Streamlit does not resend an element that has not changed, so a live frame
costs only its own points.
"""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import streamlit as st

from dashboard.server.view_files import FOLDER, address
from nrl_core.view.look import Viewpoint
from nrl_core.view.messages import Message

KEY = "linked-view"


@cache
def component(export: str, folder: str = "") -> Any:
    """An export of streamlit.js, or of the file of that name in a sub-folder."""
    module = json.dumps(f"{address()}/{folder + '/' if folder else ''}streamlit.js")
    loader = f"const module = await import(new URL({module}, location.href));\nexport default module.{export};\n"
    css = (FOLDER / "view.css").read_text(encoding="utf-8") if export == "mount" else None
    return st.components.v2.component(f"nrl_{folder}{export}", js=loader, css=css, isolate_styles=False)


def mount(on_select: Callable[[str, list[int]], None]) -> None:
    """`on_select` gets the scene's id and the rows, once the pointer has settled."""

    def changed() -> None:
        if selection := st.session_state[KEY].get("selection"):
            on_select(selection["scene"], selection["rows"])

    def asked(name: str) -> None:
        st.session_state[f"{KEY}:{name}"] = st.session_state[KEY].get(name)

    requests = {f"on_{name}_change": partial(asked, name) for name in ("search", "isolate")}
    component("mount")(key=KEY, on_selection_change=changed, **requests)


def take_request(name: str) -> Message | None:
    """What the view has asked for since the last pass: a "search", or to "isolate" some rows."""
    request: Message | None = st.session_state.pop(f"{KEY}:{name}", None)
    return request


def viewpoints() -> dict[str, Viewpoint]:
    """The cameras of the panes that have been moved. Only while this is called does a zoom run the script."""
    told = component("cameras")(key="cameras", on_cameras_change=lambda: None).get("cameras") or "{}"
    return {pane: Viewpoint(**camera) for pane, camera in json.loads(told).items() if camera}


def multiples() -> None:
    """The place for the small pictures that come with the "inside" channel."""
    component("multiples")(key="multiples")


@dataclass
class Letter:
    """A channel's last message. Explore hands in the same object until there is news, so it is written out once."""

    message: Message | None
    stamp: str
    content: bytes


class Post:
    """A tab's channels to one view. Once made, it can be used outside the script."""

    def __init__(self, folder: str = "") -> None:
        self._sent: dict[str, Letter] = st.session_state.setdefault(f"{folder}feeds sent", {})

    def letter(self, channel: str, message: Message | None) -> bytes:
        last = self._sent.get(channel)
        if last is None or last.message is not message:
            body = json.dumps(message).encode()
            stamp = hashlib.sha256(body).hexdigest()[:16]
            # Letters come by two ways, and the browser may be handed an earlier one after a later one.
            heading = json.dumps({"channel": channel, "stamp": stamp, "sentAt": time.time()}).encode()
            content = last.content if last and last.stamp == stamp else heading + b"\n" + body
            self._sent[channel] = Letter(message, stamp, content)
        return self._sent[channel].content

    def changed(self, messages: Mapping[str, Message | None]) -> list[bytes]:
        """The letters that differ from the last on their channels, each of which has been fed."""
        before = {channel: self._sent[channel].content for channel in messages}
        return [new for channel, old in before.items() if (new := self.letter(channel, messages[channel])) is not old]


def feed(channel: str, message: Message | None, folder: str = "") -> None:
    # Given anything but bytes, Streamlit would write it out three more times on every run of the script.
    component("feed", folder)(key=f"{folder}feed-{channel}", data=Post(folder).letter(channel, message))

"""Download buttons: links to a route that makes the file when it is asked for, and only for the button's visitor."""

import mimetypes
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from dashboard.server import visitor
from dashboard.server.view_files import under_base_path
from nrl_core.errors import NrlError

FOLDER = "downloads"


@dataclass
class Offer:
    token: str
    owner: str
    make: Callable[[], bytes | str] | bytes
    file_name: str
    mime: str
    run_id: str
    """The run that the file is made from, if any. The link dies with it."""


_offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()
"""Each is held by its tab's session, and lasts until the same button is drawn again or the tab has gone."""


def button(
    label: str,
    make: Callable[[], bytes | str] | bytes,
    file_name: str,
    mime: str | None = None,
    *,
    run_id: str = "",
    **look: Any,
) -> None:
    """`look` is passed to st.link_button. On a shared server, `make` must survive pickling."""
    offered, place = st.session_state.setdefault("downloads", {}), look.get("key") or label
    token = offered[place].token if place in offered else secrets.token_hex(16)
    mime = mime or mimetypes.guess_type(file_name)[0] or "application/octet-stream"
    offered[place] = _offers[token] = Offer(token, visitor.store().owner, make, file_name, mime, run_id)
    st.link_button(label, under_base_path(FOLDER, token), **look)


def _serve(request: Request) -> Response:
    """Starlette calls this in a thread, so a slow file holds up nobody else."""
    # The server answers its first requests before it has imported the core.
    from dashboard.server import file_tasks
    from nrl_core.storage.store import Store

    offer = _offers.get(request.path_params["token"])
    asker = visitor.owner_of(request.cookies.get(visitor.COOKIE, ""))
    if offer is None or (visitor.is_shared() and offer.owner != asker):
        return PlainTextResponse("This download is no longer on offer; reload the page and press its button.", 404)
    if offer.run_id and Store(offer.owner).was_deleted(offer.run_id):
        return PlainTextResponse("This run has been deleted.", 410)
    try:
        content = file_tasks.perform_for(offer.owner, offer.make) if callable(offer.make) else offer.make
    except NrlError as error:
        return PlainTextResponse(str(error), 422)
    disposition = f"attachment; filename*=utf-8''{quote(offer.file_name, safe='')}"
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(content, headers=headers, media_type=offer.mime)


def route() -> Route:
    return Route(under_base_path(FOLDER, "{token}"), _serve)

"""What surrounds the pages: the Host and Origin checks, the visitor cookie, the view's files and the workers."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard.server import downloads, garbage, news, streamlit_internals, transfers, visitor
from dashboard.server.hosts import LOOPBACK
from dashboard.server.view_files import FOLDER, address

COOKIE_SECONDS = 365 * 24 * 3600


class SameOrigin:
    """Refuses sockets that another site opens. Streamlit would first look up this machine's public address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = HTTPConnection(scope).headers if scope["type"] == "websocket" else None
        is_foreign = headers and "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
        await (WebSocketClose(1008) if is_foreign else self.app)(scope, receive, send)


class VisitorCookie:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Other applications behind the same proxy are not sent it.
                path, secure = (
                    st.get_option("server.baseUrlPath").strip("/"),
                    "; Secure" if scope["scheme"] == "https" else "",
                )
                cookie = f"{visitor.COOKIE}={secrets.token_hex(16)}; Max-Age={COOKIE_SECONDS}; Path=/{path}"
                MutableHeaders(scope=message).append("set-cookie", f"{cookie}; HttpOnly; SameSite=Lax{secure}")
            await send(message)

        is_new = scope["type"] == "http" and visitor.is_shared() and visitor.COOKIE not in HTTPConnection(scope).cookies
        await self.app(scope, receive, send_with_cookie if is_new else send)


class PlainOnLoopback:
    """Compressing a large download takes seconds, and saves none where there is no network to cross."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not visitor.is_shared():
            del MutableHeaders(scope=scope)["accept-encoding"]
        await self.app(scope, receive, send)


def _trusted_hosts(app: ASGIApp) -> ASGIApp:
    # Streamlit applies its own list to the socket only; this extends it to every request.
    return TrustedHostMiddleware(app, st.get_option("server.allowedHosts") or list(LOOPBACK))


def middleware() -> list[Middleware]:
    layers = (
        _trusted_hosts,
        SameOrigin,
        VisitorCookie,
        PlainOnLoopback,
        transfers.Guard,
        streamlit_internals.HeadScripts,
    )
    return [Middleware(each) for each in layers]


def routes() -> list[BaseRoute]:
    return [Mount(address(), StaticFiles(directory=FOLDER)), downloads.route(), news.route()]


def apologise(error: Exception) -> bool:
    """Stands in for Streamlit's own message, which speaks of its cloud. The traceback is in the log."""
    st.error("Something went wrong on this page; your saved runs are safe, and the server's log has the details.")
    return True


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    """The workers start warming before the first browser connects."""
    from dashboard.server.jobs import scheduler

    if visitor.is_shared():
        streamlit_internals.limit_uploads(visitor.limits().upload_mb)
    streamlit_internals.skip_early_polls()
    jobs, loop = scheduler(), asyncio.get_running_loop()
    jobs.presence.when_gone = lambda tab: loop.call_soon_threadsafe(streamlit_internals.forget_tab, tab)
    collecting = asyncio.create_task(garbage.collect_garbage())
    try:
        yield
    finally:
        collecting.cancel()
        jobs.close()

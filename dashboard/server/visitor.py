"""Who is looking at the page, and so whose runs and uploads it shows."""

from __future__ import annotations

import hashlib
import secrets
from functools import cache
from typing import TYPE_CHECKING

import streamlit as st

from dashboard.server.hosts import LOOPBACK

if TYPE_CHECKING:  # the server answers its first requests before it has imported the core
    from nrl_core.jobs.hosting.limits import Limits
    from nrl_core.storage.store import Store

COOKIE = "nrl_visitor"


@cache
def limits() -> Limits:
    from nrl_core.jobs.hosting.limits import Limits

    return Limits.from_environment()


def is_shared() -> bool:
    """Whether anyone but the local user can reach the server, directly or through a proxy."""
    names = {st.get_option("server.address"), *st.get_option("server.allowedHosts")}
    return not names <= {*LOOPBACK, "::1"}


def owner_of(secret: str) -> str:
    """The folder's name must not reveal the cookie that opens it."""
    return "visitor-" + hashlib.sha256(secret.encode()).hexdigest()[:24]


def store() -> Store:
    from nrl_core.jobs.hosting.disk_quota import VisitorStore
    from nrl_core.storage.store import LOCAL_OWNER, Store

    if not is_shared():
        return Store(LOCAL_OWNER)
    secret = st.context.cookies.get(COOKIE) or st.session_state.setdefault("cookieless", secrets.token_hex(16))
    return VisitorStore(owner_of(secret), limits().disk_mb)

"""Where the view's browser code lives, on disk and on the server."""

import streamlit as st

from nrl_core.version import VERSION
from nrl_core.view import WEB

FOLDER = WEB


def under_base_path(*steps: str) -> str:
    return "/" + "/".join(filter(None, [st.get_option("server.baseUrlPath").strip("/"), *steps]))


def address() -> str:
    """The version is in the path, so that a browser never mixes cached modules of two releases."""
    return under_base_path("linked-view", VERSION)

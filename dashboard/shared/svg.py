"""Shows a drawing that Python made. `st.html` would strip its SVG."""

from functools import cache
from typing import Any

import streamlit as st

SCRIPT = (
    'export default ({ data, parentElement }) => void (parentElement.querySelector(".nrl-markup").innerHTML = data);'
)


@cache
def _component() -> Any:
    return st.components.v2.component("nrl_svg", html='<div class="nrl-markup"></div>', js=SCRIPT, isolate_styles=False)


def show_svg(key: str, markup: str) -> None:
    """Any users' text in it must be escaped already."""
    _component()(key=key, data=markup)

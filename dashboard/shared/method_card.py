"""A method's card: its idea, equation, paper and when to use it, all from its declaration."""

import streamlit as st

from dashboard.shared.text import literal
from nrl_core.method import Info


def _words(info: Info) -> str:
    return f"**{literal(info.title)}.** {literal(info.idea)}\n\n**When to use it.** {literal(info.when)}"


def card_text(info: Info) -> str:
    """As Markdown, for a tooltip."""
    return f"{_words(info)}\n\n$${info.equation}$$\n\n:gray[{literal(info.paper)}]"


def show_card(info: Info) -> None:
    with st.container(border=True, key="method-card", gap="xsmall"):
        st.markdown(_words(info))
        st.latex(info.equation)
        st.caption(literal(info.paper))

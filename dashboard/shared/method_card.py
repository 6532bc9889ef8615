"""A method's card: its idea, equation, paper and departures from it, all from its declaration."""

from collections.abc import Mapping

import streamlit as st

from dashboard.shared.text import counted, literal
from nrl_core.method import Departure, Info, Method
from nrl_core.parameters import Value


def _words(info: Info) -> str:
    when = f"\n\n**When to use it.** {literal(info.when)}" if info.when else ""
    return f"**{literal(info.title)}.** {literal(info.idea)}{when}"


def card_text(info: Info) -> str:
    """As Markdown, for a tooltip. It has room to count the departures, but not to list them."""
    text = f"{_words(info)}\n\n$${info.equation}$$\n\n:gray[{literal(info.paper)}]"
    if info.departures:
        ways = counted(len(info.departures), "way")
        text += f"\n\nOurs differs from the paper in {ways}: see **The method** in the Inside tab."
    return text


def _departure(departure: Departure, settings: Mapping[str, Value]) -> str:
    if departure.is_off(settings):
        return f"- :green-badge[Off in this run] :gray[{literal(departure.text)}]"
    return f"- {literal(departure.text)}" + (" :gray-badge[Off in the paper preset]" if departure.off else "")


def departures_text(method: Method) -> str:
    lines = (_departure(each, method.model_dump()) for each in method.info.departures)
    return "**Where the defaults differ from the paper**\n\n" + "\n".join(lines)


def show_card(method: Method) -> None:
    info = method.info
    with st.container(border=True, key="method-card", gap="xsmall"):
        st.markdown(_words(info))
        st.latex(info.equation)
        st.caption(literal(info.paper))
        if info.departures:
            st.markdown(departures_text(method))

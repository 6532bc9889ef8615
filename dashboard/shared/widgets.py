"""Widgets made from declared parameters."""

import math
from collections.abc import Iterable, MutableMapping

import streamlit as st

from nrl_core.parameters import Parameter, Value


def _stops(parameter: Parameter, value: Value) -> list[float]:
    """Round values spaced by ratio, with the ends, the default and the current value among them."""
    low = parameter.low or parameter.high / 1e4
    if parameter.high / low <= 1024 and all(math.log2(end).is_integer() for end in (low, parameter.high)):
        steps = (1, 1.5) if parameter.kind is int else (1,)
        candidates = [step * 2.0**power for power in range(-10, 20) for step in steps]
    else:
        candidates = [float(f"{digit}e{power}") for power in range(-8, 8) for digit in (1, 2, 3, 5)]
    given = (parameter.low, parameter.high, parameter.default, value)
    return sorted(
        {parameter.kind(each) for each in (*given, *(each for each in candidates if low <= each <= parameter.high))}
    )


def parameter_widget(parameter: Parameter, value: Value, key: str) -> Value:
    label, help = parameter.label, parameter.help
    if parameter.kind is bool:
        return st.toggle(label, bool(value), key=key, help=help)
    if parameter.choices:
        index = parameter.choices.index(str(value))
        return st.selectbox(label, parameter.choices, index, lambda each: each.replace("_", " "), key=key, help=help)
    if parameter.log:
        # The options depend on the first value only, so that the slider's stops stay put while it is dragged.
        if value not in (stops := st.session_state.get(f"{key}:stops", ())):
            stops = st.session_state[f"{key}:stops"] = _stops(parameter, value)
        return parameter.kind(st.select_slider(label, stops, value, lambda each: f"{each:g}", key=key, help=help))
    low, high = parameter.kind(parameter.low), parameter.kind(parameter.high)
    if parameter.kind is int and high - low > 100_000:
        return int(st.number_input(label, low, high, int(value), key=key, help=help))
    step = 1 if parameter.kind is int else 10.0 ** math.floor(math.log10((high - low) / 15))
    chosen = st.slider(label, low, high, parameter.kind(value), step, "%g", key=key, help=help)
    return chosen if parameter.kind is int else round(chosen, 10)


def parameter_widgets(parameters: Iterable[Parameter], values: MutableMapping[str, Value], key: str) -> None:
    """Draw each parameter and write what it shows back into `values`."""
    for parameter in parameters:
        current = values.get(parameter.name, parameter.default)
        values[parameter.name] = parameter_widget(parameter, current, f"{key}:{parameter.name}")

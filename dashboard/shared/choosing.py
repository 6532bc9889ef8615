"""Select boxes that identify an option by its id. Streamlit goes by the label, so two equal labels are one option."""

from collections.abc import Mapping
from typing import Any, TypeVar

import streamlit as st

Id = TypeVar("Id")


def distinct(labels: Mapping[Id, str]) -> dict[Id, str]:
    """The same labels, with each repeat numbered from (2), by numbers that no other label has."""
    given, counts, found = set(labels.values()), dict[str, int](), {}
    for option, label in labels.items():
        found[option] = label
        while label in counts and found[option] in given:
            counts[label] += 1
            found[option] = f"{label} ({counts[label]})"
        counts.setdefault(label, 1)
    return found


def choose(label: str, labels: Mapping[Id, str], current: Id | None, key: str, **look: Any) -> Id:
    """A select box that returns the chosen id. Without `current` among the options, it starts at the first."""
    shown = distinct(labels)
    options = list(shown)
    # The browser sends back a label, which may have passed to another option, so a changed list gets a new box.
    key = f"{key}:{hash(tuple(shown.items()))}"
    index = options.index(current) if current in shown else 0
    return st.selectbox(label, options, index, shown.__getitem__, key=key, **look)

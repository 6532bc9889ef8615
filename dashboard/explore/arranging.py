"""What a person does to the pictures themselves: sizes, her own coordinates, a search, an isolated selection."""

from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
import streamlit as st

from dashboard.explore.session import Session
from dashboard.shared import linked_view
from nrl_core.analysis.questions import centrality
from nrl_core.base.dataset import Dataset
from nrl_core.runs import questions
from nrl_core.view import messages, placing, sizing
from nrl_core.view.look import Placing
from nrl_core.view.search import Finder
from nrl_core.view.sizing import Sizing

DEGREE, NODES, NOTHING, COLUMN = "Degree", "Number of nodes", "Nothing", "Column: "
CENTRALITIES = ("PageRank", "Betweenness")


@dataclass
class Arrangement:
    """Kept for as long as the data is on show."""

    data: Dataset
    found: str = ""
    """The report on the last search."""
    searches: int = 0
    isolated: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))


def _arrangement(session: Session, data: Dataset) -> Arrangement:
    return session.kept("arrangement", Arrangement, data)


def _size_names(data: Dataset) -> list[str]:
    """The first is the default."""
    own = [NOTHING, NODES] if data.level == "graph" else [DEGREE, NOTHING, *(CENTRALITIES if data.graph.edges else ())]
    return [*own, *(COLUMN + name for name in placing.number_columns(data))]


def sizes(session: Session, data: Dataset) -> Sizing:
    """By degree while a worker is still at a centrality."""
    names = session.kept("size names", _size_names, data)
    name = session.choices.size if session.choices.size in names else names[0]
    if name == NOTHING:
        return Sizing()
    if name == NODES:
        return sizing.by_value(NODES, np.diff(data.graph.offsets))
    values: Any = data.columns.get(name.removeprefix(COLUMN)) if name.startswith(COLUMN) else None
    if name in CENTRALITIES and (found := session.asker.answer("centrality", centrality(data))):
        values = found.arrays[name.lower()]
    if values is None:
        name, values = DEGREE, data.graph.degrees
    return session.kept("sizes", partial(sizing.by_value, name.removeprefix(COLUMN)), values)


def _axes(session: Session, data: Dataset) -> tuple[str, str] | None:
    """The address joins the two columns with a comma, which their names may hold too."""
    chosen = session.choices.coordinates
    names = [name for name in placing.number_columns(data) if name in chosen] if chosen else []
    return next(((across, up) for across, up in permutations(names, 2) if f"{across},{up}" == chosen), None)


def choose(session: Session, data: Dataset) -> None:
    """The popover beside "Colour by"."""
    choices, names = session.choices, session.kept("size names", _size_names, data)
    with st.popover("Size and layout" if data.level == "node" else "Size", type="tertiary"), st.container(width=280):
        index = names.index(choices.size) if choices.size in names else 0
        name = st.selectbox("Size by", names, index, key=session.key(f"size:{data.digest}"))
        choices.size = "" if name == names[0] else name
        if data.level == "node":
            _choose_axes(session, data)


def _choose_axes(session: Session, data: Dataset) -> None:
    columns, axes = list(placing.number_columns(data)), _axes(session, data)
    session.choices.coordinates = ""
    if len(columns) < 2:
        st.caption("With two columns of numbers, such as longitude and latitude, the graph can be drawn by those.")
    elif st.toggle("Draw by my own coordinates", bool(axes), key=session.key(f"own coordinates:{data.digest}")):
        across, up = axes or placing.likely_axes(columns)
        across = st.selectbox("Across", columns, columns.index(across), key=session.key(f"across:{data.digest}"))
        others = [name for name in columns if name != across]
        key = session.key(f"up:{data.digest}:{across}")
        up = st.selectbox("Up", others, others.index(up) if up in others else 0, key=key)
        session.choices.coordinates = f"{across},{up}"


def serve(session: Session, data: Dataset) -> None:
    """Answer what the view has asked for. A search changes the selection, so this comes before the tabs."""
    arrangement = _arrangement(session, data)
    if asked := linked_view.take_request("search"):
        matches = session.kept("finder", Finder, data).find(str(asked["text"]))
        session.select(matches.rows.tolist())
        arrangement.found, arrangement.searches = matches.words, arrangement.searches + 1
    if (asked := linked_view.take_request("isolate")) and asked["scene"] == messages.scene_id(data):
        arrangement.isolated = np.unique(np.array([row for row in asked["rows"] if 0 <= row < data.graph.nodes], int))
    tools = messages.tools(data, arrangement.found, arrangement.searches, isolated=len(arrangement.isolated) > 0)
    linked_view.feed("tools", tools)


def _isolating(data: Dataset, chosen: np.ndarray) -> questions.Question:
    return questions.layout(placing.subgraph(data, placing.with_neighbours(data.graph, chosen)))


def placed(session: Session, data: Dataset) -> Placing | None:
    """The drawing that stands in for the graph's own layout, if one is chosen and ready."""
    if data.level == "graph":
        return None
    if len(chosen := _arrangement(session, data).isolated):
        if found := session.asker.answer("isolated", session.kept("isolating", _isolating, data, chosen)):
            return session.kept("isolated", placing.isolated, data, chosen, found.arrays["points"])
    else:
        session.asker.drop("isolated")
    if (axes := _axes(session, data)) is None:
        return None
    columns = (data.columns[name] for name in axes)
    return session.kept("own coordinates", lambda *_columns: placing.own_coordinates(data, *axes), *columns)

"""What the data says about each row, and how users name rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nrl_core.base.dataset import Dataset, Labels
from nrl_core.errors import InputError

Column = Labels | np.ndarray
"""Categories, or floats with NaN for none."""


def size_column(data: Dataset) -> tuple[str, np.ndarray]:
    """The simplest fact of structure: a node's degree, or a graph's number of nodes."""
    graph = data.graph
    return ("nodes", np.diff(graph.offsets)) if graph.is_collection else ("degree", graph.degrees)


def free_name(name: str, taken: Iterable[str]) -> str:
    """A user's column keeps its name unless one of ours has it."""
    taken = {each.casefold() for each in taken}
    while name.casefold() in taken:
        name += " (own)"
    return name


def label_heading(data: Dataset) -> str:
    """The name of the user's column that holds the classes, if they came from one."""
    return data.card.labels if data.how_read and data.labels else ""


def source_column(data: Dataset, feature: str) -> str | None:
    """The column that a feature was made from, if the data still has it."""
    return next((name for name in data.columns if feature == name or feature.startswith(f"{name} = ")), None)


def described_by(data: Dataset) -> dict[str, Column]:
    """The class, the kind of node, and the user's columns."""
    found: dict[str, Column] = {label_heading(data) or "class": data.labels} if data.labels else {}
    if data.graph.sides is not None:
        found[free_name("kind", found)] = Labels(data.side_names, data.graph.sides.astype(int))
    for name, column in data.columns.items():
        found[free_name(name, found)] = column
    return found


def rows_of(data: Dataset, ids: Any) -> np.ndarray:
    """The distinct rows with these ids, or with this one id."""
    wanted = [str(each) for each in (ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids])]
    places = {each: row for row, each in enumerate(data.ids.tolist())}
    if missing := [each for each in wanted if each not in places]:
        others = f", nor {len(missing) - 1:,} more of those given" if len(missing) > 1 else ""
        raise InputError(f"No {data.level} has the id {missing[0]!r}{others}.")
    if not wanted:
        raise InputError("Give at least one id.")
    return np.array([places[each] for each in dict.fromkeys(wanted)])

"""What the linked view is told, channel by channel, as JSON-ready data. Free of Streamlit."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.view.colouring import Colouring
from nrl_core.view.look import Placing
from nrl_core.view.sizing import Sizing, by_degree

Message = dict[str, Any]

MOST_ROWS = 1_200_000
MOST_EDGES = 10_000_000
"""The edges travel in one message, at 11 bytes each, and Streamlit's limit is 200 MB."""
ABSENT = -32_768
"""The coordinate of a row that has no place in a picture."""
SIZE_PARTS = 32
MOST_NUMBERED = 30
MOST_PICKED_ENDS = 10
"""A larger selection is a group of nodes, not some lines of a table of links."""


@dataclass(frozen=True, eq=False)
class LinkSet:
    label: str
    pairs: np.ndarray
    colour: str | None = None
    """By default, the theme's colour for links."""
    dashed: bool = True
    numbers: Sequence[int | str] | None = None
    """Each pair's line in a table, or a sign. Such links are curves with marked ends, which answer the pointer."""
    about: int | None = None
    """A row that is in every pair, and so is named only once."""

    @classmethod
    def ranked(cls, label: str, pairs: np.ndarray, colour: str | None = None, about: int | None = None) -> Self:
        """Numbered from 1."""
        return cls(label, pairs, colour, numbers=range(1, len(pairs) + 1), about=about)


def ranked_links(
    label: str, pairs: np.ndarray, count: int, selection: np.ndarray, colour: str | None = None
) -> list[LinkSet]:
    """The first `count` pairs of a table, and any later ones that are picked. Only so many have room for numbers."""
    places = np.arange(len(pairs))
    is_picked = np.isin(pairs, selection if len(selection) <= MOST_PICKED_ENDS else []).all(axis=1)
    is_numbered = (places < min(count, MOST_NUMBERED)) | is_picked
    numbered = LinkSet(label, pairs[is_numbered], colour, numbers=(places[is_numbered] + 1).tolist())
    rest = pairs[(places < count) & ~is_numbered]
    return [numbered, LinkSet("", rest, colour, dashed=False)] if len(rest) else [numbered]


@dataclass(frozen=True, eq=False)
class Marking:
    """Rows drawn as rings, such as the test graphs."""

    hollow: np.ndarray
    hollow_label: str
    filled_label: str
    late: bool = False
    """Whether the rings stay away during training and land afterwards."""


@dataclass(frozen=True)
class GraphCard:
    row: int
    svg: str
    title: str
    detail: str = ""
    colour: str = ""


def packed(array: np.ndarray, kind: str) -> Message:
    return {"type": kind, "base64": base64.b64encode(np.asarray(array).astype(kind).tobytes()).decode("ascii")}


def _points(frames: np.ndarray) -> Message:
    """Coordinates as 16-bit numbers: finer than a pixel at a fifty-fold zoom, at half the size of floats."""
    unit = max(float(np.nanmax(np.abs(frames))), 1e-9) / 32_000
    return {
        "points": packed(np.nan_to_num(np.round(frames / np.float32(unit)), nan=ABSENT), "int16"),
        "unit": unit,
        "solid": frames.shape[-1] == 3,
    }


def _losses(losses: Iterable[Sequence[float | None]]) -> list[list[float]]:
    return [[float(at or 0), float(loss)] for at, loss in losses if loss is not None and np.isfinite(loss)]


def why_too_large(data: Dataset) -> str | None:
    """Why the view cannot show the data, or None."""
    graph = data.graph
    sizes = [
        (graph.rows, MOST_ROWS, f"{data.level}s"),
        (0 if graph.is_collection else graph.edges, MOST_EDGES, "edges"),
    ]
    for size, most, unit in sizes:
        if size > most:
            return f"The page draws up to {most:,} {unit}, and this data has {size:,}. Embed it with nrl run instead."
    return None


def scene_id(data: Dataset) -> str:
    return data.digest


def scene(data: Dataset) -> Message:
    graph = data.graph
    if graph.is_collection:
        edges = np.empty((0, 2))
    elif graph.directed:
        edges = np.column_stack(graph.adjacency.nonzero())
        edges = edges[edges[:, 0] != edges[:, 1]]
    else:
        edges = graph.pairs
    names = data.display_names.tolist()
    return {
        "id": scene_id(data),
        "names": [f"Graph {name}" for name in names] if graph.is_collection else names,
        # Shuffled, so that when the view draws only the first so many, they are a fair sample.
        "edges": packed(edges[np.random.default_rng(0).permutation(len(edges))], "int32"),
        # Two opposite edges make one neighbour.
        "degrees": packed(graph.degrees, "int32") if graph.directed and not graph.is_collection else None,
        "directed": graph.directed,
        "collection": graph.is_collection,
    }


def picture(
    data: Dataset,
    points: np.ndarray | None,
    caption: str = "",
    message: str = "",
    trails_from: np.ndarray | None = None,
) -> Message:
    """For the "layout" and "picture" channels. The message stands in for missing points.

    With `trails_from`, the camera stays fitted to those points, and a thread joins each to its new place.
    """
    words: Message = {"scene": scene_id(data), "caption": caption, "message": message}
    origins = {} if trails_from is None else {"origins": _points(trails_from)}
    return words if points is None else words | _points(points) | origins


def placed(data: Dataset, placing: Placing) -> Message:
    return picture(data, placing.points, placing.caption) | {"rigid": placing.rigid}


def replay(data: Dataset, frames: np.ndarray, progress: Iterable[float], losses: Iterable[Any]) -> Message:
    moments = [float(each) for each in progress]
    return picture(data, frames, "PCA of the vectors during training") | {
        "progress": moments,
        "losses": _losses(losses),
    }


def progress(data: Dataset, share: float, status: str, losses: Any) -> Message:
    """With a picture it makes the "live" channel. Alone, it updates that without sending the frame again."""
    return {"scene": scene_id(data), "progress": share, "status": status, "losses": _losses(losses)}


def side_names(data: Dataset) -> Sequence[str]:
    return data.side_names or ("First side", "Second side")


def needed_marking(colouring: Colouring, marking: Marking | None) -> Marking | None:
    """None where the colours already fade every other row, since rings would then weaken just the rows that matter."""
    if marking is None or marking.late:
        return marking
    is_faint = np.array([mark.faint for mark in colouring.marks])[colouring.codes]
    return None if is_faint[~marking.hollow.astype(bool)].all() else marking


def style(data: Dataset, colouring: Colouring, marking: Marking | None, sizing: Sizing | None = None) -> Message:
    """Without a sizing, nodes are sized by degree."""
    counts = np.bincount(colouring.codes, minlength=len(colouring.marks))
    message: Message = {
        "scene": scene_id(data),
        "title": colouring.title,
        "codes": packed(colouring.codes, "uint8"),
        "marks": [
            vars(mark) | {"faint": mark.faint, "rows": int(count)}
            for mark, count in zip(colouring.marks, counts, strict=True)
        ],
        "ramp": colouring.ramp,
        "labels": colouring.labels,
        "regions": colouring.regions,
        "classes": None if colouring.classes is None else packed(colouring.classes, "int32"),
        "values": None if colouring.values is None else packed(colouring.values, "float32"),
    }
    sizing = sizing or by_degree(data)
    if sizing.factors is not None:
        message |= {"sizes": packed(np.round(sizing.factors * SIZE_PARTS), "uint8"), "sizeTitle": sizing.title}
    if data.graph.sides is not None:
        message |= {"sides": packed(data.graph.sides, "uint8"), "sideNames": side_names(data)}
    if marking := needed_marking(colouring, marking):
        message |= {"hollow": packed(marking.hollow, "uint8"), "late": marking.late}
        message |= {"hollowLabel": marking.hollow_label, "filledLabel": marking.filled_label}
    return message


def links(data: Dataset, sets: Iterable[LinkSet]) -> Message:
    def described(each: LinkSet) -> Message:
        numbers = None if each.numbers is None else [str(number) for number in each.numbers]
        return vars(each) | {"pairs": packed(each.pairs, "int32"), "numbers": numbers}

    return {"scene": scene_id(data), "sets": [described(each) for each in sets]}


def tools(data: Dataset, found: str, searches: int, *, isolated: bool) -> Message:
    """Tells the view that Python answers searches and isolates selections. `found` reports on the last search."""
    return {"scene": scene_id(data), "found": found, "searches": searches, "isolated": isolated}


def selection(data: Dataset, rows: np.ndarray, turn: str) -> Message:
    """The view adopts the rows when the turn changes, and otherwise keeps its own."""
    return {"scene": scene_id(data), "rows": packed(rows, "int32"), "turn": turn}


def gallery(data: Dataset, cards: Iterable[GraphCard], caption: str, *, single: bool) -> Message:
    return {"scene": scene_id(data), "cards": [vars(card) for card in cards], "caption": caption, "single": single}

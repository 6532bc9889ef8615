"""What the linked view is told, channel by channel, as JSON-ready data. Free of Streamlit."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.view.colouring import Colouring

Message = dict[str, Any]

MOST_ROWS = 1_200_000
MOST_EDGES = 10_000_000
"""The edges travel in one message, at 11 bytes each, and Streamlit's limit is 200 MB."""


@dataclass(frozen=True, eq=False)
class LinkSet:
    label: str
    pairs: np.ndarray
    colour: str | None = None
    """By default, the colour of the text."""
    dashed: bool = True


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
    unit = max(float(np.abs(frames).max()), 1e-9) / 32_000
    return {
        "points": packed(np.round(frames / np.float32(unit)), "int16"),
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
        "directed": graph.directed,
        "collection": graph.is_collection,
    }


def picture(data: Dataset, points: np.ndarray | None, caption: str = "", message: str = "") -> Message:
    """For the "layout" and "picture" channels. The message stands in for missing points."""
    return {"scene": scene_id(data), "caption": caption, "message": message} | (
        {} if points is None else _points(points)
    )


def replay(data: Dataset, frames: np.ndarray, progress: Iterable[float], losses: Iterable[Any]) -> Message:
    moments = [float(each) for each in progress]
    return picture(data, frames, "PCA of the vectors during training") | {
        "progress": moments,
        "losses": _losses(losses),
    }


def progress(data: Dataset, share: float, status: str, losses: Any) -> Message:
    """With a picture it makes the "live" channel. Alone, it updates that without sending the frame again."""
    return {"scene": scene_id(data), "progress": share, "status": status, "losses": _losses(losses)}


def style(data: Dataset, colouring: Colouring, marking: Marking | None) -> Message:
    sizes = np.bincount(colouring.codes, minlength=len(colouring.marks))
    message: Message = {
        "scene": scene_id(data),
        "title": colouring.title,
        "codes": packed(colouring.codes, "uint8"),
        "marks": [vars(mark) | {"rows": int(size)} for mark, size in zip(colouring.marks, sizes, strict=True)],
        "ramp": colouring.ramp,
        "labels": colouring.labels,
        "classes": None if colouring.classes is None else packed(colouring.classes, "int32"),
        "values": None if colouring.values is None else packed(colouring.values, "float32"),
    }
    if marking:
        message |= {"hollow": packed(marking.hollow, "uint8"), "late": marking.late}
        message |= {"hollowLabel": marking.hollow_label, "filledLabel": marking.filled_label}
    return message


def links(data: Dataset, sets: Iterable[LinkSet]) -> Message:
    return {"scene": scene_id(data), "sets": [vars(each) | {"pairs": packed(each.pairs, "int32")} for each in sets]}


def selection(data: Dataset, rows: np.ndarray, turn: str) -> Message:
    """The view adopts the rows when the turn changes, and otherwise keeps its own."""
    return {"scene": scene_id(data), "rows": packed(rows, "int32"), "turn": turn}


def gallery(data: Dataset, cards: Iterable[GraphCard], caption: str, *, single: bool) -> Message:
    return {"scene": scene_id(data), "cards": [vars(card) for card in cards], "caption": caption, "single": single}

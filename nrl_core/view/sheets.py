"""A method's workings as the linked view draws them: sheets laid over the graph in turn, and small multiples."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import numpy as np

from nrl_core.backends.linalg import sample_rows
from nrl_core.base.dataset import Dataset
from nrl_core.view.messages import Message, packed, scene_id

MOST_DOTS = 3_000


@dataclass(frozen=True, eq=False)
class Strokes:
    pairs: np.ndarray
    """A node paired with itself gets a loop."""
    weights: np.ndarray | None = None
    width: float = 1.5
    """In pixels, for a weight of 1."""
    colour: str | None = None
    """By default, the colour of the text."""
    alpha: float = 0.85
    dashed: bool = False
    arrows: bool = False
    half: bool = False
    """Whether a stroke stops halfway, so that the two directions of an edge both show."""


@dataclass(frozen=True, eq=False)
class Sheet:
    caption: str = ""
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    """The nodes to bring forward, in their own colours."""
    heat: np.ndarray | None = None
    """From 0 to 1 for each of them, shown by size and a warm colour instead."""
    strokes: Sequence[Strokes] = ()
    labels: Sequence[str] = ()
    """Words for the first of the rows, to follow their names."""
    ringed: int | None = None
    """By default, the node in question."""
    window: tuple[int, int, int] | None = None
    """The first, middle and last place of a window on the sentence."""


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    detail: str
    sheet: Sheet | int
    """A number stands for one of the main sheets."""
    points: np.ndarray | None = None
    """Where the sheet's rows go. By default they are where the graph drawing has them."""
    opens: int | None = None
    """The main sheet that the panel brings up."""
    named: bool = False


@dataclass(frozen=True, eq=False)
class Workings:
    topic: str
    """The view starts afresh when this or the node changes, and otherwise keeps its place among the sheets."""
    node: int
    sheets: Sequence[Sheet] = (Sheet(),)
    panels: Sequence[Panel] = ()
    start: int = 0
    plays: bool = False
    """Whether the sheets run by themselves, like a film."""
    focus: np.ndarray | None = None
    """The nodes to close in on, if the graph is large."""
    walks: np.ndarray | None = None
    """Walkers to move, a step for each sheet: places × walks."""
    sentence: np.ndarray | None = None
    mirrored: bool = False
    """Whether the embedding shows the sheets too."""


def heated(caption: str, values: np.ndarray, top: float | None = None, *, fair: bool = False, **more: Any) -> Sheet:
    """Nodes, hottest first. Of very many, the hottest or else a `fair` sample. `top` gets the full heat."""
    rows = sample_rows(len(values), MOST_DOTS) if fair else np.flatnonzero(values > 0)
    rows = rows[np.argsort(-values[rows], kind="stable")[:MOST_DOTS]]
    return Sheet(caption, rows, (values[rows] / (top or values.max() or 1)).clip(max=1), **more)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, np.ndarray):
        return packed(value, "float32" if value.dtype.kind == "f" else "int32")
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.item() if isinstance(value, np.generic) else value


def message(data: Dataset, workings: Workings) -> Message:
    """For the "inside" channel."""
    return {"scene": scene_id(data), **_plain(workings)}

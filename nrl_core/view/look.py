"""How someone has arranged the pictures, so that a figure or a stand-alone page can show what she saw."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from nrl_core.view.sizing import Sizing


@dataclass(frozen=True)
class Viewpoint:
    """A pane's camera, in terms that hold at any size."""

    zoom: float = 1
    across: float = 0
    up: float = 0
    """Like `across`, how far the picture was moved, as a share of its own longest side."""
    yaw: float = 0.5
    pitch: float = 0.3


@dataclass(frozen=True, eq=False)
class Placing:
    """A drawing other than the graph's own layout. A node that is not in it has NaN for a place."""

    points: np.ndarray
    caption: str
    rigid: bool = False
    """Whether its shape means something, as a map's does, so that it must not widen to fill its pane."""


@dataclass(frozen=True, eq=False)
class Look:
    sizing: Sizing | None = None
    """By default, degree."""
    placing: Placing | None = None
    points: np.ndarray | None = None
    """The embedding, if it was turned to face an earlier run's."""
    viewpoints: Mapping[str, Viewpoint] = field(default_factory=dict)
    """For "graph" and "embedding"."""

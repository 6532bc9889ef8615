"""Drawings other than the graph's own layout: the data's own coordinates, or a selection on its own."""

import re

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph, as_csr
from nrl_core.view.look import Placing

LONGITUDE, LATITUDE = r"longitude|long?|lng", r"latitude|lat"
MOST_STRETCH = 6
"""Columns whose ranges differ by more than this are taken to be in different units."""


def number_columns(data: Dataset) -> dict[str, np.ndarray]:
    columns = data.columns.items()
    return {name: each for name, each in columns if isinstance(each, np.ndarray) and np.isfinite(each).any()}


def _is_called(name: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in re.findall(r"[a-z]+", name.lower()))


def likely_axes(names: list[str]) -> tuple[str, str]:
    """Of two or more columns, those that their names suggest for across and up."""
    for patterns in ((LONGITUDE, LATITUDE), ("x", "y")):
        across, up = (next((name for name in names if _is_called(name, each)), None) for each in patterns)
        if across and up and across != up:
            return across, up
    return names[0], names[1]


def own_coordinates(data: Dataset, across: str, up: str) -> Placing | None:
    """None if no node has both values."""
    columns = number_columns(data)
    points = np.column_stack([columns[across], columns[up]]).astype(float)
    known = np.isfinite(points).all(axis=1)
    if not known.any():
        return None
    spans = np.ptp(points[known], axis=0)
    if _is_called(across, LONGITUDE) and _is_called(up, LATITUDE):
        # Meridians draw together away from the equator.
        points[:, 0] *= max(np.cos(np.radians(np.median(points[known, 1]))), 0.2)
    elif spans.max() > MOST_STRETCH * spans.min() > 0:
        points *= [1.3, 1] / spans
    missing = "" if known.all() else f"; {(~known).sum():,} without a place are left out"
    caption = f"Placed by {across} and {up}{missing}"
    return Placing(_among(data, np.flatnonzero(known), points[known]), caption, rigid=True)


def with_neighbours(graph: Graph, rows: np.ndarray) -> np.ndarray:
    return np.union1d(rows, graph.simple[rows].indices)


def subgraph(data: Dataset, rows: np.ndarray) -> Dataset:
    """As much of these nodes as a layout needs."""
    return Dataset(Graph(as_csr(data.graph.simple[rows][:, rows])), data.ids[rows], data.card)


def isolated(data: Dataset, chosen: np.ndarray, points: np.ndarray) -> Placing:
    """`points` is a layout of the chosen nodes with their neighbours."""
    rows = with_neighbours(data.graph, chosen)
    name = data.display_names[chosen[0]] if len(chosen) == 1 else f"{len(chosen):,} nodes"
    others = len(rows) - len(chosen)
    return Placing(_among(data, rows, points), f"{name} and {others:,} neighbour{'' if others == 1 else 's'}")


def _among(data: Dataset, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A place or NaN for every node, centred and of unit spread like the embedding, into which it can morph."""
    placed, centred = np.full((data.graph.nodes, 2), np.nan, np.float32), points - points.mean(axis=0)
    placed[rows] = centred / (np.sqrt(np.square(centred).sum(axis=1).mean()) or 1)
    return placed

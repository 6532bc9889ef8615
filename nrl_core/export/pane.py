"""One picture of a figure, drawn with Matplotlib on axes whose unit is the printer's point."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from nrl_core.export.outcome import Outcome

INK, MUTED, BORDER = "#1c2430", "#646b75", "#dadcde"
SIDE, PADDING = 400, 20
NAME_SIZE = 7
MOST_NAMES, MOST_ARROWS, MOST_EDGES = 130, 600, 40_000
MOST_SHAPES = 20_000
"""Beyond this many, an SVG holds them as an image, so that it still opens."""


def printable(text: str, most: int) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else text[: most - 1] + "…"


def pane_height(pictures: list[np.ndarray]) -> float:
    """Square, or lower where every picture is wider than it is tall."""
    spans = np.maximum([np.ptp(points[:, :2], axis=0) for points in pictures], 1e-6)
    return float(np.clip((spans[:, 1] / spans[:, 0]).max() * (SIDE - 2 * PADDING) + 2 * PADDING, 0.6 * SIDE, SIDE))


class Pane:
    def __init__(self, axes: Axes, outcome: Outcome, height: float) -> None:
        self.axes, self.outcome, self.size = axes, outcome, np.array([SIDE, height])
        self.radius = float(np.clip(1.2 * (SIDE * height / len(outcome.data.ids) / 18) ** 0.34, 0.5, 6.5))
        axes.set(xlim=(0, SIDE), ylim=(0, height), xticks=[], yticks=[], facecolor="white")
        axes.spines[:].set(color=BORDER, linewidth=0.8)

    def graph(self) -> str:
        """Draw, and return the caption."""
        assert self.outcome.drawing is not None
        graph, spots = self.outcome.data.graph, self._placed(self.outcome.drawing)
        edges = np.random.default_rng(0).permutation(graph.pairs)[:MOST_EDGES]
        faintness = float(np.clip(1.1 / max(len(edges), 1) ** 0.24, 0.04, 0.4))
        style: dict[str, Any] = {
            "color": INK,
            "linewidth": 0.6 if len(edges) < 2_000 else 0.35,
            "rasterized": len(edges) > MOST_SHAPES,
        }
        self.axes.add_collection(LineCollection(list(spots[edges]), alpha=faintness, zorder=1, **style))
        if graph.directed and graph.edges <= MOST_ARROWS:
            self._arrowheads(spots[np.column_stack(graph.adjacency.nonzero())])
        for links in self.outcome.link_sets:
            dashes: dict[str, Any] = {
                "color": INK,
                "linewidth": 1.2,
                "linestyle": (0, (3, 2)),
                "zorder": 1 if self.radius > 3 else 3,
            }
            self.axes.add_collection(LineCollection(list(spots[links.pairs]), **dashes))
        self._nodes(spots)
        return f"{graph.nodes:,} nodes, {graph.edges:,} edges" + (
            f", {len(edges):,} drawn" if len(edges) == MOST_EDGES else ""
        )

    def embedding(self) -> str:
        self._nodes(self._placed(self.outcome.points[:, :2]))
        return self.outcome.projection + (", two of three axes" if self.outcome.dimensions == 3 else "")

    def _placed(self, points: np.ndarray) -> np.ndarray:
        low, high = points.min(axis=0), points.max(axis=0)
        scale = ((self.size - 2 * PADDING) / np.maximum(high - low, 1e-6)).min()
        return (points - (low + high) / 2) * scale + self.size / 2

    def _arrowheads(self, edges: np.ndarray) -> None:
        starts, ends = (edges[:, :, 0] + 1j * edges[:, :, 1])[(edges[:, 0] != edges[:, 1]).any(axis=1)].T
        shape = np.array([self.radius, self.radius + 5 + 1.8j, self.radius + 5 - 1.8j])
        corners = ends[:, None] + np.exp(1j * np.angle(starts - ends))[:, None] * shape
        heads = list(np.stack([corners.real, corners.imag], axis=2))
        self.axes.add_collection(PolyCollection(heads, facecolor=INK, alpha=0.5, linewidth=0, zorder=1))

    def _nodes(self, spots: np.ndarray) -> None:
        colouring, marking = self.outcome.colourings[0], self.outcome.marking
        colours = colouring.rgb[colouring.codes]
        is_hollow = np.zeros((len(spots), 1), bool) if marking is None else marking.hollow.astype(bool)[:, None]
        is_diamond = np.array([mark.diamond for mark in colouring.marks])[colouring.codes]
        # Shuffled, so that no class ends up on top of all the others.
        order = np.random.default_rng(0).permutation(len(spots))
        for marker, scale, rows in (("o", 4, order[~is_diamond[order]]), ("D", 3, order[is_diamond[order]])):
            self.axes.scatter(
                spots[rows, 0],
                spots[rows, 1],
                s=scale * self.radius**2,
                marker=marker,
                facecolors=np.where(is_hollow, 1, colours)[rows],
                edgecolors=np.where(is_hollow, colours, 1)[rows],
                linewidths=np.where(is_hollow[rows, 0], min(1.3, self.radius / 2), 0.6 * (self.radius > 2)).tolist(),
                rasterized=len(spots) > MOST_SHAPES,
                zorder=2,
            )
        if self.outcome.data.level == "node" and len(spots) <= MOST_NAMES:
            self._names(spots)

    def _names(self, spots: np.ndarray) -> None:
        """Beside their nodes, the best-linked first. A name with no free spot is left out."""
        data, gap, height = self.outcome.data, self.radius + 2, NAME_SIZE
        taken = np.hstack([spots - self.radius + 1, spots + self.radius - 1])
        for row in np.argsort(-data.graph.degrees, kind="stable"):
            text = printable(data.display_names[row], 24)
            width = text_to_path.get_text_width_height_descent(text, FontProperties(size=NAME_SIZE), False)[0]
            shifts = [(gap, -height / 2), (-gap - width, -height / 2), (-width / 2, gap), (-width / 2, -gap - height)]
            for low in spots[row] + shifts:
                high = np.add(low, (width, height))
                is_inside = low.min() > 0 and (high < self.size).all()
                if is_inside and not ((low < taken[:, 2:]) & (high > taken[:, :2])).all(axis=1).any():
                    taken = np.vstack([taken, [*low, *high]])
                    backing = {"facecolor": "white", "alpha": 0.6, "linewidth": 0, "pad": 0.3}
                    self.axes.text(low[0], low[1] + 1, text, size=NAME_SIZE, bbox=backing, zorder=4)
                    break

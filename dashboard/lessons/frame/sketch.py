"""The lessons' drawings as SVG, in the colour of the surrounding text: points and edges, and matrices."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from dashboard.shared.text import in_markup
from nrl_core.view.colouring import BLUE, VERMILION, Colouring
from nrl_core.view.drawing import edge_paths, fitted, svg

THIRD, HALF = (430, 410), (650, 410)
"""About the size in pixels of a panel on a projector, when there are three and when there are two."""
LETTER_WIDTH, LINE_HEIGHT = 9, 18
"""The room that a name takes where type is largest against its drawing: in a talk, on a small screen."""
BOWS = np.array(sorted(range(-150, 151, 10), key=abs))


def text(x: float, y: float, words: str, look: str = "") -> str:
    """Centred on the spot, unless `look` has the class "start" or "end"."""
    return f'<text transform="translate({x:.1f} {y:.1f})" class="{look}">{in_markup(words)}</text>'


def colours_of(colouring: Colouring) -> list[str]:
    return [colouring.colour(row) for row in range(len(colouring.codes))]


def circle(count: int, offset: float = 0) -> np.ndarray:
    """Evenly spaced points, clockwise from the top or from that many places after it."""
    angles = (np.arange(count) + offset) * 2 * np.pi / count
    return np.column_stack([np.sin(angles), np.cos(angles)])


def spokes(count: int) -> np.ndarray:
    """The edges from each of the first points to the one after them."""
    return np.column_stack([np.arange(count), np.full(count, count)])


def moved(x: float, y: float, parts: Iterable[str]) -> str:
    return f'<g transform="translate({x} {y})">{"".join(parts)}</g>'


class Sketch:
    """Points at equal scale on both axes. `frame` holds the points that set the scale, so that pictures compare."""

    def __init__(
        self, points: np.ndarray, size: tuple[float, float] = THIRD, frame: np.ndarray | None = None, margin: float = 24
    ) -> None:
        self.origin, scale = fitted(points if frame is None else frame, size, margin)
        self.size, self.spots = size, self.origin + points * scale
        self.parts: list[str] = []

    def _group(self, look: str, elements: Iterable[str]) -> Self:
        self.parts.append(f'<g class="{look}">{"".join(elements)}</g>')
        return self

    def fanned(self, reach: float = 7) -> Self:
        """Points that coincide move a little apart, so that none hides another."""
        _, piles = np.unique((self.spots / 2).round(), axis=0, return_inverse=True)
        for pile in np.flatnonzero(np.bincount(piles) > 1):
            self.spots[piles == pile] += reach * circle(int(np.sum(piles == pile)))
        return self

    def axes(self) -> Self:
        (x, y), (width, height) = self.origin, self.size
        return self._group("axes", [f'<path d="M8 {y:.1f}H{width - 8}M{x:.1f} 8V{height - 8}"/>'])

    def edges(self, pairs: np.ndarray, widths: np.ndarray | float = 1, look: str = "edges") -> Self:
        return self._group(look, edge_paths(self.spots, pairs, widths))

    def edges_around(self, pairs: np.ndarray, clearance: float) -> Self:
        """Edges that bow just enough to miss the other points, or else as clear of them as they can get."""
        along, paths = np.linspace(0, 1, 80)[:, None], []
        for pair in pairs:
            (start, end), others = self.spots[pair], np.delete(self.spots, pair, axis=0)
            across = (end - start)[::-1] * [1, -1] / np.linalg.norm(end - start)
            bends = (start + end) / 2 + BOWS[:, None] * across
            curves = ((1 - along) ** 2 * start + 2 * along * (1 - along) * bend + along**2 * end for bend in bends)
            room = [min(cdist(curve, others).min(), clearance) for curve in curves]
            path = "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*start, *bends[np.argmax(room)], *end)
            paths.append(f'<path d="{path}" fill="none" stroke-width="2"/>')
        return self._group("edges", paths)

    def nodes(
        self,
        colours: Sequence[str],
        radii: np.ndarray | float = 7,
        *,
        tips: Sequence[str] = (),
        hollow: np.ndarray | None = None,
        pickable: bool = False,
    ) -> Self:
        circles = []
        for row, ((x, y), radius) in enumerate(zip(self.spots, np.broadcast_to(radii, len(self.spots)), strict=True)):
            look = (' class="hollow"' if hollow is not None and hollow[row] else "") + (
                f' data-pick="{row}"' if pickable else ""
            )
            tip = f"<title>{in_markup(tips[row])}</title>" if len(tips) else ""
            circles.append(
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" color="{colours[row]}"{look}>{tip}</circle>'
            )
        return self._group("nodes", circles)

    def rings(self, rows: Iterable[int], radius: float = 11) -> Self:
        ring = '<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>'
        return self._group("rings", (ring.format(*self.spots[row], radius) for row in rows))

    def inscribe(self, texts: Iterable[str]) -> Self:
        return self._group("inscribed", (text(x, y, each) for (x, y), each in zip(self.spots, texts, strict=True)))

    def names(self, texts: Sequence[str], rows: Iterable[int], gap: float = 11) -> Self:
        """Each name takes the nearest free spot beside its point. Earlier rows choose first."""
        rows, placed = list(rows), []
        taken = [(*self.spots[row], gap - 3, gap - 3) for row in rows]
        for row in rows:
            half = (len(texts[row]) * LETTER_WIDTH / 2, LINE_HEIGHT / 2)
            beside: list[tuple[float, float]] = [
                (side * (gap + half[0]), step * LINE_HEIGHT) for step in (0, 1, -1, 2, -2, 3, -3) for side in (1, -1)
            ]
            beside[2:2] = [(0, -gap - half[1]), (0, gap + half[1])]
            for spot in self.spots[row] + np.array(beside):
                is_inside = (spot >= half).all() and (spot + half <= self.size).all()
                gaps = np.abs(np.array(taken)[:, :2] - spot) - np.array(taken)[:, 2:] - half
                if is_inside and (gaps.max(axis=1) > -0.5).all():
                    taken.append((*spot, *half))
                    side = int(np.sign(spot[0] - self.spots[row, 0]))  # Smaller type still starts at its point.
                    placed.append(text(spot[0] - side * half[0], spot[1], texts[row], ("", "start", "end")[side]))
                    break
        return self._group("names", placed)

    @property
    def markup(self) -> str:
        return svg(self.size, *self.parts)


def numeral(value: float) -> str:
    """Short enough for a cell: whole numbers as they are, and others to two places without the leading zero."""
    value = round(float(value), 2)
    return (f"{value + 0:.0f}" if value.is_integer() else f"{value:.2f}".replace("0.", ".")).replace("-", "−")


@dataclass(frozen=True, eq=False)
class Grid:
    """A matrix shaded by value."""

    values: np.ndarray
    cell: float
    full: float = 1
    """The value that gets the full colour."""
    colours: Sequence[str] = (BLUE,)
    """The columns take turns."""
    numbered: bool = False
    pick: str = ""
    """With this, a click on a cell gives "PICK ROW COLUMN"."""
    negative: str = VERMILION
    stretch: float = 1
    """A cell's width over its height."""

    def at(self, left: float, top: float) -> str:
        cells, size, width = [], self.cell, self.cell * self.stretch
        for (row, column), value in np.ndenumerate(self.values):
            x, y, share = left + column * width, top + row * size, min(abs(value) / self.full, 1)
            colour = self.negative if value < 0 else self.colours[column % len(self.colours)]
            fill = f"color-mix(in srgb, {colour} {share * (55 if self.numbered else 100):.0f}%, var(--surface))"
            pick = f' data-pick="{self.pick} {row} {column}"' if self.pick else ""
            box = f'x="{x:.1f}" y="{y:.1f}" width="{width - 1}" height="{size - 1}"'
            cells.append(f'<rect {box} fill="{fill}"{pick}/>')
            if self.numbered:
                cells.append(text(x + width / 2, y + size / 2, numeral(value), "faint" if value == 0 else ""))
        return f'<g class="grid">{"".join(cells)}</g>'

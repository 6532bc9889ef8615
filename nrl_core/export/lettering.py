"""Words on a figure's pane: fonts that have their letters, and places that are free of nodes and of other words."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patches import FancyBboxPatch
from matplotlib.textpath import text_to_path
from scipy.ndimage import binary_dilation

INK = "#1c2430"
TYPE, LINE = 7.2, 9.5
SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0.8, 0.75), (-0.8, 0.75), (0.8, -0.75), (-0.8, -0.75)])
LEADS = (0, 9, 17, 26)
"""How far from its node a name may stand."""
USUAL_FONT = "DejaVu Sans"


def printable(text: str, most: int) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else text[: most - 1] + "…"


def font_families(texts: Iterable[str]) -> list[str]:
    """Matplotlib's own font, and then those of the machine that have the letters it lacks, such as Chinese ones."""
    wanted = {ord(letter) for letter in set("".join(texts)) if letter.isprintable()}
    missing, families = wanted - get_font(findfont(USUAL_FONT)).get_charmap().keys(), [USUAL_FONT]
    for entry in sorted(fontManager.ttflist, key=lambda entry: ("Sans" not in entry.name, entry.name)):
        # Last Resort has a placeholder for every letter.
        if missing and "lastresort" not in entry.name.lower().replace(" ", ""):
            with suppress(OSError, RuntimeError):
                if found := missing & get_font(entry.fname).get_charmap().keys():
                    missing, families = missing - found, [*families, entry.name]
    return [*families, "sans-serif"]


def width_of(text: str, weight: str = "normal", size: float = TYPE) -> float:
    return float(text_to_path.get_text_width_height_descent(text, FontProperties(size=size, weight=weight), False)[0])


def boxes_around(centres: np.ndarray, size: Any) -> np.ndarray:
    """A box is left, bottom, right, top."""
    return np.concatenate([centres - np.divide(size, 2), centres + np.divide(size, 2)], axis=-1)


class Lettering:
    """What is placed first gets the best place. The view's labels.js does the same on the page."""

    def __init__(self, axes: Axes, size: np.ndarray, spots: np.ndarray, radii: np.ndarray, rows: np.ndarray) -> None:
        """Words keep clear of `rows`."""
        self.axes, self.size, self.spots, self.radii = axes, size, spots, radii
        self.taken = np.empty((0, 4))
        self.named: set[int] = set()
        self.ink = np.zeros(np.ceil(size).astype(int) + 1, bool)
        self.lines = np.zeros_like(self.ink)
        for (x, y), reach in zip(spots[rows], radii[rows] + 0.6, strict=True):
            across, up = (slice(max(int(at - reach), 0), max(int(at + reach) + 2, 0)) for at in (x, y))
            patch = self.ink[across, up]
            columns, lines = np.indices(patch.shape)
            patch |= np.hypot(columns + across.start - x, lines + up.start - y) <= reach
        self.add_ink(np.empty((0, 2)))

    def add_ink(self, points: np.ndarray) -> None:
        """So that words keep off a line through these points. Links may still cross it."""
        self.lines[tuple(np.round(points).clip(0, self.size).astype(int).T)] = True
        self.ink_sums = np.pad((self.ink | binary_dilation(self.lines)).cumsum(axis=0).cumsum(axis=1), (1, 0))

    def ink_at(self, points: np.ndarray) -> np.ndarray:
        x, y = np.moveaxis(np.round(points).clip(0, self.size).astype(int), -1, 0)
        return self.ink[x, y]

    def meets(self, boxes: np.ndarray) -> np.ndarray:
        """Whether each box overlaps what has been placed."""
        overlaps = (boxes[..., None, :2] < self.taken[:, 2:]) & (boxes[..., None, 2:] > self.taken[:, :2])
        return np.asarray(overlaps.all(axis=-1).any(axis=-1))

    def costs(self, boxes: np.ndarray) -> np.ndarray:
        """The share of each box that covers nodes; infinite if it leaves the pane or meets other words."""
        low, high = boxes[..., :2], boxes[..., 2:]
        is_free = (low > 1).all(axis=-1) & (high < self.size - 1).all(axis=-1) & ~self.meets(boxes)
        left, bottom, right, top = np.moveaxis(np.ceil(boxes).clip(0, np.tile(self.size, 2)).astype(int), -1, 0)
        sums = self.ink_sums
        covered = sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]
        return np.where(is_free, covered / (high - low).prod(axis=-1), np.inf)

    def take(self, box: np.ndarray) -> None:
        self.taken = np.vstack([self.taken, box])

    def plate(self, box: np.ndarray, fill: str, rim: str = "none", alpha: float = 1) -> None:
        style: dict[str, Any] = {"facecolor": fill, "edgecolor": rim, "linewidth": 0.7, "alpha": alpha, "zorder": 7}
        self.axes.add_patch(
            FancyBboxPatch((box[0], box[1]), box[2] - box[0], box[3] - box[1], "round,pad=0,rounding_size=2.6", **style)
        )
        self.take(box)

    def write(self, text: str, box: np.ndarray, colour: str = INK, weight: str = "normal", size: float = TYPE) -> None:
        x, y = (box[:2] + box[2:]) / 2
        self.axes.text(x, y - 0.36 * size, text, color=colour, weight=weight, size=size, ha="center", zorder=8)

    def _beside(self, row: int, size: tuple[float, float], gaps: Iterable[float]) -> np.ndarray:
        reaches = [side * (self.radii[row] + gap) + np.sign(side) * size / 2 for gap, side in product(gaps, SIDES)]
        return boxes_around(self.spots[row] + reaches, size)

    def name(self, row: int, name: str, weight: str = "normal", *, needed: bool = False, led: bool = False) -> bool:
        """Beside its node, if there is room. One that is needed may cover nodes; one that is led may stand off."""
        text, leads = printable(name, 24), np.array(LEADS if led else LEADS[:1])
        boxes = self._beside(row, (width_of(text, weight) + 2, LINE - 1), leads + 1.5)
        costs = self.costs(boxes)
        costs = np.where(needed | (costs < 0.02), costs, np.inf) + (leads[:, None] / 230 + np.arange(8) / 200).ravel()
        if row in self.named or np.isinf(costs.min()):
            return False
        box = boxes[costs.argmin()]
        if costs.argmin() >= len(SIDES):
            way = self.spots[row].clip(box[:2], box[2:]) - self.spots[row]
            line = self.spots[row] + np.outer([self.radii[row] / np.hypot(*way), 1], way)
            self.axes.plot(*line.T, color=INK, linewidth=0.5, zorder=6)
        # A halo would turn an SVG's text into outlines, so the name stands on a pale plate.
        self.plate(box, "white", alpha=0.7)
        self.write(text, box, weight=weight)
        self.named.add(row)
        return True

    def tag(self, row: int, name: str) -> None:
        """The name of a chosen node, which is written even where there is no room."""
        text = printable(name, 24)
        boxes = self._beside(row, (width_of(text, "bold") + 8, LINE + 3), [4])
        box = boxes[(self.costs(boxes) + np.arange(len(boxes)) / 100).argmin()]
        self.plate(box, INK)
        self.write(text, box, "white", "bold")
        self.named.add(row)

    def region(self, point: np.ndarray, name: str, colour: str, most_covered: float) -> None:
        """On or near the point. It may cover at most this share of its own area in nodes."""
        text, steps = printable(name, 30), np.array(list(product((0, 1, -1), (0, 1, -1, 1.5, -1.5, 2, -2))))
        size = np.array([width_of(text, "bold", TYPE + 1) + 6, LINE + 2])
        centres = (point + steps * [size[0] / 2 + size[1], size[1]]).clip(size / 2 + 2, self.size - size / 2 - 2)
        boxes = boxes_around(centres, size)
        costs = self.costs(boxes)
        costs = np.where(costs <= most_covered, costs, np.inf) + 0.12 * np.hypot(*steps.T)
        if np.isfinite(costs.min()):
            ink = to_hex(tuple(0.62 * np.array(to_rgb(colour)) + 0.38 * np.array(to_rgb(INK))))
            self.plate(boxes[costs.argmin()], "white", alpha=0.86)
            self.write(text, boxes[costs.argmin()], ink, "bold", TYPE + 1)

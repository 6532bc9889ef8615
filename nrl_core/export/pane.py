"""One picture of a figure, drawn with Matplotlib on axes whose unit is the printer's point, to look like the page's."""

from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from scipy.ndimage import gaussian_filter

from nrl_core.export.lettering import INK, Lettering, boxes_around
from nrl_core.export.link_marks import draw_link
from nrl_core.export.outcome import Outcome
from nrl_core.view.colouring import GREY, LINK
from nrl_core.view.look import Viewpoint
from nrl_core.view.messages import LinkSet, needed_marking
from nrl_core.view.sizing import by_degree

MUTED, BORDER = "#646b75", "#dadcde"
SIDE, PADDING = 400, 17
PIXEL = 0.78
"""A pixel of the page, in points of the figure."""
ROOMY_RADIUS = 4 * PIXEL
MOST_NAMES, MOST_ARROWS, MOST_EDGES = 130, 600, 40_000
MOST_TAGGED, MOST_RINGED, FEW_ROWS, CROWD = 3, 12, 30, 6_000
MOST_REGIONS, LEAST_MEMBERS, LEAST_PURITY, LEAST_NEAR = 14, 3, 0.42, 1 / 3
AREA_PER_HUB = 16_000
MOST_SHAPES = 20_000
"""Beyond this many, an SVG holds them as an image, so that it still opens."""
DIMMED = 0.22
MEAN_INK = 0.12
"""How opaque a crowd of edges is on average."""
MARKERS = (("o", 4), ("D", 3.4), ("s", 3.2), ("^", 5))
"""For the first ten classes and the second ten, on the first side and then the second; and an area at radius 1."""


def pane_height(pictures: list[np.ndarray]) -> float:
    """Lower where every picture is wide, and at most about as tall as the page's panes."""
    spans = np.maximum([np.nanmax(each[:, :2], axis=0) - np.nanmin(each[:, :2], axis=0) for each in pictures], 1e-6)
    return float(
        np.clip((spans[:, 1] / spans[:, 0]).max() * (SIDE - 2 * PADDING) + 2 * PADDING, 0.6 * SIDE, 0.85 * SIDE)
    )


def projected(points: np.ndarray, viewpoint: Viewpoint, size: np.ndarray) -> np.ndarray:
    """As camera.js does it."""
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    points, spans, room = points - (low + high) / 2, np.maximum(high - low, 1e-6), size - 2 * PADDING
    scale = (room / spans[:2]).min()
    if points.shape[1] == 3:
        (x, y, z), yaw, pitch = points.T, viewpoint.yaw, viewpoint.pitch
        away = z * np.cos(yaw) - x * np.sin(yaw)
        closeness = 1 / (1 - (away * np.cos(pitch) + y * np.sin(pitch)) / (2.5 * spans.max()))
        points = np.column_stack([x * np.cos(yaw) + z * np.sin(yaw), y * np.cos(pitch) - away * np.sin(pitch)])
        points, scale = points * closeness[:, None], 0.85 * room.min() / spans.max()
    return (points + spans.max() * np.array([viewpoint.across, viewpoint.up])) * scale * viewpoint.zoom + size / 2


class Pane:
    def __init__(self, axes: Axes, outcome: Outcome, height: float, points: np.ndarray, viewpoint: Viewpoint) -> None:
        self.axes, self.outcome, self.size, self.zoom = axes, outcome, np.array([SIDE, height]), viewpoint.zoom
        self.spots = projected(points, viewpoint, self.size)
        self.is_visible = ((self.spots > -8) & (self.spots < self.size + 8)).all(axis=1)
        self.radius, self.radii = self._radii()
        rows = np.random.default_rng(0).permutation(np.flatnonzero(self.is_visible))
        degrees = outcome.data.graph.degrees[rows] if outcome.data.level == "node" else np.zeros(len(rows))
        self.rows = rows[np.lexsort((degrees, self.radii[rows]))]
        """Those in view, the largest last, and otherwise shuffled so that no class lies on top."""
        self.is_chosen = np.isin(np.arange(len(points)), outcome.selection)
        self.is_lit = self.is_chosen.copy() if len(outcome.selection) else np.ones(len(points), bool)
        if outcome.data.level == "node":
            self.is_lit[outcome.data.graph.simple[outcome.selection].indices] = True
        lit = self.rows[self.is_lit[self.rows]]
        self.lettering = Lettering(axes, self.size, self.spots, self.radii, lit[-CROWD:])
        axes.set(xlim=(0, SIDE), ylim=(0, height), xticks=[], yticks=[], facecolor="white")
        axes.spines[:].set(color=BORDER, linewidth=0.8)

    def _radii(self) -> tuple[float, np.ndarray]:
        """That of a middling node, and each node's."""
        side, placed = self.size.min() / PIXEL, int(np.isfinite(self.spots[:, 0]).sum())
        room = max(side / np.sqrt(18 * placed), 0.6) * self.zoom**0.59
        if placed > CROWD:
            room = min(room, side / np.sqrt(18 * max(self.is_visible.sum(), 1)))
        radius = min(1.42 * room**0.66, 8)
        factors = (self.outcome.look.sizing or by_degree(self.outcome.data)).factors
        if factors is None:
            return PIXEL * radius, np.full(len(self.spots), PIXEL * radius)
        power = min(np.log(min(15, 4 + 2 * radius) / radius) / np.log(max(factors.max(), 1.01)), 1)
        return PIXEL * radius, PIXEL * radius * np.where(factors > 1, factors**power, factors)

    def graph(self) -> str:
        """Draw, and return the caption."""
        graph, placing = self.outcome.data.graph, self.outcome.look.placing
        edges = self._in_view(np.random.default_rng(0).permutation(graph.pairs))
        faintness = min(3.4 / max(min(len(edges), MOST_EDGES), 1) ** 0.33 * self.zoom**0.25, 0.55)
        if len(edges) > CROWD:
            lengths = np.linalg.norm(np.diff(self.spots[edges[:MOST_EDGES]], axis=1), axis=2).clip(max=SIDE)
            faintness = float(np.clip(MEAN_INK * self.size.prod() / (0.45 * lengths.sum()), 0.01, faintness))
        faintness *= DIMMED if len(self.outcome.selection) else 1
        self._lines(edges[:MOST_EDGES], GREY, faintness)
        if graph.directed and len(edges) <= MOST_ARROWS:
            self._arrowheads(self._in_view(np.column_stack(graph.adjacency.nonzero())))
        self._nodes()
        ends = [row for links in self.outcome.link_sets for row in self._links(links)]
        self._names(ends)
        drawn = f", {MOST_EDGES:,} drawn" if len(edges) > MOST_EDGES else ""
        return placing.caption if placing else f"{graph.nodes:,} nodes, {graph.edges:,} edges{drawn}"

    def embedding(self) -> str:
        self._nodes()
        if not len(self.outcome.selection):
            self._regions()
        self._names([])
        return self.outcome.projection + (", in three dimensions" if self.outcome.dimensions == 3 else "")

    def _in_view(self, pairs: np.ndarray) -> np.ndarray:
        return pairs[self.is_visible[pairs].any(axis=1) & np.isfinite(self.spots[pairs, 0]).all(axis=1)]

    def _lines(self, pairs: np.ndarray, colour: str, alpha: float, **style: Any) -> None:
        style = {"linewidth": 0.7 if self.radius >= ROOMY_RADIUS else 0.45, "zorder": 1, **style}
        style["rasterized"] = len(pairs) > MOST_SHAPES
        self.axes.add_collection(LineCollection(list(self.spots[pairs]), color=colour, alpha=alpha, **style))

    def _arrowheads(self, edges: np.ndarray) -> None:
        edges = edges[edges[:, 0] != edges[:, 1]]
        starts, ends = (self.spots[edges] @ np.array([1, 1j])).T
        shapes = self.radii[edges[:, 1], None] + np.array([0.8, 6 + 2j, 6 - 2j])
        corners = ends[:, None] + np.exp(1j * np.angle(starts - ends))[:, None] * shapes
        heads = list(np.stack([corners.real, corners.imag], axis=2))
        self.axes.add_collection(PolyCollection(heads, facecolor=INK, alpha=0.5, linewidth=0, zorder=1))

    def _marks(
        self, rows: np.ndarray, radii: np.ndarray, zorder: float, alpha: float = 1, ring: str = "", width: float = 1.2
    ) -> None:
        """With `ring`, only an outline in that colour."""
        colouring, sides = self.outcome.colourings[0], self.outcome.data.graph.sides
        marking = needed_marking(colouring, self.outcome.marking)
        colours = colouring.rgb[colouring.codes[rows]]
        is_hollow = np.zeros(len(rows), bool) if marking is None else marking.hollow[rows].astype(bool)
        shapes = np.array([mark.diamond for mark in colouring.marks], int)[colouring.codes[rows]]
        shapes += 0 if sides is None else 2 * sides[rows]
        for shape in np.unique(shapes):
            (marker, area), own = MARKERS[shape], shapes == shape
            style: dict[str, Any] = {"facecolors": [to_rgba("none")], "edgecolors": ring, "linewidths": width}
            if not ring:
                rims = np.where(radii[own] > 1.3, np.minimum(0.2 * radii[own], 0.7), 0)
                style["facecolors"] = np.where(is_hollow[own, None], 1, colours[own])
                style["edgecolors"] = np.where(is_hollow[own, None], colours[own], 1)
                style |= {"linewidths": np.where(is_hollow[own], np.minimum(1.3, radii[own] / 2), rims), "alpha": alpha}
            style |= {"marker": marker, "rasterized": len(rows) > MOST_SHAPES, "zorder": zorder}
            self.axes.scatter(self.spots[rows[own], 0], self.spots[rows[own], 1], s=area * radii[own] ** 2, **style)

    def _nodes(self) -> None:
        data, selection, rows = self.outcome.data, self.outcome.selection, self.rows
        colouring = self.outcome.colourings[0]
        is_faint = np.array([mark.faint for mark in colouring.marks])[colouring.codes[rows]]
        rows, is_few = rows[np.argsort(~is_faint, kind="stable")], len(selection) <= FEW_ROWS
        if len(rows) > CROWD:
            self._contours()
        if not len(selection):
            return self._marks(rows, self.radii[rows], 3, 0.7 if len(rows) > CROWD else 1)
        if data.level == "node":
            edges = self._in_view(data.graph.pairs[self.is_chosen[data.graph.pairs].any(axis=1)])[:MOST_EDGES]
            alpha = min(0.5, (1.7 if is_few else 2.6) / max(len(edges), 1) ** 0.33)
            self._lines(edges, INK if is_few else GREY, alpha, zorder=1.8)
        dim, near = rows[~self.is_lit[rows]], rows[self.is_lit[rows] & ~self.is_chosen[rows]]
        chosen = rows[self.is_chosen[rows]]
        if is_few:
            self.radii[near], self.radii[chosen] = self.radii[near].clip(2.2), (self.radii[chosen] + PIXEL).clip(3.5)
        self._marks(dim, self.radii[dim], 1.5, DIMMED)
        self._marks(near, self.radii[near], 3, 1 if is_few else 0.5)
        self._marks(chosen, self.radii[chosen], 5.5)
        if len(selection) <= MOST_RINGED:
            self._marks(chosen, self.radii[chosen] + 1.2, 5.5, ring=INK)

    def _density(self, rows: np.ndarray, blur: float) -> tuple[np.ndarray, list[np.ndarray]]:
        """Smoothed counts on a grid of 4-point cells, and the cells' middles along each axis."""
        edges = [np.arange(0, side + 4, 4) for side in self.size]
        counts = np.histogram2d(self.spots[rows, 0], self.spots[rows, 1], edges)[0]
        return gaussian_filter(counts, blur / 4), [each[:-1] + 2 for each in edges]

    def _contours(self) -> None:
        density, middles = self._density(self.rows, 8.3)
        falling = np.sort(density, axis=None)[::-1]
        levels = falling[np.searchsorted(falling.cumsum(), falling.sum() * np.array([0.8, 0.55, 0.3, 0.12]))]
        alpha = 0.6 * (DIMMED if len(self.outcome.selection) else 1)
        lines = self.axes.contour(*middles, density.T, np.unique(levels), colors=INK, linewidths=0.7, zorder=3.5)
        lines.set(alpha=alpha, path_effects=[patheffects.withStroke(linewidth=2, foreground="white")])

    def _links(self, links: LinkSet) -> list[int]:
        """Returns the ends that still need names. Beside a selection, only its own links are drawn."""
        colour, names, unnamed = links.colour or LINK, self.outcome.data.display_names, []
        is_shown = self.is_visible[links.pairs].any(axis=1) & np.isfinite(self.spots[links.pairs, 0]).all(axis=1)
        if len(self.outcome.selection):
            is_shown &= self.is_chosen[links.pairs].any(axis=1)
        if links.numbers is None:
            self._lines(
                links.pairs[is_shown], colour, 1, linewidth=0.9, linestyle="--" if links.dashed else "-", zorder=2.5
            )
            return []
        ends = np.unique(links.pairs[is_shown])
        self.radii[ends] = self.radii[ends].clip(2.5)
        self._marks(ends, self.radii[ends], 5)
        self._marks(ends, self.radii[ends] + 1.2, 5, ring=colour)
        self.lettering.take(boxes_around(self.spots[ends], 2 * self.radii[ends, None]))
        for pair, number in zip(links.pairs[is_shown], np.array(links.numbers)[is_shown], strict=True):
            if not draw_link(
                self.lettering, pair, number, list(names[pair]), colour, roomy=len(self.rows) <= MOST_NAMES
            ):
                unnamed += pair.tolist()
        self.lettering.named |= {*ends.tolist()} - {*unnamed}
        return unnamed

    def _regions(self) -> None:
        """Each name where its cluster is thickest, unless it is scattered, or mixed with others there."""
        names, classes = self.outcome.colourings[0].regions, self.outcome.colourings[0].classes
        if not names or classes is None:
            return
        everyone, middles = self._density(self.rows, 18)
        codes = classes[self.rows]
        counts = np.bincount(codes[codes < len(names)])
        for code in np.argsort(-counts, kind="stable")[: min(MOST_REGIONS, np.count_nonzero(counts >= LEAST_MEMBERS))]:
            own = self._density(self.rows[codes == code], 18)[0]
            cell = np.unravel_index(own.argmax(), own.shape)
            members, overall = self.rows[codes == code], counts[code] / len(codes)
            point = np.array([middles[0][cell[0]], middles[1][cell[1]]])
            is_pure = own[cell] / everyone[cell] >= overall + LEAST_PURITY * (1 - overall)
            near = np.mean(np.linalg.norm(self.spots[members] - point, axis=1) < self.size[1] / 4)
            if names[code] and is_pure and near >= LEAST_NEAR:
                colour = self.outcome.colourings[0].colour(members[0])
                self.lettering.region(point, names[code], colour, 1 if len(self.rows) > MOST_NAMES else 0.04)

    def _names(self, ends: list[int]) -> None:
        data, lettering, selection = self.outcome.data, self.lettering, self.outcome.selection
        names, falling = data.display_names, self.rows[::-1]
        chosen = falling[self.is_chosen[falling]]
        if data.level == "node" and len(selection) <= FEW_ROWS:
            for row in chosen.tolist():
                if len(selection) <= MOST_TAGGED:
                    lettering.tag(row, names[row])
                lettering.name(row, names[row], "bold", needed=True, led=True)
                lettering.take(boxes_around(self.spots[row], 2 * self.radii[row] + 4))
        for row in ends:
            lettering.name(row, names[row], "bold", needed=True, led=True)
        if data.level == "graph":
            return
        rows = chosen if len(selection) > FEW_ROWS else falling[self.is_lit[falling]]
        is_many, written = len(rows) > MOST_NAMES, 0
        if is_many and self.zoom < 2 and not np.ptp(data.graph.degrees) and not np.ptp(self.radii):
            return
        hubs = round(
            self.size.prod() * min(max(self.zoom, 1) ** 0.8, 4) / AREA_PER_HUB / (2 if len(lettering.taken) else 1)
        )
        for rank, row in enumerate(rows[:MOST_NAMES].tolist()):
            is_hub = written < hubs and rank < (6 if is_many else 3) * hubs
            if is_many and not is_hub and (self.zoom < 2 or written >= 2 * hubs):
                break
            if is_many and lettering.meets(boxes_around(self.spots[row], 2 * self.radii[row] + 8)):
                continue
            needed, weight = is_hub and (is_many or rank < hubs / 2), "bold" if is_hub else "normal"
            if lettering.name(row, names[row], weight, needed=needed, led=needed and not is_many):
                written += 1
                if is_many:
                    # Among many nodes, a rim says which of them the name belongs to.
                    self._marks(np.array([row]), self.radii[[row]], 5, ring=INK, width=0.6)
                    lettering.take(boxes_around(self.spots[row], 2 * self.radii[row]))

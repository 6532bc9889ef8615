"""The pictures as a PNG or SVG figure, on white, in the page's colours."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from nrl_core.export.lettering import INK, font_families, printable
from nrl_core.export.outcome import Outcome
from nrl_core.export.pane import MUTED, SIDE, Pane, pane_height
from nrl_core.view.colouring import GREY, LINK
from nrl_core.view.look import Viewpoint
from nrl_core.view.messages import needed_marking, side_names
from nrl_core.view.sizing import by_degree

MARGIN, HEAD, KEY_LINE = 18, 72, 16
"""In points, as is every length here."""
DOTS_PER_INCH = 200
STYLE: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "nrl", "text.parse_math": False, "text.usetex": False}
STYLE |= {"text.color": INK, "font.size": 9, "savefig.bbox": "standard"}

# Matplotlib's settings are global, and pages make their files on several threads.
_lock = threading.Lock()


def _key(outcome: Outcome, has_graph: bool) -> list[Line2D]:
    colouring, data = outcome.colourings[0], outcome.data
    marking, sizing = needed_marking(colouring, outcome.marking), outcome.look.sizing or by_degree(data)
    used = [] if colouring.ramp else [colouring.marks[code] for code in np.unique(colouring.codes)]
    dot: dict[str, Any] = {"linestyle": "", "markersize": 6.5}
    entries = [
        Line2D([], [], color=mark.colour, marker="D" if mark.diamond else "o", label=printable(mark.label, 28), **dot)
        for mark in used
        if mark.label
    ]
    if marking:
        entries.append(Line2D([], [], color=INK, marker="o", fillstyle="none", label=marking.hollow_label, **dot))
    if data.graph.sides is not None:
        sides = zip("os", side_names(data), strict=True)
        entries += [
            Line2D([], [], color=GREY, marker=marker, label=printable(name, 28), **dot) for marker, name in sides
        ]
    if sizing.factors is not None:
        entries.append(Line2D([], [], color=GREY, marker="o", label=printable(f"Size: {sizing.title}", 28), **dot))
    if has_graph:
        entries += [
            Line2D([], [], color=each.colour or LINK, label=each.label) for each in outcome.link_sets if each.label
        ]
    return entries


def _ramp(figure: Figure, outcome: Outcome, size: np.ndarray) -> None:
    colouring = outcome.colourings[0]
    assert colouring.ramp
    axes = figure.add_axes(tuple(np.array([size[0] / 2 - 70, 10, 140, 7]) / np.tile(size, 2)))
    colours = ScalarMappable(cmap=ListedColormap(colouring.rgb[:-1]))
    figure.colorbar(colours, axes, orientation="horizontal", ticks=[]).outline.set_visible(False)
    for text, place, side in zip(colouring.ramp, (-0.04, 1.04), ("right", "left"), strict=True):
        axes.text(place, 0.4, printable(text, 40), ha=side, va="center", transform=axes.transAxes)


def _figure(outcome: Outcome, has_graph: bool) -> Figure:
    entries, is_ramp = _key(outcome, has_graph), bool(outcome.colourings[0].ramp)
    width = (SIDE + MARGIN) * (1 + has_graph) + MARGIN
    entry_width = 34 + 5.6 * max((len(str(each.get_label())) for each in entries), default=0)
    columns = max(int((width - MARGIN) // entry_width), 1)
    foot = MARGIN + KEY_LINE * (-(-len(entries) // columns) + is_ramp)
    look = outcome.look
    pictures = {"embedding": outcome.points if look.points is None else look.points}
    if has_graph and (drawing := look.placing.points if look.placing else outcome.drawing) is not None:
        pictures = {"graph": drawing} | pictures
    height = pane_height(list(pictures.values()))
    size = np.array([width, HEAD + height + foot])
    figure = Figure(figsize=tuple(size / 72), facecolor="white")

    def write(x: float, below_top: float, text: str, **style: Any) -> None:
        figure.text(x / size[0], 1 - below_top / size[1], text, **style)

    write(MARGIN, 26, printable(outcome.title, int(width / 9)), size=14, weight="bold")
    write(MARGIN, 42, "     ".join(f"{name} {value:.2f}" for name, value in outcome.headline.items()), color=MUTED)
    for place, (name, points) in enumerate(pictures.items()):
        left = MARGIN + place * (SIDE + MARGIN)
        axes = figure.add_axes(tuple(np.array([left, foot, SIDE, height]) / np.tile(size, 2)))
        pane = Pane(axes, outcome, height, points, look.viewpoints.get(name, Viewpoint()))
        caption = pane.graph() if name == "graph" else pane.embedding()
        write(left, HEAD - 6, name.capitalize(), size=10, weight="bold")
        write(left + SIDE, HEAD - 6, printable(caption, 60), color=MUTED, ha="right")
    if entries:
        spot = (0.5, (foot - 2) / size[1])
        figure.legend(
            handles=entries, loc="upper center", bbox_to_anchor=spot, ncols=columns, frameon=False, handletextpad=0.3
        )
    if is_ramp:
        _ramp(figure, outcome, size)
    return figure


def _texts(outcome: Outcome) -> list[str]:
    """All of the user's own words that a figure may show."""
    data, colouring = outcome.data, outcome.colourings[0]
    return [outcome.title, colouring.title, *colouring.labels, *data.display_names, *data.side_names, *data.columns]


def _is_news(record: logging.LogRecord) -> bool:
    """A font for Chinese often has no bold, and its plain weight will do."""
    return "font weight" not in record.getMessage()


@contextmanager
def _quiet_fonts() -> Iterator[None]:
    logger = logging.getLogger("matplotlib.font_manager")
    logger.addFilter(_is_news)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            yield
    finally:
        logger.removeFilter(_is_news)


def as_figure(outcome: Outcome, kind: str, with_graph: bool) -> bytes:
    buffer = io.BytesIO()
    with _lock, rc_context(STYLE | {"font.family": font_families(_texts(outcome))}), _quiet_fonts():
        undated = {"Date": None} if kind == "svg" else {}
        _figure(outcome, with_graph).savefig(buffer, format=kind, dpi=DOTS_PER_INCH, metadata=undated)
    return buffer.getvalue()

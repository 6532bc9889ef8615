"""A small graph as SVG, in the colour of the surrounding text, so that it suits either theme."""

from collections.abc import Sequence
from html import escape

import numpy as np

from nrl_core.inside.inspection import Drawing

Size = tuple[float, float]
CARD, MOST_CARD_SCALE = (250, 175), 60.0


def svg(size: Size, *parts: str) -> str:
    return f'<svg viewBox="0 0 {size[0]} {size[1]}">{"".join(parts)}</svg>'


def fitted(frame: np.ndarray, size: Size, margin: float, most_scale: float = np.inf) -> tuple[np.ndarray, np.ndarray]:
    """The origin and the scale that centre these points in a picture, with y upwards: spot = origin + point * scale."""
    low, high = frame.min(axis=0), frame.max(axis=0)
    scale = min(((np.array(size) - 2 * margin) / np.maximum(high - low, 1e-6)).min(), most_scale) * np.array([1, -1])
    return np.array(size) / 2 - (low + high) / 2 * scale, scale


def edge_paths(spots: np.ndarray, pairs: np.ndarray, widths: np.ndarray | float, digits: int = 1) -> list[str]:
    ends = zip(spots[pairs].round(digits), np.broadcast_to(widths, len(pairs)), strict=True)
    return ['<path d="M{:g} {:g}L{:g} {:g}" stroke-width="{:.1f}"/>'.format(*a, *b, width) for (a, b), width in ends]


def graph_svg(
    drawing: Drawing,
    colours: Sequence[str],
    texts: Sequence[str] = (),
    opacities: np.ndarray | None = None,
    frame: np.ndarray | None = None,
) -> str:
    """`frame` holds the points that set the scale, so that the levels of one graph line up."""
    frame = drawing.points if frame is None else frame
    origin, scale = fitted(frame, CARD, 14 if drawing.sizes is None else 22, MOST_CARD_SCALE)
    spots, radius = origin + drawing.points * scale, float(np.clip(0.36 * scale[0], 2.2, 11))
    radii = np.full(len(spots), radius) if drawing.sizes is None else np.clip(radius * drawing.sizes**0.35, 6, 20)
    widths = 1.5 if drawing.weights is None else np.clip(1.8 * drawing.weights**0.7, 0.6, 6)
    faintness = min(0.55, 4.5 / max(len(drawing.pairs), 1) ** 0.5)
    parts = [f'<g stroke="currentColor" opacity="{faintness:.2f}">', *edge_paths(spots, drawing.pairs, widths, 0)]
    parts.append('</g><g aria-hidden="true" text-anchor="middle" font-weight="600">')
    for node, ((x, y), size) in enumerate(zip(spots, radii, strict=True)):
        opacity = 1.0 if opacities is None else float(opacities[node])
        circle = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{size:.1f}"'
        if opacity < 1:
            parts.append(f'{circle} fill="var(--lv-background)"/>')
        parts.append(f'{circle} fill="{colours[node]}" opacity="{opacity:.2f}"/>')
        if texts and size >= 5:
            height, ink = size * min(1.3, 2.9 / max(len(texts[node]), 1)), "#fff" if opacity > 0.6 else "currentColor"
            place = f'x="{x:.0f}" y="{y + 0.35 * height:.1f}" font-size="{height:.1f}" fill="{ink}"'
            parts.append(f"<text {place}>{escape(texts[node])}</text>")
    return svg(CARD, *parts, "</g>")

"""A small graph as SVG, in the colour of the surrounding text, so that it suits either theme."""

from collections.abc import Sequence
from html import escape

import numpy as np

from nrl_core.inside.inspection import Drawing

Size = tuple[float, float]
CARD, MOST_CARD_SCALE = (250, 175), 60.0
MOST_RADIUS = 21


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


def soft_edges(spots: np.ndarray, pairs: np.ndarray) -> str:
    """Dashed and bowed inwards, so that they are neither taken for edges nor hidden behind them."""
    starts, ends = spots[pairs[:, 0]], spots[pairs[:, 1]]
    middles, across = (starts + ends) / 2, (ends - starts)[:, ::-1] * [1, -1]
    is_outward = ((middles - spots.mean(axis=0)) * across).sum(axis=1, keepdims=True) > 0
    bends = middles + 0.5 * np.where(is_outward, -across, across)
    arcs = ("M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*arc) for arc in np.hstack([starts, bends, ends]))
    look = 'fill="none" stroke="currentColor" stroke-width="1.4" stroke-dasharray="4 4" opacity="0.6"'
    return f'<path d="{"".join(arcs)}" {look}/>'


def cluster_radii(spots: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Larger for more members, and all shrunk alike until no two clusters touch."""
    radii = np.minimum(11 * sizes**0.35, MOST_RADIUS)
    first, second = np.triu_indices(len(spots), k=1)
    room = np.linalg.norm(spots[first] - spots[second], axis=1) / (radii[first] + radii[second])
    return radii * np.min(0.9 * room, initial=1)


def graph_svg(
    drawing: Drawing,
    colours: Sequence[str],
    texts: Sequence[str] = (),
    opacities: np.ndarray | None = None,
    frame: np.ndarray | None = None,
) -> str:
    """`frame` holds the points that set the scale, so that the levels of one graph line up."""
    frame = drawing.points if frame is None else frame
    origin, scale = fitted(frame, CARD, 14 if drawing.sizes is None else MOST_RADIUS, MOST_CARD_SCALE)
    spots, radius = origin + drawing.points * scale, float(np.clip(0.36 * scale[0], 2.2, 11))
    radii = np.full(len(spots), radius) if drawing.sizes is None else cluster_radii(spots, drawing.sizes)
    widths = 1.5 if drawing.weights is None else np.clip(1.8 * drawing.weights**0.7, 1.5, 6)
    faintness = min(0.55, 4.5 / max(len(drawing.pairs), 1) ** 0.5)
    parts = [f'<g stroke="currentColor" opacity="{faintness:.2f}">', *edge_paths(spots, drawing.pairs, widths, 0)]
    parts += ["</g>", soft_edges(spots, drawing.soft_pairs) if len(drawing.soft_pairs) else ""]
    parts.append('<g aria-hidden="true" text-anchor="middle" font-weight="600">')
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

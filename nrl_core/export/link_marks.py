"""Numbered links on a figure, as links.js draws them on the page: curves round other nodes, or plates with names."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib import patheffects

from nrl_core.export.lettering import LINE, Lettering, boxes_around, printable, width_of

BENDS = [sign * bend for bend in (0.12, 0.2, 0.06, 0.3, 0.42, 0.56, 0.75, 1, 1.4) for sign in (1, -1)]
LEANS = (0.5, 0.25, 0.75)
SAMPLES = np.linspace(0, 1, 101)[:, None]
BADGE_SAMPLES = [50, 42, 58, 34, 66, 26, 74]
PIN_REACHES = np.array([16, 26, 38, 56, 80])
SHORTEST_AMONG_MANY, WIDEST_DETOUR = 52, 31
HEIGHT = LINE + 1


def _stroke(lettering: Lettering, line: np.ndarray, colour: str, width: float, zorder: float) -> None:
    halo = [patheffects.withStroke(linewidth=width + 2, foreground="white")]
    lettering.axes.plot(*line.T, color=colour, linewidth=width, path_effects=halo, zorder=zorder)


def _curve(lettering: Lettering, pair: np.ndarray, badge: float, widest: float) -> tuple[np.ndarray, np.ndarray]:
    """The quadratic curve that touches least, and the box of its number."""
    a, b = lettering.spots[pair]
    way, (leans, bends) = b - a, np.array(list(product(LEANS, BENDS))).T
    controls = a + np.outer(leans, way) + np.outer(2 * bends, [-way[1], way[0]])
    curves = (1 - SAMPLES) ** 2 * a + 2 * SAMPLES * (1 - SAMPLES) * controls[:, None] + SAMPLES**2 * b
    is_between = (np.linalg.norm(curves[:, :, None] - [a, b], axis=-1) > lettering.radii[pair] + 3).all(axis=-1)
    touched = sum(
        lettering.ink_at(curves + shift).astype(int) for shift in 1.2 * np.array([(0, 0), *np.eye(2), *-np.eye(2)])
    )
    touched += lettering.meets(boxes_around(curves, 0))
    boxes = boxes_around(curves[:, BADGE_SAMPLES], (badge, HEIGHT))
    badges = np.minimum(lettering.costs(boxes), 2) + np.arange(len(BADGE_SAMPLES)) / 100
    costs = (touched * is_between).mean(axis=1) * np.hypot(*way) / 2.4 + 30 * badges.min(axis=1)
    # A short link must bend far enough for its number to leave some of it showing.
    costs += (2.2 * badge + lettering.radii[pair].sum() - np.hypot(*way) * np.hypot(1, 2.2 * bends)).clip(0) / 1.6
    costs[(np.abs(bends) > BENDS[0]) & (np.abs(bends) * np.hypot(*way) > widest)] = np.inf
    best = (costs + 10 * np.abs(np.abs(bends) - BENDS[0]) + 3 * np.abs(leans - 0.5)).argmin()
    return curves[best], boxes[best, badges[best].argmin()]


def _pin(lettering: Lettering, pair: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray] | None:
    """Where the number stands, and the box of the whole plate; None if there is no room."""
    middle = lettering.spots[pair].mean(axis=0)
    reaches, turns = np.array(list(product(PIN_REACHES, np.arange(16) * np.pi / 8))).T
    heads = middle + (reaches + lettering.radii[pair].max())[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    outward = np.where(np.cos(turns) < -0.01, -1, 1)
    boxes = boxes_around(heads + np.outer(outward, [(width - HEIGHT) / 2, 0]), (width, HEIGHT + 1))
    costs = 60 * lettering.costs(boxes) + reaches / 3
    return (heads[costs.argmin()], boxes[costs.argmin()]) if np.isfinite(costs.min()) else None


def draw_link(
    lettering: Lettering, pair: np.ndarray, number: int, names: Sequence[str], colour: str, *, roomy: bool
) -> bool:
    """Returns whether a plate names the two ends. `roomy` says that nodes are large enough for names of their own."""
    ends, badge = lettering.spots[pair], max(width_of(str(number), "bold") + 3, HEIGHT)
    shortest = lettering.radii[pair].sum() + 8 if roomy else SHORTEST_AMONG_MANY
    text = " – ".join(printable(name, 14) for name in names)
    pin = _pin(lettering, pair, badge + width_of(text) + 7) if np.linalg.norm(ends[0] - ends[1]) < shortest else None
    if pin:
        head, plate = pin
        _stroke(lettering, np.array([ends[0], head, ends[1]]), colour, 1.1, 2 if roomy else 4)
        lettering.plate(plate, "white", colour)
        is_flipped = head[0] > (plate[0] + plate[2]) / 2
        box, rest = plate.copy(), plate.copy()
        box[0 if is_flipped else 2] = rest[2 if is_flipped else 0] = (
            plate[2] - badge if is_flipped else plate[0] + badge
        )
        lettering.write(text, rest)
    else:
        curve, box = _curve(lettering, pair, badge, WIDEST_DETOUR * (2 if roomy else 1))
        _stroke(lettering, curve, colour, 1.5, 2 if roomy else 4)
        lettering.add_ink(curve)
    lettering.plate(box, colour)
    lettering.write(str(number), box, "white", "bold")
    return pin is not None

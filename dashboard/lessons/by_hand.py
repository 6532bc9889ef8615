"""A GCN by hand on the ten friends."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from scipy.spatial.distance import pdist, squareform

from dashboard.lessons.frame.context import LessonContext, LessonPanel, swatch
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import Grid, Sketch, numeral, text
from nrl_core.base.record import Record
from nrl_core.lessons.by_hand import CONVOLVE, LABELLED, PROPAGATE, RECIPE
from nrl_core.lessons.study import drawing
from nrl_core.view.colouring import BLUE, GREEN, GREY, ORANGE, PALETTE
from nrl_core.view.drawing import svg

WIDTHS = (3, 13, 5)
GRAPH, TABLES, PLANE = (170, 410), (664, 410), (270, 410)
CELL, TOP = 30, 85
WORKED = "Jim"
MARKS, PURPLE = (BLUE, ORANGE), PALETTE[7]
COLOURS = {(0, 0): GREY, (1, 0): BLUE, (0, 1): ORANGE, (1, 1): GREEN}
KEY = swatch(BLUE, "First feature") + swatch(ORANGE, "Second feature") + swatch(GREEN, "Both") + swatch(GREY, "Neither")
Table = tuple[str, str, Grid]
"""The sign before it, its name, and its cells."""


def _addressed_edits() -> dict[str, set[tuple[int, int]]]:
    """The cells named in the address, each as two digits. Anything else there is left out."""
    edges, marks = (
        {(int(row), int(column)) for row, column in re.findall(pattern, st.query_params.get(kind, ""))}
        for kind, pattern in (("edges", r"\b([0-9])([0-9])\b"), ("marks", r"\b([0-9])([01])\b"))
    )
    return {"edges": {(row, column) for row, column in edges if row < column}, "marks": marks}


def _edits(context: LessonContext) -> dict[str, Any]:
    """The address holds a copy, so that a reload keeps them."""
    edits = context.memory.setdefault("edits", _addressed_edits())
    for kind, cells in edits.items():
        if not cells:
            st.query_params.pop(kind, None)
        elif cells != _addressed_edits()[kind]:
            st.query_params[kind] = "-".join(f"{row}{column}" for row, column in sorted(cells))

    def undo() -> None:
        context.memory["edits"] = {kind: set() for kind in edits}

    context.controls.button("Undo my edits", on_click=undo, disabled=not any(edits.values()))
    return {kind: sorted(cells) for kind, cells in edits.items()}


def _toggle(context: LessonContext, cell: str) -> None:
    kind, *place = cell.split()
    row, column = map(int, place)
    if kind == "marks":
        context.memory["edits"][kind] ^= {(row, column)}
    elif row != column:
        context.memory["edits"][kind] ^= {(min(row, column), max(row, column))}


def _tables(*tables: Table, weights: Sequence[np.ndarray] = ()) -> str:
    """Each of the last tables gets its weights above it."""
    names, gap = RECIPE.dataset.display_names, 16 if len(tables) > 3 else 40
    left = (TABLES[0] + 40 + gap - sum(grid.values.shape[1] * CELL + gap for _, _, grid in tables)) / 2
    parts = [text(left - 7, TOP + (row + 0.5) * CELL, name, "end") for row, name in enumerate(names)]
    upright = (text(6, (column + 0.5) * CELL, name, "start") for column, name in enumerate(names))
    parts.append(f'<g transform="translate({left} {TOP}) rotate(-90)">{"".join(upright)}</g>')
    for place, (sign, name, grid) in enumerate(tables, start=len(weights) - len(tables)):
        width = grid.values.shape[1] * CELL
        parts += [
            text(left - gap / 2, TOP + 5 * CELL, sign, "large"),
            text(left + width / 2, TOP + 10.4 * CELL, name, "large"),
        ]
        parts.append(grid.at(left, TOP))
        if place >= 0:
            parts += [
                text(left + CELL, 9, f"W{'₁₂₃'[place]}"),
                Grid(weights[place], CELL, 99, numbered=True, stretch=1.2).at(left - 0.2 * CELL, 20),
            ]
        left += width + gap
    return svg(TABLES, *parts)


def _inputs(record: Record, operator: str, name: str) -> tuple[Table, Table]:
    return (
        ("", name, Grid(record.arrays[operator], CELL, colours=[GREY], numbered=True, pick="edges")),
        ("·", "X", Grid(record.arrays["features"], CELL, colours=MARKS, numbered=True, pick="marks")),
    )


def _panels(
    context: LessonContext, record: Record, tables: str, result: LessonPanel, colours: list[str], key: str
) -> None:
    data = RECIPE.dataset
    upright = drawing(data)[:, ::-1] * [1, -1]
    graph = Sketch(upright / np.ptp(upright, axis=0) * [1, 3.4], GRAPH, margin=34)
    graph.edges_around(np.argwhere(np.triu(record.arrays["plain"])), clearance=14).nodes(colours, 8)
    graph.names(data.display_names.tolist(), range(len(colours)), gap=11)
    context.panels(
        LessonPanel("The friends", "", graph.markup, WIDTHS[0]),
        LessonPanel(
            "The arithmetic", "click in the first two tables to switch an edge or a feature", tables, WIDTHS[1]
        ),
        result,
        key=f"{key}<span>Equal points are drawn side by side</span>",
        on_pick=partial(_toggle, context),
    )


def _plane(caption: str, points: np.ndarray, colours: list[str], frame: np.ndarray) -> LessonPanel:
    plane = Sketch(points, PLANE, np.vstack([points, frame]), margin=40).fanned().axes().nodes(colours, 7)
    plane.names(RECIPE.dataset.display_names.tolist(), range(len(points)), gap=12)
    return LessonPanel("The result", caption, plane.markup, WIDTHS[2])


def _by_features(record: Record) -> list[str]:
    return [COLOURS[tuple(row)] for row in record.arrays["features"].astype(int).tolist()]


def _worked_row(record: Record, operator: str) -> tuple[str, str, str]:
    """One person's row of the product, from the tables on show."""
    names = RECIPE.dataset.display_names
    row, product = names.tolist().index(WORKED), record.arrays[f"{operator}_product"]
    heard = ", ".join(names[record.arrays[operator][row] > 0]) or "nobody"
    return f"{WORKED} hears from {heard}", f"({', '.join(map(numeral, product[row]))})", ""


def _distances(record: Record) -> list[tuple[str, str, str]]:
    distances, are_friends = pdist(record.arrays["states"][-1]), squareform(record.arrays["plain"]) > 0
    groups = {"friends": distances[are_friends], "strangers": distances[~are_friends]}
    return [(f"Mean distance of {name}", f"{each.mean():.2g}", "") for name, each in groups.items() if len(each)]


def show_product(operator: str, name: str, context: LessonContext) -> None:
    (record,) = context.ask(PROPAGATE.question(**_edits(context)))
    product, colours = record.arrays[f"{operator}_product"], _by_features(record)
    context.figures(_worked_row(record, operator))
    result = Grid(product, CELL, max(product.max(), 1), MARKS, numbered=True)
    tables = _tables(*_inputs(record, operator, name), ("=", "H", result))
    _panels(context, record, tables, _plane("H's rows", product, colours, np.eye(2)), colours, KEY)


def show_layers(is_trained: bool, context: LessonContext) -> None:
    epochs = context.choose("Epochs", CONVOLVE.stops["epochs"], CONVOLVE.stops["epochs"][0]) if is_trained else 0
    seeds = CONVOLVE.stops["seed"]
    seed = seeds[context.another("Other weights", len(seeds))]
    (record,) = context.ask(CONVOLVE.question(**_edits(context), epochs=epochs, seed=seed))
    states, colours, key = record.arrays["states"], _by_features(record), KEY
    # Blue and orange already stand for the two features and the two classes.
    grids = [Grid(state, CELL, colours=[GREEN], numbered=True, negative=PURPLE) for state in states]
    layers = [("›", f"H{'₁₂₃'[i]}", grid) for i, grid in enumerate(grids)]
    if is_trained:
        colours = [MARKS[each] for each in record.arrays["predicted"]]
        key = "".join(
            swatch(colour, f"Predicted to have {name}'s label") for colour, name in zip(MARKS, LABELLED, strict=True)
        )
    else:
        context.figures(*_distances(record))
    result = _plane("H₃'s rows", states[-1], colours, np.array([[-1, -1], [1, 1]]) * is_trained)
    tables = _tables(*_inputs(record, "normalised", "Â"), *layers, weights=list(record.arrays["weights"]))
    _panels(context, record, tables, result, colours, key)


LESSON = Lesson(
    5,
    "GCN by hand",
    "What does a graph convolution actually compute?",
    (
        Part(
            partial(show_product, "plain", "A"),
            "Ten friends have two features each. Multiplying the adjacency matrix by the features gives each person "
            "the sum of their friends' features: follow Jim's row. One thing is lost on the way, namely a person's "
            "own features.",
            r"H = A X \qquad h_v = \sum\nolimits_{u \in N(v)} x_u",
            "Click where Helen's row meets Maya's column, to make them friends.",
            "A·X",
        ),
        Part(
            partial(show_product, "looped", "A + I"),
            "Adding the identity matrix makes everyone their own friend, so their own features count too. Another "
            "flaw remains: these are sums, so whoever has many friends gets large numbers, and they would grow with "
            "every layer.",
            r"H = (A + I) X \qquad h_v = x_v + \sum\nolimits_{u \in N(v)} x_u",
            "Give Mary, Maria and Mike the second feature, and watch Mel run off.",
            "Self-loops",
        ),
        Part(
            partial(show_product, "normalised", "Â"),
            "Divide each entry by the square root of both people's numbers of friends, counting themselves. Sums "
            "become something like averages, and a word from a popular friend counts for less. This matrix is all "
            "that a GCN knows about the graph.",
            r"H = \hat A X \qquad \hat A_{uv} = (A + I)_{uv} \big/ \sqrt{(d_u + 1)(d_v + 1)}",
            "Give Maya more friends, and see her whole row and column shrink.",
            "Normalise",
        ),
        Part(
            partial(show_layers, False),
            "A layer averages with Â, mixes the two columns with a 2 × 2 matrix W, and bends the result. Each layer "
            "reaches one friend further. Averaging pulls friends together whatever the weights. These are random, so "
            "they can squash strangers together too: keeping them apart is what training is for.",
            r"H_{l} = \tanh\big(\hat A\, H_{l-1} W_{l}\big) \qquad H_{0} = X",
            "Draw other weights. Two people whose rows of Â are equal never part.",
            "Three layers",
        ),
        Part(
            partial(show_layers, True),
            "Now tell the network only that John is blue and Maya is orange, and let gradient descent change "
            "the weights until it agrees. The same weights serve everyone, so people tend to follow the labelled "
            "person in whose circle they are. Someone between the circles can go either way.",
            r"\max_W\ P(\text{blue} \mid h_{\text{John}}) \cdot P(\text{orange} \mid h_{\text{Maya}})",
            "Go from 0 epochs to 50. Then cut the edge between Sara and Helen.",
            "Train",
            steps=("Epochs", CONVOLVE.stops["epochs"]),
        ),
    ),
)

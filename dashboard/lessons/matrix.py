"""From an adjacency matrix to vectors."""

import numpy as np

from dashboard.lessons.frame.context import LessonContext, LessonPanel, legend
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import THIRD, Grid, Sketch, colours_of
from nrl_core.lessons.matrix import FACTORISE, RECIPE
from nrl_core.view.colouring import by_labels
from nrl_core.view.drawing import svg

CELL, LEFT, TOP = 11.2, 30, 20


def _matrix(values: np.ndarray, order: np.ndarray, colours: list[str], picked: int) -> str:
    """Sorted by side, with each member's colour along two edges and the picked one's row framed."""
    spots = [(place + 0.5) * CELL for place in range(len(order))]
    dots = [
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colours[node]}"/>'
        for spot, node in zip(spots, order, strict=True)
        for x, y in ((LEFT + spot, TOP - 8), (LEFT - 8, TOP + spot))
    ]
    row = TOP + order.tolist().index(picked) * CELL
    box = f'<rect x="{LEFT - 1}" y="{row - 1:.1f}" width="{CELL * len(order) + 1}" height="{CELL + 1}"/>'
    grid = Grid(values[np.ix_(order, order)], CELL, colours=["currentColor"])
    return svg(THIRD, grid.at(LEFT, TOP), *dots, f'<g class="rings">{box}</g>')


def show(context: LessonContext) -> None:
    data = RECIPE.dataset
    assert data.labels
    dimensions = context.choose("Dimensions", FACTORISE.stops["dimensions"], 2)
    (record,) = context.ask(FACTORISE.question(dimensions=dimensions))
    arrays, sides, picked = record.arrays, by_labels("Side", data.labels), context.picked(0)
    colours, graph = colours_of(sides), data.graph
    context.figures(
        ("Edges among the top dot products", f"{record.scores['edges_found']:.0f}", f"of {graph.edges}"),
        ("Numbers stored", f"{record.scores['numbers']:.0f}", f"for {graph.nodes**2:,} cells"),
    )
    points = arrays["points"]
    vectors = Sketch(points, frame=np.vstack([points, [0, 0]])).axes()
    vectors.edges(graph.pairs[(graph.pairs == picked).any(axis=1)])
    tips = [f"Member {name}: {degree} friends" for name, degree in zip(data.ids, graph.degrees, strict=True)]
    vectors.nodes(colours, tips=tips, pickable=True).rings([picked])
    vectors.names(data.ids.tolist(), dict.fromkeys([picked, *np.argsort(-graph.degrees)[:5]]), gap=13)
    caption = "one per member; click one" if record.facts["dimensions"] == 2 else "their two main directions"
    context.panels(
        LessonPanel(
            "The matrix A", "a filled cell is an edge", _matrix(arrays["adjacency"], arrays["order"], colours, picked)
        ),
        LessonPanel("The vectors", caption, vectors.markup),
        LessonPanel(
            "Their dot products", "red is negative", _matrix(arrays["products"], arrays["order"], colours, picked)
        ),
        key=legend(sides),
    )


LESSON = Lesson(
    1,
    "Matrix",
    "Can two numbers per node stand in for a whole graph?",
    (
        Part(
            show,
            "Give each member of the karate club a vector, and move the vectors until their dot products match the "
            "adjacency matrix. Two dimensions are enough for the big picture: the club's two sides point different "
            "ways, and hubs get long vectors. What they miss is who exactly knows whom.",
            r"z_u \cdot z_v \approx A_{uv} \qquad \min_Z \sum\nolimits_{u, v} \left( z_u \cdot z_v - A_{uv} \right)^2",
            "Raise the dimensions. The blur on the right sharpens, though it never quite becomes the matrix.",
            steps=("Dimensions", FACTORISE.stops["dimensions"]),
        ),
    ),
)

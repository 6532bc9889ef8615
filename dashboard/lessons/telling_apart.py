"""What a GNN cannot tell apart."""

import numpy as np

from dashboard.lessons.frame.context import LessonContext, LessonPanel, swatch
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import HALF, THIRD, Sketch, circle, moved, numeral, spokes, text
from nrl_core.inside.inspection import member_drawing
from nrl_core.lessons.telling_apart import AGGREGATE, BAGS, PAIRS, READOUTS, REFINE, ROUNDS, collection
from nrl_core.view.cards import distinct
from nrl_core.view.colouring import BLUE, GREY, ORANGE
from nrl_core.view.drawing import svg

STAR = (THIRD[0] // 2, 210)


def _coloured(points: np.ndarray, pairs: np.ndarray, colours: np.ndarray, counts: np.ndarray) -> str:
    """The graph, and under it a bar for each colour."""
    graph = Sketch(points, (HALF[0], 280), margin=34).edges(pairs, 3, "strong")
    graph.nodes(distinct(colours), 17).inscribe(str(colour + 1) for colour in colours)
    for code, (count, colour) in enumerate(zip(counts, distinct(np.arange(len(counts))), strict=True)):
        x = HALF[0] / 2 + (code - (len(counts) - 1) / 2) * 42
        height = 70 * count / len(points)
        bar = f'<rect x="{x - 16}" y="{348 - height:.0f}" width="32" height="{height + 2:.0f}" fill="{colour}"/>'
        look = "" if count else "faint"
        graph.parts += [bar, text(x, 334 - height, f"{count:.0f}×", look)]
        graph.parts += Sketch(np.zeros((1, 2)), (2 * x, 2 * 374)).nodes([colour], 15).inscribe([str(code + 1)]).parts
    return svg(HALF, *graph.parts)


def show_test(context: LessonContext) -> None:
    pair, number = context.choose("Graphs", list(PAIRS), "Two trees"), context.choose("Round", range(ROUNDS + 1), 0)
    (record,) = context.ask(REFINE.question(pair=pair))
    graphs, counts = collection(record.facts["pair"]), record.arrays[f"counts_{number}"]
    context.figures(
        ("Colour counts", "Same" if np.array_equal(*counts) else "Different", ""),
        ("Distance in an untrained GIN", f"{record.arrays['gin_gaps'][number]:.2f}", ""),
    )
    drawings, colours = [member_drawing(graphs, index) for index in range(2)], record.arrays["colours"][number]
    context.panels(
        *(
            LessonPanel(
                title, "with its count of each colour", _coloured(each.points, each.pairs, colours[each.nodes], count)
            )
            for title, each, count in zip(("One graph", "A different graph"), drawings, counts, strict=True)
        ),
        key="Two nodes have the same number if their surroundings look the same for that many rounds.",
    )


def _neighbourhood(bag: tuple[int, int], side: int) -> str:
    colours = [BLUE] * bag[0] + [ORANGE] * bag[1]
    points = np.vstack([circle(len(colours), 0.5) * [-1, 1], [0, 0]])
    star = Sketch(points, STAR, np.array([[-1, -1], [1, 1]]), margin=42)
    return moved(side * STAR[0], 0, star.edges(spokes(len(colours)), 3, "strong").nodes([*colours, GREY], 15).parts)


def show_readouts(context: LessonContext) -> None:
    readout = context.choose("Combine the neighbours by", READOUTS, READOUTS[0])
    (record,) = context.ask(AGGREGATE.question())
    panels, told = [], [not np.array_equal(*results) for results in record.arrays[readout]]
    titles = ("Twice as many of each", "Other proportions", "Other colours")
    for title, bags, results, is_told in zip(titles, BAGS, record.arrays[readout], told, strict=True):
        parts = [_neighbourhood(bag, side) for side, bag in enumerate(bags)]
        for side, result in enumerate(results):
            parts.append(text((side + 0.5) * STAR[0], 220, f"↓ {readout}", "muted"))
            parts.append(text((side + 0.5) * STAR[0], 275, f"({', '.join(map(numeral, result))})", "huge"))
        parts.append(text(STAR[0], 275, "≠" if is_told else "=", "huge"))
        parts.append(
            text(STAR[0], 355, "✓ told apart" if is_told else "✗ confused", f"large {'good' if is_told else 'bad'}")
        )
        panels.append(LessonPanel(title, "", svg(THIRD, *parts)))
    context.figures(("Pairs told apart", str(sum(told)), f"of {len(told)}"))
    context.panels(*panels, key=swatch(BLUE, "Sends (1, 0)") + swatch(ORANGE, "Sends (0, 1)") + swatch(GREY, "Listens"))


LESSON = Lesson(
    9,
    "Blind spots",
    "What can a graph network never tell apart?",
    (
        Part(
            show_test,
            "The Weisfeiler–Lehman test starts all nodes alike, and each round recolours a node by the colours around "
            "it. If two graphs' colour counts never differ, no network that only passes messages along edges can "
            "separate them, however it is trained. GIN is built to reach that limit.",
            r"c_{t+1}(v) = \operatorname{hash}\big(c_t(v),\ \{\!\{ c_t(u) : u \in N(v) \}\!\}\big)",
            "The trees part in round 2. Then see whether the two molecules ever do.",
            "The test",
            steps=("Round", range(ROUNDS + 1)),
            then=[{"Graphs": pair} for pair in list(PAIRS)[1:]],
        ),
        Part(
            show_readouts,
            "Reaching that limit takes the right way to combine neighbours. A maximum only notices which colours are "
            "present. A mean also knows their proportions, but not how many there are. A sum keeps the counts, which "
            "is why GIN sums.",
            r"h_v' = \mathrm{MLP}\Big((1 + \epsilon)\, h_v + \sum\nolimits_{u \in N(v)} h_u\Big)",
            "Guess which pairs the maximum confuses before you choose it.",
            "Sum, mean, max",
            steps=("Combine the neighbours by", READOUTS),
        ),
    ),
)

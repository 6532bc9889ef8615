"""What attention heads attend to."""

import numpy as np

from dashboard.lessons.frame.context import LessonContext, LessonPanel, legend, swatch
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import THIRD, Sketch, circle, colours_of, moved, spokes, text
from nrl_core.base.record import Record
from nrl_core.lessons.attention import ATTEND, HEADS, RECIPE
from nrl_core.lessons.study import drawing
from nrl_core.view.colouring import by_labels
from nrl_core.view.drawing import svg

STAR = (216, 410)
REACH = np.array([1, 1.5])
MARGIN, FIRST_DEGREE = 22, 6
KEY = swatch("inherit", "Flagged, with a random node's features", hollow=True)
KEY += "<span>Evenness is entropy, scaled to 1 for equal shares</span>"


def _star(record: Record, node: int, head: int, colours: list[str]) -> str:
    """The node in the middle and those it hears from around it, itself at the top."""
    arrays = record.arrays
    edges = np.flatnonzero(arrays["receivers"] == node)
    edges = edges[np.argsort(arrays["senders"][edges] != node, kind="stable")]
    rows, shares = np.append(arrays["senders"][edges], node), arrays["attention"][edges, head]
    rim, frame = circle(len(edges)) * REACH, np.array([-REACH, REACH])
    star = Sketch(np.vstack([rim * 0.7, [0, 0]]), STAR, frame, MARGIN)
    star.edges(spokes(len(edges)), 0.4 + 36 * shares, "strong")
    star.nodes([colours[row] for row in rows], 9, hollow=arrays["is_liar"][rows]).rings([0, len(edges)], 13)
    spots = Sketch(rim, STAR, frame, MARGIN).spots
    labels = [text(x, y, f"{share:.0%}") for (x, y), share in zip(spots, shares, strict=True)]
    title = text(STAR[0] / 2, 28, f"Head {head + 1}", "large")
    evenness = text(STAR[0] / 2, STAR[1] - 26, f"evenness {arrays['evenness'][node, head]:.2f}", "muted")
    rule = f'<path class="axes" d="M0 20V{STAR[1] - 20}"/>' if head else ""
    return moved(head * STAR[0], 0, [*star.parts, *labels, title, evenness, rule])


def show(context: LessonContext) -> None:
    data = RECIPE.dataset
    assert data.labels
    share = context.choose("Nodes with misleading features", ATTEND.stops["share"], 0.5, "{:.0%}".format)
    (record,) = context.ask(ATTEND.question(share=share))
    classes, scores = by_labels("Community", data.labels), record.scores
    node = context.picked(int(np.argmax(data.graph.degrees == FIRST_DEGREE)))
    context.figures(
        ("Attention paid to them", f"{scores['on_liars']:.0%}", f"plain average {scores['evenly_on_liars']:.0%}"),
        ("Evenness", f"{scores['evenness']:.2f}", "plain average 1"),
        ("Accuracy", f"{scores['accuracy']:.2f}", ""),
    )
    pairs, colours = data.graph.pairs, colours_of(classes)
    graph = (
        Sketch(drawing(data), THIRD, margin=12).edges(pairs, 0.5).edges(pairs[(pairs == node).any(axis=1)], 2, "strong")
    )
    graph.nodes(colours, 4.5, hollow=record.arrays["is_liar"], pickable=True).rings([node], 9)
    heads = svg((HEADS * STAR[0], STAR[1]), *(_star(record, node, head, colours) for head in range(HEADS)))
    context.panels(
        LessonPanel("The graph", "click a node", graph.markup),
        LessonPanel("Whom it listens to", "each head's shares add up to 100%; the node itself is at the top", heads, 2),
        key=legend(classes) + KEY,
    )


LESSON = Lesson(
    7,
    "Attention",
    "What do attention heads attend to?",
    (
        Part(
            show,
            "A GAT head scores each neighbour by its features and shares out 100% among them. Here some nodes carry a "
            "stranger's features and a flag. Nobody explains the flag, yet most heads learn to listen less to those "
            "nodes. Where all neighbours are equally useful, attention stays near a plain average.",
            r"\alpha_{vu} = \operatorname{softmax}_{u}\,"
            r"\operatorname{LeakyReLU}\left(a^\top [W h_v \,\|\, W h_u]\right)",
            "Compare the spokes to hollow and to filled nodes. Then choose 0%.",
            steps=("Nodes with misleading features", ATTEND.stops["share"]),
        ),
    ),
)

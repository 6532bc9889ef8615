"""What attention heads attend to."""

import numpy as np

from dashboard.lessons.frame.context import LessonContext, LessonPanel, legend
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import HALF, Sketch, colours_of, moved, spokes, text
from nrl_core.base.dataset import Labels
from nrl_core.base.record import Record
from nrl_core.lessons.attention import ATTEND, CORNERS, RECIPE
from nrl_core.view.colouring import GREY, by_labels
from nrl_core.view.drawing import svg

FRIEND, RIVAL = 1, 2
RIM = np.array([[-0.62, 1], [0.62, 1], [-0.62, -1], [0.62, -1]])
"""Where a person's two friends go, and then the two rivals."""
TALL, MARGIN = HALF[1], 14


def _star(record: Record, person: int, head: int, colour: str, kinds: Labels, width: float) -> str:
    """The person in the middle, the friends above and the rivals below."""
    arrays = record.arrays
    edges = np.flatnonzero((arrays["receivers"] == person) & (arrays["senders"] != person))
    edges = edges[np.argsort(kinds.values[arrays["senders"][edges]], kind="stable")]
    rows, shares = arrays["senders"][edges], arrays["attention"][edges, head]
    star = Sketch(np.vstack([RIM, [0, 0]]), (width, TALL), RIM * [1.55, 2], MARGIN)
    star.edges(spokes(len(edges)), 0.6 + 30 * shares, "strong")
    star.nodes([*[GREY] * len(rows), colour], 14, hollow=np.append(kinds.values[rows] == RIVAL, False))
    labels = [text(width / 2, 24, f"Head {head + 1}", "large")]
    for (x, y), row, share, outwards in zip(star.spots, rows, shares, -RIM[:, 1], strict=False):
        labels.append(text(x, y + 28 * outwards, f"{share:.0%}"))
        labels.append(text(x, y + 48 * outwards, kinds.names[kinds.values[row]].lower(), "muted"))
    labels.append(text(width / 2, TALL - 16, f"own row {max(1 - shares.sum(), 0):.0%}", "muted"))
    rule = f'<path class="axes" d="M0 10V{TALL - 10}"/>' if head else ""
    return moved(head * width, 0, [*star.parts, *labels, rule])


def show(context: LessonContext) -> None:
    data = RECIPE.dataset
    kinds = data.columns["kind"]
    assert data.labels and isinstance(kinds, Labels)
    (record,) = context.ask(ATTEND.question(heads=context.choose("Heads", ATTEND.stops["heads"], 1)))
    shares, points = record.arrays["shares"], record.arrays["points"]
    classes = by_labels("Taste", Labels(data.labels.names, data.labels.values[: len(points)]))
    person, colours = min(context.picked(0), len(points) - 1), colours_of(classes)
    context.figures(
        ("Accuracy", f"{record.scores['accuracy']:.2f}", "guessing 0.25"),
        ("Most on friends", f"{shares[:, FRIEND].max():.0%}", f"head {shares[:, FRIEND].argmax() + 1}"),
        ("Most on rivals", f"{shares[:, RIVAL].max():.0%}", f"head {shares[:, RIVAL].argmax() + 1}"),
    )
    picture = Sketch(points, HALF, CORNERS, 34).nodes(colours, 4.5, pickable=True).rings([person], 9)
    picture.parts += Sketch(points[[person]], HALF, CORNERS, 34).nodes([colours[person]], 6).parts
    corners = Sketch(CORNERS, HALF, CORNERS, 34).spots
    picture.parts += [
        text(x, y - 18 * up, name) for (x, y), up, name in zip(corners, CORNERS[:, 1], data.labels.names, strict=True)
    ]
    stars = (_star(record, person, head, colours[person], kinds, HALF[0] / len(shares)) for head in range(len(shares)))
    context.panels(
        LessonPanel("The people", "drawn towards the classes they score high for; click one", picture.markup),
        LessonPanel("Whom that person listens to", "each head's shares add up to 100%", svg(HALF, *stars)),
        key=legend(classes),
    )


LESSON = Lesson(
    7,
    "Attention",
    "What do attention heads attend to?",
    (
        Part(
            show,
            "Each person takes up what two friends like and two rivals do not. A GAT head shares out 100% among the "
            "neighbours, so it can add them up but never subtract one from another. With a second head, one learns to "
            "hear the friends and the other the rivals, and the classifier takes the difference.",
            r"\alpha_{vu} = \operatorname{softmax}_{u}\,"
            r"\operatorname{LeakyReLU}\left(a^\top [W h_v \,\|\, W h_u]\right)",
            "Go from one head to two, and watch the colours sort themselves. Does four add anything?",
            steps=("Heads", ATTEND.stops["heads"]),
        ),
    ),
)

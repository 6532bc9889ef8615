"""p and q on Les Misérables."""

from fractions import Fraction

import numpy as np

from dashboard.lessons.frame.charts import lines
from dashboard.lessons.frame.context import LessonContext, LessonPanel, swatch
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import HALF, Sketch
from nrl_core.lessons.steering import CLUSTERS, GROUP, RECIPE, SAMPLE_WALKS, STEPS, STOPS, WALK
from nrl_core.lessons.study import drawing
from nrl_core.view.cards import cycled
from nrl_core.view.colouring import BLUE, GREY

FIRST_START = "Tholomyes"
NAMED = 5


def _fraction(value: float) -> str:
    return str(Fraction(value))


def _graph() -> Sketch:
    return Sketch(drawing(RECIPE.dataset), HALF, margin=16).edges(RECIPE.dataset.graph.pairs, 0.7)


def show_walks(context: LessonContext) -> None:
    names = RECIPE.dataset.display_names.tolist()
    p, q = context.choose("Return p", STOPS, 1, _fraction), context.choose("In-out q", STOPS, STOPS[0], _fraction)
    (record,) = context.ask(WALK.question(p=p, q=q))
    start, scores = context.picked(names.index(FIRST_START)), record.scores
    context.figures(
        ("Steps back", f"{scores['back']:.0%}", ""),
        ("Sideways", f"{scores['around']:.0%}", ""),
        ("Outward", f"{scores['outward']:.0%}", ""),
    )
    visits = record.arrays["visits"][start]
    colours = [f"color-mix(in srgb, {BLUE} {min(share**0.5 * 180, 100):.0f}%, {GREY})" for share in visits]
    tips = [f"{name}: on {share:.0%} of the walks" for name, share in zip(names, visits, strict=True)]
    graph = _graph().nodes(colours, 3 + 11 * visits**0.5, tips=tips, pickable=True).rings([start], 17)
    graph.names(names, dict.fromkeys([start, *np.argsort(-RECIPE.dataset.graph.degrees)[:NAMED]]), gap=18)
    series = {
        "These walks": (record.arrays["distances"][start], BLUE),
        "Plain walks (p = q = 1)": (record.arrays["plain_distances"][start], GREY),
    }
    caption = f"{SAMPLE_WALKS} walks of {STEPS} steps from {names[start]}; click to move"
    top = record.arrays["plain_distances"][start].max() + 1
    context.panels(
        LessonPanel("Where the walks go", caption, graph.markup),
        LessonPanel(
            "How far they get", f"mean hops from {names[start]}", lines(range(STEPS + 1), series, "Steps taken", top)
        ),
        key=swatch(BLUE, "The larger a node, the more of the walks pass through it"),
    )


def _clustered(clusters: np.ndarray, moved: np.ndarray) -> str:
    data = RECIPE.dataset
    names = data.display_names.tolist()
    graph = _graph().nodes(cycled(clusters), 6.5, tips=names).rings(np.flatnonzero(moved), 10)
    return graph.names(names, np.argsort(-data.graph.degrees)[:NAMED]).markup


def show_clusters(context: LessonContext) -> None:
    (record,) = context.ask(GROUP.question(q=context.choose("q, with p at 1", GROUP.stops["q"], 2, _fraction)))
    plain, steered, scores = record.arrays["plain_clusters"], record.arrays["clusters"], record.scores
    context.figures(
        ("Stay in their cluster", f"{scores['agreement']:.0%}", ""),
        ("Modularity", f"{scores['modularity']:.2f}", f"plain walks {scores['plain_modularity']:.2f}"),
    )
    caption = f"{CLUSTERS} clusters of node2vec's vectors"
    context.panels(
        LessonPanel("Plain walks", f"{caption}, from another seed", _clustered(plain, plain != steered)),
        LessonPanel(f"q = {_fraction(record.facts['q'])}", caption, _clustered(steered, plain != steered)),
        key=swatch("inherit", "Changes cluster", hollow=True),
    )


EQUATION = (
    r"P(x \mid t \to v) \propto w_{vx} \cdot \big( \underbrace{1/p}_{\text{back to } t} \ \text{ or } \ "
    r"\underbrace{1}_{\text{sideways}} \ \text{ or } \ \underbrace{1/q}_{\text{outward}} \big)"
)
LESSON = Lesson(
    3,
    "p and q",
    "What do p and q really change?",
    (
        Part(
            show_walks,
            "A node2vec walk on the characters of *Les Misérables* remembers the node *t* that it just left. It can "
            "step back, go sideways to another neighbour of *t*, or go outward. Low p makes it dither, low q sends "
            "it further afield, and high q keeps it within its own circle.",
            EQUATION,
            "Raise q to 16. Then lower p to 1/16, and look for the zigzag.",
            "Walks",
            steps=("In-out q", STOPS),
        ),
        Part(
            show_clusters,
            "The node2vec paper shows q = 2 sorting these characters by role, such as hub or outsider. Ours does "
            "not: for every q the clusters are circles of acquaintances. A walk only meets nodes that are linked "
            "by short paths, so it cannot pair two hubs just for being hubs.",
            EQUATION,
            "Try every q, and count the rings. The next lesson shows a method that does find roles.",
            "Clusters",
            steps=("q, with p at 1", GROUP.stops["q"]),
        ),
    ),
)

"""p and q: what they do to the walks, and to the picture."""

from fractions import Fraction

import numpy as np

from dashboard.lessons.frame.charts import lines
from dashboard.lessons.frame.context import LessonContext, LessonPanel, legend, swatch
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import HALF, Sketch, colours_of
from nrl_core.lessons.steering import (
    CLUSTERS,
    GROUP,
    RECIPE,
    SAMPLE_WALKS,
    STEPS,
    STOPS,
    TURN,
    WALK,
    demo_recipe,
    groupings,
)
from nrl_core.lessons.study import drawing
from nrl_core.view.cards import cycled
from nrl_core.view.colouring import BLUE, GREY, Colouring, by_labels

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
    start = context.picked(names.index(FIRST_START))
    back, sideways, outward = record.arrays["kinds"][start]
    context.figures(
        ("Steps back", f"{back:.0%}", ""), ("Sideways", f"{sideways:.0%}", ""), ("Outward", f"{outward:.0%}", "")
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


def _dots(points: np.ndarray, colouring: Colouring) -> str:
    return Sketch(points, HALF).nodes(colours_of(colouring), 6.5).markup


def show_q(context: LessonContext) -> None:
    (record,) = context.ask(TURN.question(parameter="q", value=context.choose("q", STOPS, STOPS[0], _fraction)))
    labels, scores = groupings(demo_recipe("q").dataset), record.scores
    context.figures(
        ("Markets found", f"{scores['other']:.2f}", "NMI"), ("Circles found", f"{scores['class']:.2f}", "NMI")
    )
    points, caption = record.arrays["points"], f"PCA of node2vec's vectors at q = {_fraction(record.facts['value'])}"
    context.panels(
        LessonPanel("Coloured by market", caption, _dots(points, by_labels("Market", labels["other"]))),
        LessonPanel("Coloured by circle", "the same points", _dots(points, by_labels("Circle", labels["class"]))),
        key="A dot is one of 160 generated people. Each side has a colour for each of its four groups.",
    )


def show_p(context: LessonContext) -> None:
    (record,) = context.ask(TURN.question(parameter="p", value=context.choose("p", STOPS, STOPS[0], _fraction)))
    data = demo_recipe("p").dataset
    rings = by_labels("Ring", groupings(data)["class"])
    context.figures(("Rings found", f"{record.scores['class']:.2f}", "NMI"))
    graph, picture = (
        Sketch(points, HALF).edges(data.graph.pairs).nodes(colours_of(rings), 6.5).markup
        for points in (drawing(data), record.arrays["points"])
    )
    context.panels(
        LessonPanel("The graph", "four generated rings", graph),
        LessonPanel(f"p = {_fraction(record.facts['value'])}", "PCA of node2vec's vectors, with the edges", picture),
        key=legend(rings),
    )


def _clustered(clusters: np.ndarray, moved: np.ndarray) -> str:
    data = RECIPE.dataset
    names = data.display_names.tolist()
    graph = _graph().nodes(cycled(clusters), 6.5, tips=names).rings(np.flatnonzero(moved), 10)
    return graph.names(names, np.argsort(-data.graph.degrees)[:NAMED]).markup


def show_clusters(context: LessonContext) -> None:
    (record,) = context.ask(
        GROUP.question(q=context.choose("q, with p at 1", GROUP.stops["q"], GROUP.stops["q"][0], _fraction))
    )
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
            then=[{"In-out q": 1, "Return p": STOPS[-1]}, {"Return p": STOPS[0]}],
        ),
        Part(
            show_q,
            "Each of these people belongs to a circle, whose ties close triangles, and to a market, whose ties close "
            "none. A sideways step is one that closes a triangle. So low q favours a walk's market and high q "
            "its circle, and the same graph gives two different pictures, both true.",
            EQUATION,
            "Raise q, and watch one side scramble as the other sorts itself.",
            "Two truths",
            steps=("q", STOPS),
        ),
        Part(
            show_p,
            "On a ring the only choice is to go on or to go back. At low p a walk dithers, so a node meets only those "
            "next to it, and nothing ties the far sides of a ring together. At high p the walk sweeps round, and each "
            "ring becomes a cluster. Where nodes have many neighbours, a walk seldom goes back and p matters little.",
            EQUATION,
            "Raise p until the tangle comes apart.",
            "Rings",
            steps=("p", STOPS),
        ),
        Part(
            show_clusters,
            "The node2vec paper shows q = 2 sorting *Les Misérables* by role, such as hub or outsider. Ours does "
            "not: for every q the clusters are circles of acquaintances. A walk only meets nodes that are linked "
            "by short paths, so it cannot pair two hubs just for being hubs.",
            EQUATION,
            "Try every q, and count the rings. The next lesson shows a method that does find roles.",
            "Not roles",
            steps=("q, with p at 1", GROUP.stops["q"]),
        ),
    ),
)

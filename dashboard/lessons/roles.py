"""Communities or roles."""

from dashboard.lessons.frame.context import LessonContext, LessonPanel, legend
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import Sketch, colours_of
from nrl_core.lessons.roles import COMPARE, METHODS, groupings, recipe
from nrl_core.lessons.study import drawing
from nrl_core.view.colouring import by_labels

GROUPINGS = {"role": "Role", "copy": "Neighbourhood"}


def show(context: LessonContext) -> None:
    grouping = context.choose("Colour by", list(GROUPINGS), "role", GROUPINGS.__getitem__)
    noise = context.choose("Random edges added", COMPARE.stops["noise"], 0, "{:.0%}".format)
    (record,) = context.ask(COMPARE.question(noise=noise))
    data, picked = recipe(METHODS[0], record.facts["noise"]).dataset, context.picked(0)
    colouring = by_labels(GROUPINGS[grouping], groupings(data)[grouping])
    found = GROUPINGS[grouping].lower() + "s"
    context.figures(
        *((f"{name} finds the {found}", f"{record.scores[f'{name}_{grouping}']:.2f}", "NMI") for name in METHODS)
    )
    roles, copies = groupings(data).values()
    tips = [f"{roles.names[a]}, {copies.names[b].lower()}" for a, b in zip(roles.values, copies.values, strict=True)]

    def drawn(sketch: Sketch) -> str:
        return sketch.nodes(colours_of(colouring), 6.5, tips=tips, pickable=True).rings([picked]).markup

    # The drawing without noise stays, so that the added edges show as such.
    graph = Sketch(drawing(recipe(METHODS[0], 0).dataset)).edges(data.graph.pairs)
    context.panels(
        LessonPanel("The graph", "four copies of one neighbourhood", drawn(graph)),
        *(LessonPanel(name, "PCA of the vectors", drawn(Sketch(record.arrays[name]))) for name in METHODS),
        key=legend(colouring) + "<span>Click a node to find it in all three</span>",
    )


LESSON = Lesson(
    4,
    "Roles",
    "Same neighbourhood, or same job?",
    (
        Part(
            show,
            "node2vec walks along the edges, so it gathers the members of a neighbourhood. struc2vec walks between "
            "nodes whose surroundings have similar degrees, however far apart they lie, so it gathers hubs with hubs "
            "and leaves with leaves. Neither is better: they answer different questions.",
            r"f_k(u, v) = f_{k-1}(u, v) +"
            r" \mathrm{DTW}\big(\text{degrees at } k \text{ hops}\big)",
            "Colour by neighbourhood, and see which picture is tidy now. Then add random edges.",
            steps=("Colour by", list(GROUPINGS)),
        ),
    ),
)

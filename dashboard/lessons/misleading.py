"""How pictures and scores mislead."""

from dashboard.lessons.frame.charts import histograms, lines
from dashboard.lessons.frame.context import LessonContext, LessonPanel, legend
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import HALF, Sketch, colours_of
from nrl_core import catalog
from nrl_core.lessons.misleading import (
    FALSE_RATES,
    HUB_NODES,
    KS,
    LEAKING,
    LISTED,
    NO_COMMUNITIES,
    PROJECT,
    PROJECTIONS,
    SPLIT_FINER,
    TOP_OF_LIST,
    WIDENING,
)
from nrl_core.view.cards import cycled
from nrl_core.view.colouring import BLUE, GREY, VERMILION, by_category

SOURCES = {"groups": "Three groups", "digits": "Digits"}
CLASSES = {
    "groups": ["Tight", "Tight, and next to it", f"{WIDENING} times as wide, and far away"],
    "digits": list("0123456789"),
}
RIVALS = {"cosine": ("Cosine", BLUE), "adamic_adar": ("Adamic–Adar", VERMILION)}


def show_projections(context: LessonContext) -> None:
    source = context.choose("Vectors", list(SOURCES), "groups", SOURCES.__getitem__)
    neighbours = context.choose("Neighbours", PROJECT.stops["neighbours"], 30, help="Also t-SNE's perplexity.")
    (record,) = context.ask(PROJECT.question(source=source, neighbours=neighbours))
    classes, scores = by_category("Class", CLASSES[record.facts["source"]], record.arrays["classes"]), record.scores
    context.figures(("Widest ÷ tightest class in the vectors", f"{scores['widths']:.1f}", ""))
    panels = [
        LessonPanel(
            catalog.projections()[name].info.title,
            f"widest ÷ tightest {scores[f'{name}_widths']:.1f},"
            f" trustworthiness {scores[f'{name}_trustworthiness']:.2f}",
            Sketch(record.arrays[name], margin=14).nodes(colours_of(classes), 3.6).markup,
        )
        for name in PROJECTIONS
    ]
    context.panels(*panels, key=legend(classes))


def show_purity(context: LessonContext) -> None:
    k = context.choose("Clusters k", KS, KS[0])
    (record,) = context.ask(SPLIT_FINER.question())
    arrays, place = record.arrays, KS.index(k)
    context.explore = context.explore | {"view.k": str(k), "view.tab": "Clusters", "view.colour": "Cluster"}
    context.figures(
        ("Purity", f"{arrays['purity'][place]:.2f}", f"chance {arrays['chance_purity'][place]:.2f}"),
        ("ARI", f"{arrays['ari'][place]:.2f}", ""),
    )
    series = {
        "Purity": (arrays["purity"], BLUE),
        "Purity with shuffled classes": (arrays["chance_purity"], GREY),
        "ARI": (arrays["ari"], VERMILION),
    }
    picture = Sketch(arrays["points"], HALF).nodes(cycled(arrays["clusters"][place]))
    context.panels(
        LessonPanel("The same vectors every time", f"cut into {k} clusters by k-means", picture.markup),
        LessonPanel("The scores", "against the four true communities", lines(KS, series, "Clusters k", 1.03, place)),
        key="node2vec on 120 nodes in four planted communities. Colours repeat after ten clusters.",
    )


def show_leak(context: LessonContext) -> None:
    strengths = dict(zip(LEAKING.stops["mixing"], ("Strong", "Fair", "None"), strict=True))
    mixing = context.choose("Communities in the graph", list(strengths), NO_COMMUNITIES, strengths.__getitem__)
    (record,) = context.ask(LEAKING.question(mixing=mixing))
    context.figures(
        ("Honest AUC", f"{record.scores['honest']:.2f}", "guessing 0.50"),
        ("Leaky AUC", f"{record.scores['leaky']:.2f}", ""),
    )
    is_edge, panels = record.arrays["is_edge"], []
    for name, caption in (
        ("honest", "test edges removed before training"),
        ("leaky", "test edges left in for training"),
    ):
        cosines = record.arrays[name]
        series = {"Unlinked pairs": (cosines[~is_edge], GREY), "Test edges": (cosines[is_edge], BLUE)}
        panels.append(
            LessonPanel(name.capitalize(), caption, histograms(series, "Cosine of the two nodes' vectors", (-1, 1)))
        )
    context.panels(*panels, key="node2vec on 600 nodes. The further the two heaps lie apart, the higher the AUC.")


def show_top_of_list(context: LessonContext) -> None:
    degrees = dict(zip(TOP_OF_LIST.stops["skew"], ("Even", "With hubs"), strict=True))
    skew = context.choose("Degrees", list(degrees), max(degrees), degrees.__getitem__)
    (record,) = context.ask(TOP_OF_LIST.question(skew=skew))
    scores, arrays, facts = record.scores, record.arrays, record.facts
    ours, theirs = (arrays[f"{name}_hits"][-1] for name in RIVALS)
    context.figures(
        ("Cosine’s AUC", f"{scores['cosine_auc']:.2f}", f"Adamic–Adar {scores['adamic_adar_auc']:.2f}"),
        (f"Hidden edges in its first {LISTED[-1]}", str(ours), f"Adamic–Adar {theirs}"),
    )
    roc, hits = (
        {title: (arrays[f"{name}_{kind}"], colour) for name, (title, colour) in RIVALS.items()}
        for kind in ("roc", "hits")
    )
    context.panels(
        LessonPanel(
            "What AUC sees",
            "hidden edges passed as the threshold falls; AUC is the area below",
            lines(FALSE_RATES, roc, "Share of unlinked pairs passed", 1.03),
        ),
        LessonPanel(
            "What you would test",
            f"hidden edges found, of {facts['hidden']}",
            lines(LISTED, hits, "Pairs from the top of the list", 1.1 * max(ours, theirs, 15)),
        ),
        key=f"node2vec on {HUB_NODES} nodes in planted communities. The median degree in the first {LISTED[-1]} pairs "
        f"is {scores['cosine_degree']:.0f} by cosine and {scores['adamic_adar_degree']:.0f} by Adamic–Adar.",
    )


LESSON = Lesson(
    10,
    "Pitfalls",
    "When should you distrust a picture or a score?",
    (
        Part(
            show_projections,
            "These are three pictures of the same vectors. t-SNE and UMAP keep each point's neighbours, and give up "
            "the rest: a wide group can come out no larger than a tight one, and gaps say little. PCA keeps sizes and "
            "gaps better, but piles up whatever differs in the directions that it drops.",
            r"\text{t-SNE: } \min_Y \sum\nolimits_{i \ne j} p_{ij} \log \left(p_{ij} / q_{ij}\right)"
            r" \qquad \text{PCA: } \max \operatorname{Var}(Y)",
            "Judge which group is widest from t-SNE alone. Then switch to the digits, where PCA fails.",
            "Pictures",
            steps=("Vectors", list(SOURCES)),
        ),
        Part(
            show_purity,
            "Purity counts the nodes that belong to their cluster's commonest class. Small clusters are pure by luck, "
            "and with one node per cluster purity is perfect for any vectors at all. So compare it with chance at "
            "the same k, or use a score such as ARI, which peaks at the right k.",
            r"\text{purity} = \tfrac{1}{n} \sum\nolimits_c \max\nolimits_y"
            r" \lvert \text{cluster } c \cap \text{class } y \rvert",
            "Raise k to 120, and enjoy a perfect score that means nothing.",
            "Purity",
            steps=("Clusters k", KS),
        ),
        Part(
            show_leak,
            "To test link prediction, hide some edges and see whether the vectors rank them above unlinked pairs. If "
            "the edges are hidden only after training, the vectors simply remember them. That leak scores well even "
            "on a random graph, where there is nothing to predict. Explore always hides them first.",
            r"\text{AUC} = P(\text{a test edge outscores an unlinked pair})",
            "Strengthen the communities. Only the honest score rises with them.",
            "Leaks",
            steps=("Communities in the graph", LEAKING.stops["mixing"][::-1]),
        ),
        Part(
            show_top_of_list,
            "AUC compares hidden edges with unlinked pairs drawn at random, and most of those are easy. You would "
            "test only the first few pairs, a sliver at the curve's left edge. Cosine wins on AUC, but it ignores "
            "degree and fills that sliver with small nodes that look alike. Explore leads with the top of the list.",
            r"\text{precision@}k = \tfrac{1}{k} \lvert \text{first } k \text{ pairs} \cap \text{hidden edges} \rvert",
            "Make the degrees even. Cosine keeps the better AUC, and now neither list is worth testing.",
            "Top of the list",
            steps=("Degrees", TOP_OF_LIST.stops["skew"][::-1]),
        ),
    ),
)

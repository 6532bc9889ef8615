"""Pooling one molecule three ways."""

import numpy as np

from dashboard.lessons.frame.context import LessonContext, LessonPanel
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import THIRD, Sketch, moved, numeral, text
from nrl_core.inside.inspection import PoolingLevel
from nrl_core.lessons.pooling import POOL, RECIPES, pooled
from nrl_core.view.cards import cluster_colours, drawing_of, node_symbols, sample
from nrl_core.view.colouring import BLUE, GREY
from nrl_core.view.drawing import cluster_radii, soft_edges, svg

STOREY = (THIRD[0], 192)
RADIUS = 12
LEAST_FRAME = np.array([[-2, 0], [2, 0]])
"""So that two or three clusters are not stretched across the panel."""
RATIO_HELP = "SAGPool keeps this share of each molecule. The others take it of the median molecule, with 17 atoms."


def _storeys(before: Sketch, after: Sketch) -> str:
    below = moved(0, THIRD[1] - STOREY[1], after.parts)
    return svg(THIRD, *before.parts, text(THIRD[0] / 2, THIRD[1] / 2, "↓", "large muted"), below)


def _molecule(level: PoolingLevel) -> Sketch:
    return Sketch(level.before.points, STOREY, margin=16).edges(level.before.pairs, 2)


def _merged(level: PoolingLevel, symbols: list[str]) -> LessonPanel:
    coarse = level.after
    assert level.clusters is not None and coarse.sizes is not None and coarse.weights is not None
    atoms, clusters = cluster_colours(level)
    before = _molecule(level).nodes(atoms, RADIUS).inscribe(symbols)
    after = Sketch(coarse.points, STOREY, np.vstack([coarse.points, LEAST_FRAME + coarse.points.mean(axis=0)]))
    after.edges(coarse.pairs, np.maximum(2 * coarse.weights, 2)).parts.append(
        soft_edges(after.spots, coarse.soft_pairs)
    )
    after.nodes(clusters, cluster_radii(after.spots, coarse.sizes)).inscribe(map(numeral, coarse.sizes))
    caption = f"merges all {len(symbols)} atoms into {len(coarse.nodes)} of {level.capacity} clusters"
    return LessonPanel("DiffPool", caption, _storeys(before, after))


def _selected(level: PoolingLevel, texts: list[str]) -> Sketch:
    assert level.kept is not None
    colours = [BLUE if kept else f"color-mix(in srgb, {GREY} 75%, var(--lv-background))" for kept in level.kept]
    return _molecule(level).nodes(colours, RADIUS).inscribe(texts)


def _dropped(level: PoolingLevel, symbols: list[str]) -> LessonPanel:
    assert level.kept is not None
    kept = np.array(symbols)[level.kept]
    after = Sketch(level.after.points, STOREY, level.before.points, margin=16).edges(level.after.pairs, 2)
    after.nodes([BLUE] * len(kept), RADIUS).inscribe(kept)
    return LessonPanel(
        "SAGPool", f"keeps the {len(kept)} best atoms and their bonds", _storeys(_selected(level, symbols), after)
    )


def _lined_up(level: PoolingLevel, symbols: list[str]) -> LessonPanel:
    assert level.kept is not None and level.strengths is not None
    order = np.argsort(level.strengths)[: level.kept.sum()]
    row = np.column_stack([np.arange(len(order)) - (len(order) - 1) / 2, np.zeros(len(order))])
    after = Sketch(row, STOREY, np.array([[-6.5, 0], [6.5, 0]]))
    after.nodes([BLUE] * len(order), RADIUS).inscribe(symbols[node] for node in order)
    after.parts += [text(x, y + 28, str(place), "muted") for place, (x, y) in enumerate(after.spots, start=1)]
    before = _selected(level, [numeral(place) for place in level.strengths])
    return LessonPanel("SortPool", f"ranks the atoms and reads the first {len(order)}", _storeys(before, after))


def show(context: LessonContext) -> None:
    data = RECIPES["diffpool"].dataset
    ratio = context.choose("Ratio", POOL.stops["ratio"], POOL.stops["ratio"][0], help=RATIO_HELP)
    molecules = sample(data)
    molecule = int(molecules[context.another("Another molecule", len(molecules))])
    records = context.ask(*(POOL.question(algorithm=name, ratio=ratio) for name in RECIPES))
    drawing = drawing_of(data.graph, molecule)
    levels, symbols = [pooled(record, molecule, drawing) for record in records], node_symbols(data, drawing)
    context.panels(
        *(panel(level, symbols) for panel, level in zip((_merged, _dropped, _lined_up), levels, strict=True)),
        key=f"Molecule {data.display_names[molecule]} of MUTAG. Each network was trained to spot mutagens."
        " Dashed links come only from soft assignment.",
    )


LESSON = Lesson(
    8,
    "Pooling",
    "How does a network shrink a molecule?",
    (
        Part(
            show,
            "To judge a whole graph, a network boils its nodes down. DiffPool merges atoms into clusters, and "
            "the ratio sets how many. SAGPool scores the atoms and drops the weakest, which can break the molecule "
            "into pieces. SortPool lines the atoms up, keeps the first few and forgets the bonds.",
            r"\text{merge: } A' = S^\top A S \qquad \text{drop: } A' = A_{\text{top}, \text{top}}",
            "Raise the ratio, count the clusters, and follow the nitro group: the N with two O atoms.",
            steps=("Ratio", POOL.stops["ratio"]),
        ),
    ),
)

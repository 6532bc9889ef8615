"""Pooling one molecule three ways."""

import numpy as np

from dashboard.lessons.frame.context import LessonContext, LessonPanel
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import THIRD, Sketch, moved, numeral, text
from nrl_core.inside.inspection import PoolingLevel
from nrl_core.lessons.pooling import POOL, RECIPES, pooled
from nrl_core.view.cards import cycled, drawing_of, node_symbols, sample
from nrl_core.view.colouring import BLUE, GREY
from nrl_core.view.drawing import svg

STOREY = (THIRD[0], 192)
RADIUS = 11
RATIO_HELP = "SAGPool keeps this share of each molecule. The others take it of the median molecule, with 17 atoms."


def _storeys(before: Sketch, after: Sketch) -> str:
    below = moved(0, THIRD[1] - STOREY[1], after.parts)
    return svg(THIRD, *before.parts, text(THIRD[0] / 2, THIRD[1] / 2, "↓", "large muted"), below)


def _molecule(level: PoolingLevel) -> Sketch:
    return Sketch(level.before.points, STOREY, margin=16).edges(level.before.pairs, 2)


def _merged(level: PoolingLevel, symbols: list[str]) -> LessonPanel:
    coarse = level.after
    assert level.clusters is not None and coarse.sizes is not None and coarse.weights is not None
    before = _molecule(level).nodes(cycled(np.searchsorted(coarse.nodes, level.clusters)), RADIUS).inscribe(symbols)
    frame = np.vstack([coarse.points, level.before.points])
    after = Sketch(coarse.points, STOREY, frame, margin=20).edges(coarse.pairs, 2 * coarse.weights)
    after.nodes(cycled(np.arange(len(coarse.nodes))), RADIUS * coarse.sizes**0.3).inscribe(map(numeral, coarse.sizes))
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
    after.parts += [text(x, y + 26, str(place), "muted") for place, (x, y) in enumerate(after.spots, start=1)]
    before = _selected(level, [numeral(place) for place in level.strengths])
    return LessonPanel("SortPool", f"ranks the atoms and reads the first {len(order)}", _storeys(before, after))


def show(context: LessonContext) -> None:
    data = RECIPES["diffpool"].dataset
    ratio = context.choose("Ratio", POOL.stops["ratio"], 0.25, help=RATIO_HELP)
    molecules = sample(data)
    molecule = int(molecules[context.another("Another molecule", len(molecules))])
    records = context.ask(*(POOL.question(algorithm=name, ratio=ratio) for name in RECIPES))
    drawing = drawing_of(data.graph, molecule)
    levels, symbols = [pooled(record, molecule, drawing) for record in records], node_symbols(data, drawing)
    context.panels(
        *(panel(level, symbols) for panel, level in zip((_merged, _dropped, _lined_up), levels, strict=True)),
        key=f"Molecule {data.display_names[molecule]} of MUTAG. Each network was trained to spot mutagens.",
    )


LESSON = Lesson(
    8,
    "Pooling",
    "How does a network shrink a molecule?",
    (
        Part(
            show,
            "To judge a whole graph, a network boils its nodes down. DiffPool merges atoms into clusters and "
            "loses none. SAGPool scores the atoms and drops the weakest, which can break the molecule into pieces. "
            "SortPool lines the atoms up, keeps the first few and forgets the bonds.",
            r"\text{merge: } A' = S^\top A S \qquad \text{drop: } A' = A_{\text{top}, \text{top}}",
            "Move the ratio, and follow the nitro group: the N with two O atoms.",
            steps=("Ratio", POOL.stops["ratio"]),
        ),
    ),
)

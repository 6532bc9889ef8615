"""The graphs of a collection as small drawings with a caption."""

from functools import lru_cache

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.inside.inspection import Drawing, PoolingLevel, member_drawing
from nrl_core.view import colouring as paint
from nrl_core.view.drawing import graph_svg
from nrl_core.view.messages import GraphCard

SAMPLE_CARDS = 9
MOST_SYMBOL_LETTERS = 3
ELEMENT_COLOURS = {"C": "#6b7482", "N": paint.BLUE, "O": paint.VERMILION, "S": paint.ORANGE}
FURTHER_COLOURS = (
    "#e0245e", "#6b7482", "#6aa50f", "#c026d3", "#00a6b2", "#f08a80", "#4f5bd5", "#7a7a00", "#a3225b", "#a98fd9"
)  # fmt: skip

drawing_of = lru_cache(maxsize=256)(member_drawing)


def node_symbols(data: Dataset, drawing: Drawing) -> list[str]:
    kinds, names = data.graph.node_kinds, data.kind_names
    has_symbols = kinds is not None and names and max(map(len, names)) <= MOST_SYMBOL_LETTERS
    return [names[kind] for kind in kinds[drawing.nodes]] if has_symbols and kinds is not None else []


def cycled(codes: np.ndarray) -> list[str]:
    return [paint.PALETTE[code % len(paint.PALETTE)] for code in codes]


def distinct(codes: np.ndarray) -> list[str]:
    """For a small drawing in which equal colours must mean equal codes. They repeat only after twenty."""
    colours = paint.PALETTE + FURTHER_COLOURS
    return [colours[code % len(colours)] for code in codes]


def cluster_colours(level: PoolingLevel) -> tuple[list[str], list[str]]:
    """Of the nodes before pooling and after. While colours last, a cluster has the same one in every graph."""
    assert level.clusters is not None
    if level.capacity <= len(paint.PALETTE + FURTHER_COLOURS):
        return distinct(level.clusters), distinct(level.after.nodes)
    return distinct(np.searchsorted(level.after.nodes, level.clusters)), distinct(np.arange(len(level.after.nodes)))


def _plain_svg(data: Dataset, drawing: Drawing) -> str:
    kinds, symbols = data.graph.node_kinds, node_symbols(data, drawing)
    if "C" in data.kind_names and symbols:
        colours = [ELEMENT_COLOURS.get(symbol, paint.GREEN) for symbol in symbols]
    else:
        colours = [ELEMENT_COLOURS["C"]] * len(drawing.nodes) if kinds is None else cycled(kinds[drawing.nodes])
    return graph_svg(drawing, colours, symbols)


def sample(data: Dataset) -> np.ndarray:
    """A few graphs of each class in turn."""
    rows = np.random.default_rng(0).permutation(data.graph.rows)
    if data.labels is None:
        return rows[:SAMPLE_CARDS]
    classes = data.labels.primary
    turns = [rows[classes[rows] == each][:SAMPLE_CARDS] for each in np.unique(classes)]
    return np.concatenate(turns)[np.argsort(np.concatenate([np.arange(len(each)) for each in turns]), kind="stable")][
        :SAMPLE_CARDS
    ]


def card(data: Dataset, row: int, classes: paint.Colouring | None, detail: str = "") -> GraphCard:
    svg = _plain_svg(data, drawing_of(data.graph, row))
    if classes is None or classes.classes is None:
        return GraphCard(row, svg, f"Graph {data.display_names[row]}")
    return GraphCard(row, svg, classes.labels[classes.classes[row]], detail, classes.colour(row))

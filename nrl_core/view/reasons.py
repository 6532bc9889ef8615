"""An explanation as small pictures: the class probabilities, and the edges or atoms that pushed for the prediction."""

from html import escape

import numpy as np
from scipy import sparse

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph, as_csr
from nrl_core.base.record import Record
from nrl_core.layouts import draw
from nrl_core.view import cards
from nrl_core.view import colouring as paint
from nrl_core.view.drawing import fitted, graph_svg, svg

SIZE = (380, 290)
MOST_EDGES, MOST_CLASSES, MOST_LETTERS = 8, 7, 14


def probability_bars(data: Dataset, probabilities: np.ndarray) -> str:
    assert data.labels
    order = np.argsort(-probabilities, kind="stable")[:MOST_CLASSES]
    colours = paint.by_labels("", data.labels, order)
    return "".join(
        f'<div class="nrl-chance"><span>{escape(data.labels.names[each])}</span><b>{probabilities[each]:.0%}</b>'
        f'<i style="width:{probabilities[each]:.1%};background:{colours.colour(place)}"></i></div>'
        for place, each in enumerate(order)
    )


def _joined_to(graph: Graph, node: int, pairs: np.ndarray) -> np.ndarray:
    """The other edges on a shortest path from the node to each of these."""
    _, parents = sparse.csgraph.breadth_first_order(graph.simple, node)
    found = set()
    for end in pairs.ravel().tolist():
        while parents[end] >= 0:
            found.add(tuple(sorted((end, int(parents[end])))))
            end = int(parents[end])
    return np.array(sorted(found - set(map(tuple, pairs.tolist()))), int).reshape(-1, 2)


def neighbourhood(data: Dataset, found: Record) -> str:
    """The strongest edges on a layout of their own: solid where they pushed for the prediction, dashed against."""
    assert data.labels
    node, pairs = found.facts["row"], found.arrays["edges"][:MOST_EDGES]
    effects, joining = found.arrays["edges_effects"][:MOST_EDGES], _joined_to(data.graph, node, pairs)
    rows, ends = np.unique(np.vstack([pairs, joining]), return_inverse=True)
    ends = ends.reshape(-1, 2)
    links = sparse.csr_array((np.ones(len(ends)), tuple(ends.T)), (len(rows), len(rows)))
    points = draw(Graph(as_csr(links + links.T)), 0)
    origin, scale = fitted(points, SIZE, 36)
    spots, parts = origin + points * scale, []
    for place, (start, end) in enumerate(spots[ends]):
        effect = effects[place] if place < len(effects) else 0
        width, dashes = 1 + 6 * abs(effect) / max(np.abs(effects).max(), 1e-9), "7 4" if effect < 0 else "none"
        look = f'stroke="currentColor" stroke-width="{width:.1f}" stroke-dasharray="{dashes}" opacity="0.55"'
        parts.append(f'<path d="M{start[0]:.0f} {start[1]:.0f}L{end[0]:.0f} {end[1]:.0f}" {look}/>')
    classes = paint.by_labels("", data.labels, data.labels.primary[rows])
    for place, (row, (x, y)) in enumerate(zip(rows, spots, strict=True)):
        radius, name = 12 if row == node else 8, str(data.display_names[row])
        ring = ' stroke="currentColor" stroke-width="2.5"' if row == node else ""
        name = name if len(name) <= MOST_LETTERS else name[: MOST_LETTERS - 1] + "…"
        parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius}" fill="{classes.colour(place)}"{ring}/>')
        height = y + radius + 14 if y > SIZE[1] / 2 else y - radius - 5
        parts.append(f'<text x="{x:.0f}" y="{height:.0f}">{escape(name)}</text>')
    return svg(SIZE, *parts)


def member_graph(data: Dataset, found: Record) -> str:
    """One graph of a collection: green nodes pushed for the prediction and red ones against."""
    row = found.facts["row"]
    drawing, effects = cards.drawing_of(data.graph, row), np.zeros(np.diff(data.graph.offsets)[row])
    effects[found.arrays["nodes"]] = found.arrays["nodes_effects"]
    shown = effects[drawing.nodes - data.graph.offsets[row]]
    colours = [paint.GREEN if each >= 0 else paint.VERMILION for each in shown]
    depths = 0.15 + 0.85 * np.abs(shown) / max(np.abs(shown).max(), 1e-9)
    return graph_svg(drawing, colours, cards.node_symbols(data, drawing), depths)

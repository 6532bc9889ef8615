"""The left pane of a collection: the selected graphs or, for one, what the method did to it level by level."""

from collections.abc import Iterator
from itertools import chain, islice
from math import ceil, sqrt

import numpy as np

from dashboard.explore.findings import Findings
from nrl_core.base.dataset import Dataset
from nrl_core.inside.inspection import Drawing, PoolingLevel, pooling_levels
from nrl_core.view import colouring as paint
from nrl_core.view import messages
from nrl_core.view.cards import card, cluster_colours, distinct, drawing_of, node_symbols, sample
from nrl_core.view.drawing import graph_svg
from nrl_core.view.messages import GraphCard, Message

MOST_CARDS = 24
MOST_NODES_DRAWN = 2_000
PREVIEW_CARDS = 4


def _verdict(data: Dataset, findings: Findings | None, row: int) -> str:
    right = findings.is_right() if findings else None
    if findings is None or right is None or data.labels is None:
        return ""
    predicted = data.labels.names[findings.run.record.arrays["predicted_top"][row]]
    return f"{'✓' if right[row] else '✗'} predicted {predicted}"


def _card(data: Dataset, findings: Findings | None, row: int, classes: paint.Colouring | None) -> GraphCard:
    return card(data, row, classes, _verdict(data, findings, row))


def _cluster_cards(row: int, number: int, level: PoolingLevel, texts: list[str]) -> Iterator[GraphCard]:
    assert level.clusters is not None and level.strengths is not None
    before, after = cluster_colours(level)
    title = f"Level {number}: {len(level.after.nodes)} of {level.capacity} clusters in use"
    svg = graph_svg(level.before, before, texts, 0.3 + 0.7 * level.strengths)
    yield GraphCard(row, svg, title, "Paler nodes are assigned less firmly" if number == 1 else "")
    if len(level.after.soft_pairs):
        detail = "Dashed: only from soft assignment"
    else:
        detail = "Numbers count the nodes inside" if number == 1 else ""
    yield GraphCard(row, graph_svg(level.after, after, _sizes(level.after)), "Coarsened graph", detail)


def _sizes(drawing: Drawing) -> list[str]:
    return [] if drawing.sizes is None else [f"{size:.0f}" for size in drawing.sizes]


def _kept_card(row: int, number: int, level: PoolingLevel, frame: np.ndarray, is_order: bool) -> GraphCard:
    assert level.kept is not None and level.strengths is not None
    texts = [f"{score:.0f}" if is_order else f"{score:.2f}".replace("0.", ".") for score in level.strengths]
    colours = [paint.BLUE if kept else paint.GREY for kept in level.kept]
    svg = graph_svg(level.before, colours, texts, np.where(level.kept, 1, 0.3), frame)
    title = f"Level {number}: keeps {level.kept.sum()} of {len(level.kept)} nodes"
    return GraphCard(row, svg, title, "Numbers give the sorted order" if is_order else "Numbers are the nodes' scores")


def _level_cards(findings: Findings, row: int) -> list[list[GraphCard]]:
    """The cards of each level of pooling; none for a method that does not pool."""
    drawing, cards = drawing_of(findings.data.graph, row), []
    for number, level in enumerate(pooling_levels(findings.run, row, drawing), start=1):
        if level.clusters is None:
            cards.append([_kept_card(row, number, level, drawing.points, "order" in findings.run.inside)])
        else:
            texts = node_symbols(findings.data, drawing) if number == 1 else _sizes(level.before)
            cards.append(list(_cluster_cards(row, number, level, texts)))
    return cards


def _workings(findings: Findings, row: int, whole: GraphCard) -> Iterator[GraphCard]:
    inside, drawing = findings.run.inside, drawing_of(findings.data.graph, row)
    if "assignment_1" not in inside:  # DiffPool's first card shows the whole graph.
        yield whole
    yield from chain.from_iterable(_level_cards(findings, row))
    for number, colours in enumerate(inside.get("colours", [])[1:], start=1):
        codes = np.unique(colours[drawing.nodes], return_inverse=True)[1]
        svg = graph_svg(drawing, distinct(codes), [str(code + 1) for code in codes])
        yield GraphCard(row, svg, f"Round {number}: {codes.max() + 1} colours", "Equal numbers have equal surroundings")


def _first_poolings(findings: Findings) -> list[GraphCard]:
    """Before anything is picked, so that a change of ratio shows at once."""
    firsts = (levels[0] for row in sample(findings.data) if (levels := _level_cards(findings, int(row))))
    return list(islice(chain.from_iterable(firsts), PREVIEW_CARDS))


def _all_in_view(data: Dataset, cards: list[GraphCard], caption: str, *, single: bool) -> Message:
    # Two columns for as long as they are readable, since DiffPool's cards come in pairs.
    columns = min(len(cards), 2) if len(cards) <= 6 else ceil(sqrt(len(cards)))
    return messages.gallery(data, cards, caption, single=single) | {"columns": columns}


def gallery(data: Dataset, findings: Findings | None, selection: np.ndarray) -> Message:
    classes = paint.by_labels("Class", data.labels) if data.labels else None
    if len(selection) == 1:
        row = int(selection[0])
        whole = _card(data, findings, row, classes)
        facts = [f"Graph {data.display_names[row]}", whole.title if classes else "", whole.detail]
        facts.append("a part is drawn" if drawing_of(data.graph, row).is_partial else "")
        cards = list(_workings(findings, row, whole)) if findings else [whole]
        return _all_in_view(data, cards, ", ".join(filter(None, facts)), single=True)
    if findings and not len(selection) and (cards := _first_poolings(findings)):
        return _all_in_view(data, cards, "A sample, pooled once; pick or lasso points to see theirs", single=False)
    rows = (selection if len(selection) else sample(data))[:MOST_CARDS]
    rows = rows[: max(4, np.searchsorted(np.cumsum(np.diff(data.graph.offsets)[rows]), MOST_NODES_DRAWN))]
    caption = (
        f"{len(rows)} of the {len(selection):,} selected"
        if len(selection)
        else "A sample; pick or lasso points to see theirs"
    )
    return messages.gallery(data, [_card(data, findings, int(row), classes) for row in rows], caption, single=False)

"""The trained attention as edge width: the picked node's, head beside head, or the whole graph's."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.explore.inside.subject import Subject
from dashboard.shared.linked_view import multiples
from dashboard.shared.text import counted, literal, shortened
from nrl_core.base.dataset import Labels
from nrl_core.inside.attention import TrainedAttention, attention_layers
from nrl_core.view.colouring import BLUE, GREY, VERMILION
from nrl_core.view.sheets import Panel, Sheet, Strokes, Workings

WIDEST, MOST_LABELS = 9, 14
EVEN = 0.02
"""A share within this fraction of an equal one is drawn in grey."""
NEARLY_EVEN = 0.99
MOST_STROKES = 20_000
"""On the whole graph, over all heads. Beyond it only their mean is drawn, and beyond that only the picked node's."""


def _columns(layer: TrainedAttention) -> dict[str, np.ndarray]:
    heads = {f"Head {number}": shares for number, shares in enumerate(layer.shares.T, start=1)}
    return {"Mean of the heads": layer.shares.mean(axis=1)} | heads if len(heads) > 1 else heads


def _own_sheet(title: str, own: TrainedAttention, shares: np.ndarray) -> Sheet:
    order = np.argsort(-shares, kind="stable")
    width, leaning = WIDEST / float(own.shares.max()), np.digitize(shares * len(shares), (1 - EVEN, 1 + EVEN))
    strokes = [
        Strokes(own.pairs[leaning == side], shares[leaning == side], width, colour)
        for side, colour in enumerate((BLUE, GREY, VERMILION))
    ]
    labels = [f"{share:.1%}" for share in shares[order[:MOST_LABELS]]]
    return Sheet(title, own.pairs[order, 1], strokes=strokes, labels=labels)


def _whole_sheets(layer: TrainedAttention, nodes: int) -> list[Sheet]:
    columns = list(_columns(layer).items())
    width = 9 if nodes <= 300 else 3
    return [
        Sheet(
            f"{title}: half an edge is what its own node pays",
            np.arange(nodes),
            strokes=[Strokes(layer.pairs[is_edge], shares[is_edge], width, GREY, half=True)],
        )
        for is_edge in [layer.pairs[:, 0] != layer.pairs[:, 1]]
        for title, shares in (columns if layer.shares.size <= MOST_STROKES else columns[:1])
    ]


def _favourite(own: TrainedAttention, head: int, kinds: Labels) -> str:
    shares = own.by_kind(kinds)[head]
    return f"{shares.max():.0%} on {shortened(kinds.names[shares.argmax()], 16)}"


def show(subject: Subject) -> Workings:
    layers = attention_layers(subject.run)
    number = subject.choose("Layer", range(len(layers)), lambda each: f"Layer {each + 1}")
    layer, own = layers[number], layers[number].of(subject.node)
    is_whole = len(layer.pairs) <= MOST_STROKES and subject.controls.toggle("Every edge", key="inside:every-edge")
    sheets = [
        _own_sheet(f"{title}: what {subject.name()} attends to", own, shares) for title, shares in _columns(own).items()
    ]
    heads, even = own.shares.shape[1], np.log2(len(own.pairs))
    columns = subject.run.data.columns
    column = own.dividing_column(columns)
    kinds: Any = columns[column] if column else None
    panels = []
    for head, entropy in enumerate(own.entropies):
        place = head + (heads > 1)
        opens = None if is_whole and layer.shares.size > MOST_STROKES else place
        rows = sheets[place].rows
        sheet, points = sheets[place] if is_whole else place, subject.wheel(rows, kinds and kinds.primary[rows])
        detail = _favourite(own, head, kinds) if kinds else f"entropy {entropy:.3f}"
        panels.append(Panel(f"Head {head + 1}", detail, sheet, points, opens))
    multiples()
    everywhere = layer.entropies.mean() / (np.log2(subject.graph.degrees + 1).mean() or 1)
    st.caption(
        f"Each head shares out 100% among {literal(subject.name())}, drawn as a loop, and its "
        f"{counted(len(own.pairs) - 1, 'neighbour')}; red is more than an equal share, and blue is less. Equal shares "
        f"have an entropy of {even:.3f} bits, and a choosier head has less. Over the whole graph, this layer's "
        f"entropy is {everywhere:.1%} of that of equal shares."
        + (f" Here the heads divide the neighbours by the column {literal(column)}." if column else "")
        + (" So it has learnt little more than a plain mean." if everywhere > NEARLY_EVEN else "")
    )
    if is_whole:
        return Workings(f"all attention {number}", subject.node, _whole_sheets(layer, subject.graph.nodes), panels)
    return Workings(f"attention {number}", subject.node, sheets, panels, focus=own.pairs[:, 1])

"""A graph network's layers: whom the picked node hears, whom it samples, and what each layer puts out."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.explore.inside.subject import Subject, percent
from dashboard.shared.linked_view import multiples
from dashboard.shared.text import counted, literal
from nrl_core.backends.linalg import sample_rows
from nrl_core.inside import layers
from nrl_core.view.colouring import BLUE, GREY, ORANGE, VERMILION
from nrl_core.view.sheets import Panel, Sheet, Strokes, Workings, heated

MOST_PANELS, MOST_POINTS, MOST_STROKES, DRAWS = 8, 3_000, 1_500, 6
MANY_POINTS = 500


def _spaced(count: int) -> list[int]:
    """As many of the numbers below `count` as there is room for, with the first few and the last among them."""
    if count <= MOST_PANELS:
        return list(range(count))
    return sorted({*np.geomspace(1, count, MOST_PANELS).round().astype(int) - 1})


def _operators(subject: Subject) -> list[Any]:
    method: Any = subject.method
    return subject.findings.session.kept(
        "operators", lambda run: layers.operators(run, method, method.layers), subject.run
    )


def field(subject: Subject) -> Workings:
    graph, fields = subject.graph, layers.receptive_fields(_operators(subject), subject.node)
    sheets, panels = [], []
    for place, depth in enumerate(_spaced(len(fields))):
        reach, shares = fields[depth], np.zeros(graph.nodes)
        shares[reach.nodes] = reach.shares
        inner = fields[depth - 1].nodes if depth else np.array([subject.node])
        heard = graph.simple[inner].tocoo()
        pairs = np.column_stack([inner[heard.row], heard.col])
        strokes = [Strokes(pairs, width=1, colour=ORANGE, alpha=0.4)] if len(pairs) <= MOST_STROKES else []
        title, size = counted(depth + 1, "layer"), counted(len(reach.nodes), "node")
        labels = list(map(percent, np.sort(reach.shares)[::-1][:8]))
        caption = f"Through {title}, {subject.name()} hears from {size}"
        sheets.append(heated(caption, shares, strokes=strokes, labels=labels))
        panels.append(Panel(title, f"{size}, {percent(len(reach.nodes) / graph.nodes)} of all", place))
    multiples()
    weights = "trained attention" if "attention_1" in subject.run.inside else "layers' averaging"
    st.caption(
        f"Only these nodes can affect the vector of {literal(subject.name())}. Larger and redder ones have a greater "
        f"share in the {weights}, summed over every path."
    )
    start = len(sheets) - 1
    return Workings(f"field {len(fields)}", subject.node, sheets, panels, start, focus=sheets[start].rows[:20])


def sampled(subject: Subject) -> Workings:
    graph, method = subject.graph, subject.steered
    node, operator, sheets, panels = subject.node, method.operator(graph), [], []
    neighbours = graph.neighbours(node)
    for draw in range(DRAWS):
        first, *further = layers.sampled_hops(operator, node, method.layers, method.neighbours, draw)
        outer = np.vstack([first[:0], *further])
        missed = np.setdiff1d(neighbours, first[:, 1])[:MOST_STROKES]
        strokes = [
            Strokes(np.column_stack([np.full(len(missed), node), missed]), width=1, colour=GREY, dashed=True),
            Strokes(outer[outer[:, 0] != outer[:, 1]][:MOST_STROKES], width=1, colour=BLUE, alpha=0.4),
            Strokes(first[first[:, 1] != node], width=2, colour=VERMILION),
        ]
        heard = np.union1d(np.vstack([first, outer]), node)
        taken = f"{len(strokes[2].pairs)} of {counted(len(neighbours), 'neighbour')}"
        caption = f"Draw {draw + 1}: {subject.name()} samples {taken}, and hears {len(heard):,} in all"
        sheets.append(Sheet(caption, heard[:MOST_POINTS], strokes=strokes))
        panels.append(Panel(f"Draw {draw + 1}", f"{counted(len(heard), 'node')} heard", draw))
    multiples()
    pool = "a node's neighbours" if method.aggregator == "mean" else "a node and its neighbours"
    st.caption(
        f"In every epoch, each layer draws up to {method.neighbours} from {pool}; these are fresh "
        "draws by the same sampler. Red is the node's own sample, blue is theirs, and dashes were left out."
        + (" Lower Neighbours, under More settings, to leave some out." if len(neighbours) < method.neighbours else "")
    )
    return Workings("sampled", node, sheets, panels, focus=np.append(neighbours, node))


def outputs(subject: Subject) -> Workings | None:
    method: Any = subject.method
    if (found := subject.ask(layers.layer_by_layer(subject.run, method), "Drawing the layers…")) is None:
        return None
    points, likeness = found.arrays["points"], found.arrays["likeness"]
    hidden = len(points) - 2
    titles = ["Input", *(f"Layer {number + 1}" for number in range(hidden)), "The vectors"]
    details = ["what it starts from", *(f"likeness {each:.2f}" for each in likeness)]
    rows = np.union1d(sample_rows(subject.graph.nodes, MOST_POINTS), subject.node)
    points = points[:, rows]
    if len(rows) > MANY_POINTS:  # A few hubs, far out, would squeeze the rest into a corner.
        points = points.clip(*np.quantile(points, (0.002, 0.998), axis=1, keepdims=True))
    panels = [Panel(titles[at], details[at], Sheet(rows=rows), points[at]) for at in _spaced(len(points))]
    multiples()
    st.caption(
        f"The PCA of what goes in and of what each hidden layer puts out, with a ring on {literal(subject.name())}. "
        "Likeness is the mean cosine of two nodes; near 1, the layers have smoothed them all into one."
    )
    return Workings("outputs", subject.node, [subject.star()], panels)


def weights(subject: Subject) -> Workings:
    shares = subject.run.inside["layer_attention"]
    own, usual, least = shares[subject.node], shares.mean(axis=0), shares.min()
    sheets, panels = [], []
    for layer in range(len(own)):
        caption = f"The weight that each node gives to layer {layer + 1}"
        sheets.append(heated(caption, shares[:, layer] - least, float(shares.max() - least), fair=True))
        panels.append(Panel(f"Layer {layer + 1}: {percent(own[layer])}", f"mean {percent(usual[layer])}", layer))
    multiples()
    meaning = {
        "lstm": "the LSTM's attention to it",
        "max": "the share of the vector's values for which it gave the maximum",
        "concat": "its share in moving the class scores apart",
    }[subject.run.parameters["combine"]]
    st.caption(
        f"Each layer's weight for {literal(subject.name())}, beside the mean of all nodes. A layer's weight is "
        f"{meaning}. The colours run from yellow at {percent(least)} to red at {percent(shares.max())}."
    )
    return Workings("layer weights", subject.node, sheets, panels, int(own.argmax()))


def kept(subject: Subject) -> Workings:
    survived = subject.run.inside["levels_survived"]
    sheets, panels = [], []
    for level in range(int(survived.max()) + 1):
        rows = np.flatnonzero(survived >= level)
        title, size = f"Level {level}" if level else "The whole graph", counted(len(rows), "node")
        sheets.append(Sheet(f"{title}: {size}", rows[sample_rows(len(rows), 10 * MOST_POINTS)]))
        panels.append(Panel(title, size, level))
    multiples()
    st.caption(
        "On the way down, each level keeps the nodes that score highest on a learnt direction. "
        f"The ring is on {literal(subject.name())}, which is kept by {counted(int(survived[subject.node]), 'level')}."
    )
    return Workings("kept", subject.node, sheets, panels, len(sheets) - 1)

"""A graph convolution on the ten friends, one ingredient at a time, with edges and features that can be edited."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nrl_core.algorithms.neural.shared.operators import normalised
from nrl_core.base.graph import Graph, as_csr
from nrl_core.base.record import Record
from nrl_core.lessons.study import Recipe, Study, bundled
from nrl_core.method import Examples, Inputs

LAYERS, LEARNING_RATE = 3, 0.05
LABELLED = ("John", "Maya")
RECIPE = Recipe("friends", "gae", {"layers": LAYERS, "epochs": 0})
"""The friends have no labels, so Explore shows their untrained convolutions as the encoder of an autoencoder."""
Cells = Sequence[Sequence[int]]


def edited(edges: Cells, marks: Cells) -> Graph:
    """The friends, with each of these edges and feature cells switched on if it was off, and off if it was on."""
    graph = bundled("friends").graph
    adjacency, features = graph.simple.toarray(), as_csr(graph.features).toarray()
    for u, v in edges:
        adjacency[u, v] = adjacency[v, u] = 1 - adjacency[u, v]
    for node, column in marks:
        features[node, column] = 1 - features[node, column]
    return replace(graph, adjacency=as_csr(adjacency), features=features)


def propagate(edges: Cells, marks: Cells) -> Record:
    """The three operators that lead up to a graph convolution, and each one's product with the features."""
    graph = edited(edges, marks)
    adjacency, features = graph.simple.toarray(), np.asarray(graph.features)
    operators = {
        "plain": adjacency,
        "looped": adjacency + np.eye(graph.nodes, dtype=np.float32),
        "normalised": normalised(graph.simple).toarray(),
    }
    products = {f"{name}_product": operator @ features for name, operator in operators.items()}
    return Record(facts={"explore": RECIPE.address}, arrays={"features": features, **operators, **products})


def convolve(edges: Cells, marks: Cells, epochs: int, seed: int) -> Record:
    """Three layers of width two, so that each can be drawn as it is, trained on two people's labels."""
    from nrl_core.algorithms.neural.gcn.tiny import TinyNetwork
    from nrl_core.algorithms.neural.shared.classifier import Classifier
    from nrl_core.backends.training import fit

    graph, start = edited(edges, marks), propagate(edges, marks)
    names = bundled("friends").display_names.tolist()
    examples = Examples(np.array([names.index(name) for name in LABELLED]), np.arange(len(LABELLED)))

    def build() -> Classifier:
        return Classifier(
            TinyNetwork(LAYERS), start.arrays["features"], as_csr(start.arrays["normalised"]), examples, 0
        )

    steps = fit(build, Inputs(graph, len(LABELLED), examples), seed, epochs=epochs, learning_rate=LEARNING_RATE)
    last = deque(steps, maxlen=1)[0]
    assert last.class_scores is not None
    arrays = {**last.inside, "predicted": last.class_scores.argmax(axis=1), "labelled": examples.rows}
    return Record.merge([start, Record(arrays=arrays)])


UNEDITED = {"edges": ((),), "marks": ((),)}
PROPAGATE = Study(propagate, UNEDITED)
CONVOLVE = Study(convolve, {**UNEDITED, "epochs": (0, 5, 10, 20, 50), "seed": (1, 2, 3, 4)})

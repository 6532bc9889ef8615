"""InfoGraph: vectors for whole graphs without labels."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Departure, Info, Inputs, Step
from nrl_core.parameters import Value, number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph


class InfoGraph(Costed):
    """A GIN trained to maximise the mutual information between each graph and its own nodes.

    The other graphs of a batch are the negative examples. A graph's vector is the readouts of all layers, so it has
    `layers` × `dimensions` numbers.
    """

    info = Info(
        title="InfoGraph",
        idea="With no labels, learn a vector for each graph that recognises its own nodes among other graphs' nodes.",
        when="You have many graphs but few or no labels, and want vectors to cluster or to search.",
        paper="Sun, Hoffmann, Verma and Tang, InfoGraph: Unsupervised and Semi-supervised Graph-Level Representation "
        "Learning via Mutual Information Maximization, ICLR 2020",
        equation=r"\max\ \mathbb{E}_{v \in G}\left[\log \sigma\, T(h_v, h_G)\right] + "
        r"\mathbb{E}_{v \notin G}\left[\log\left(1 - \sigma\, T(h_v, h_G)\right)\right]",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "The two networks that compare a node with a graph have two layers and a shortcut, and their product "
                "is divided by their width. The paper's have three layers, and use the plain product."
            ),
            Departure("The layers, epochs and learning rate are fixed. The paper searches them for each data set."),
        ),
    )

    dimensions: int = number(32, 2, 256, "How many numbers each layer adds to a graph's vector.", log=True)
    epochs: int = base.epochs(20)
    learning_rate: float = base.learning_rate(0.01)
    batch_size: int = base.batch_size()
    layers: int = base.layers(3, main=True)
    readout: base.Readout = base.readout("sum", main=True)

    def learner(self, collection: Collection) -> Learner:
        from nrl_core.algorithms.pooling.infograph.model import InfoGraphLearner

        return InfoGraphLearner(
            collection, width=self.dimensions, layers=self.layers, readout=self.readout, batch_size=self.batch_size
        )

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.pooling.shared.collection import Collection
        from nrl_core.backends.training import fit

        collection = Collection(inputs.graph)
        build = partial(self.learner, collection)
        for step in fit(build, inputs, seed, epochs=self.epochs, learning_rate=self.learning_rate):
            yield replace(step, notes=collection.notes)

    def seconds(self, graph: Graph) -> float:
        return costs.infograph(graph, self.layers, self.batch_size).seconds(self, graph)

    def memory(self, graph: Graph) -> float:
        return costs.infograph(graph, self.layers, self.batch_size).memory(self, graph)

    @classmethod
    def lighter(cls, graph: Graph) -> Mapping[str, Value]:
        return costs.halved_training(cls, graph)

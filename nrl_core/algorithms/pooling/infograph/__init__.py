"""InfoGraph: vectors for whole graphs without labels."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.pooling import base
from nrl_core.method import Info, Inputs
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph


class InfoGraph(base.GraphNetwork):
    """A GIN trained to maximise the mutual information between each graph and its own nodes.

    The other graphs of a batch are the negative examples. A graph's vector is the readouts of all layers, so it has
    `layers` × `dimensions` numbers. The critics are one layer shallower than the paper's.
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
    )
    cost = Cost(time=0.7, memory=1.1)

    dimensions: int = number(32, 2, 256, "How many numbers each layer adds to a graph's vector.", log=True)
    epochs: int = base.epochs(20)
    layers: int = base.layers(3, main=True)
    readout: base.Readout = base.readout("sum", main=True)

    def extra_values(self, graph: Graph) -> float:
        return 4 * min(self.batch_size, graph.rows)

    def learner(self, collection: Collection, inputs: Inputs) -> Learner:
        from nrl_core.algorithms.pooling.infograph.model import InfoGraphLearner

        return InfoGraphLearner(
            collection, width=self.dimensions, layers=self.layers, readout=self.readout, batch_size=self.batch_size
        )

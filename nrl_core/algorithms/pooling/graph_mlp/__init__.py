"""The baseline for whole graphs that passes no messages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Departure, Info

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph


class GraphMLP(base.GraphNetwork):
    """One layer on each node's own features, a readout and a classifier.

    Where the nodes have no features it is given their degrees, as in the paper, and that is all it knows of the edges.
    """

    info = Info(
        title="Structure-blind baseline",
        idea="Treat a graph as a bag of nodes and ignore the edges: the score that the other methods have to beat.",
        when="You want to know whether the edges help at all, before you trust a graph classifier's score.",
        paper="Errica, Podda, Bacciu and Micheli, A Fair Comparison of Graph Neural Networks for Graph "
        "Classification, ICLR 2020",
        equation=r"h_G = \mathrm{MLP}\Big(\sum_{v \in G} \mathrm{relu}(W x_v + b)\Big)",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "Molecules and other graphs get the same network: one layer on each node, then the sum. On molecules "
                "the paper sums the raw features first."
            ),
            Departure(
                "Nodes without features get their degree one-hot and its logarithm. The paper gives the degree as one "
                "number."
            ),
            *base.SHARED_DEPARTURES,
        ),
    )

    dimensions: int = base.dimensions(32, main=True)
    readout: base.Readout = base.readout("sum", main=True)

    def encoder(self, collection: Collection) -> GraphEncoder:
        from nrl_core.algorithms.pooling.graph_mlp.model import GraphMLPEncoder

        return GraphMLPEncoder(collection.width, self.dimensions, self.readout)

    def workload(self, graph: Graph) -> costs.Workload:
        return costs.graph_mlp()

"""GIN: message passing that can count."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Departure, Info
from nrl_core.parameters import choice

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph


class GIN(base.GraphNetwork):
    """The graph isomorphism network, which tells apart the same graphs as the Weisfeiler-Lehman test.

    The input and every layer are read out. The paper's GIN-ε is the default, and its GIN-0 is `learn_epsilon=false`.
    """

    info = Info(
        title="GIN",
        idea="Each node sums its neighbours instead of averaging them, so the network can count what it sees.",
        when="You have labelled graphs and want a strong, simple network to try before any pooling.",
        paper="Xu, Hu, Leskovec and Jegelka, How Powerful are Graph Neural Networks?, ICLR 2019",
        equation=r"h_v^{(l+1)} = \mathrm{MLP}\Big((1 + \epsilon)\, h_v^{(l)} + \sum_{u \in N(v)} h_u^{(l)}\Big),\quad "
        r"h_G = \big\Vert_l \sum_v h_v^{(l)}",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "The readouts of the input and of all layers go to one classifier together. The authors give each its "
                "own linear classifier, and add the scores."
            ),
            Departure(
                "Nodes without features get their degree one-hot, up to 48 kinds, and its logarithm. The paper uses "
                "the one-hot degree alone, or a constant."
            ),
            *base.SHARED_DEPARTURES,
        ),
    )

    dimensions: int = base.dimensions(64)
    layers: int = base.layers(4, main=True)
    aggregation: Literal["sum", "mean"] = choice(
        "sum", "A sum knows how many neighbours there are; a mean, which is not GIN, forgets.", main=True
    )
    readout: base.Readout = base.readout("sum", main=True)
    learn_epsilon: bool = choice(True, "Learn how much a node counts beside its neighbours.", label="Learn ε")

    def encoder(self, collection: Collection) -> GraphEncoder:
        from nrl_core.algorithms.pooling.gin.model import GINEncoder

        return GINEncoder(
            collection.width, self.dimensions, self.layers, self.readout, self.aggregation, self.learn_epsilon
        )

    def workload(self, graph: Graph) -> costs.Workload:
        return costs.gin(self.layers)

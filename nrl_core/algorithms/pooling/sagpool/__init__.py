"""SAGPool: keep the nodes that a graph convolution pays most attention to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Departure, Info
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph


class SAGPool(base.GraphNetwork):
    """Self-attention graph pooling.

    The hierarchical form convolves, pools and reads out `levels` times, and adds the readouts. The global form
    convolves `levels` times, joins the outputs and pools once. The scores shown are the gates, from −1 to 1. Nodes
    with equal scores are kept in the file's order.
    """

    info = Info(
        title="SAGPool",
        idea="Score each node by itself and its neighbours, and keep only the best part of the graph.",
        when="A small connected part decides a graph's class, and you want to see which part is kept.",
        paper="Lee, Lee and Kang, Self-Attention Graph Pooling, ICML 2019",
        equation=r"Z = \tanh\left(\hat A X \Theta_{att}\right),\quad i = \mathrm{top}_{\lceil kN \rceil}(Z),\quad "
        r"X' = X_i \odot Z_i,\quad A' = A_{i,i}",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "Each readout is the sum of the kept nodes. The paper joins their mean and their maximum.",
                off={"readout": "mean_and_max"},
            ),
            Departure(
                "Each pooling keeps 70% of the nodes. The paper tries a half and a quarter.",
                off={"ratio": 0.5},
            ),
            Departure("Each convolution is followed by batch normalisation, which the paper does not have."),
            *base.SHARED_DEPARTURES,
        ),
    )

    ratio: float = base.kept_ratio(0.7)
    architecture: Literal["hierarchical", "global"] = choice(
        "hierarchical", "Drop nodes after every layer, or only once after the last.", main=True
    )
    levels: int = number(3, 1, 4, "How many graph convolutions there are.", main=True)
    readout: base.PairedReadout = base.readout("sum")
    learning_rate: float = base.learning_rate(0.005)

    def encoder(self, collection: Collection) -> GraphEncoder:
        from nrl_core.algorithms.pooling.sagpool.model import SAGPoolEncoder

        layers, levels = (1, self.levels) if self.architecture == "hierarchical" else (self.levels, 1)
        return SAGPoolEncoder(collection.width, self.dimensions, layers, levels, self.ratio, self.readout)

    def workload(self, graph: Graph) -> costs.Workload:
        return costs.sagpool(self.levels)

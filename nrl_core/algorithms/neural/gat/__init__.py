"""The graph attention network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import base, costs
from nrl_core.method import Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.neural.shared.network import Network
    from nrl_core.base.graph import Graph


class GAT(base.MessagePassing):
    """The vectors are the last hidden layer after the final attention, so the class scores are linear in them.

    The heads share the dimensions equally, and the layer that scores the classes has one head. Each node attends to
    itself too. Dropout applies to the inputs, the messages and the attention. Input and training are as for GCN.
    """

    info = Info(
        title="GAT",
        idea="Each node averages its neighbours' features, and learns how much attention each neighbour deserves.",
        when="Some neighbours should count for more than others, and you have labels from which to learn which.",
        paper="Veličković et al., Graph Attention Networks, ICLR 2018",
        equation=r"h_v' = \sigma\Big(\sum_{u} \alpha_{vu} W h_u\Big), \quad "
        r"\alpha_{vu} = \operatorname{softmax}_u \operatorname{LeakyReLU}\left(a^\top [W h_v \,\|\, W h_u]\right)",
        uses=frozenset({"features"}),
        presets={"strong_decay": base.STRONG_DECAY | {"learning_rate": 0.01}},
    )
    estimate = costs.GATCost

    heads: int = number(8, 1, 32, "How many separate ways of weighing the neighbours are learnt.", main=True)
    layers: int = base.layers(2, 8)
    learning_rate: float = base.learning_rate(0.02)

    @property
    def width(self) -> int:
        """The dimensions, rounded up so that the heads have equal shares."""
        return -(-self.dimensions // self.heads) * self.heads

    def notes(self, graph: Graph) -> tuple[str, ...]:
        raised = f"Dimensions were raised to {self.width}, so that the {self.heads} heads have equal shares."
        return super().notes(graph) + ((raised,) if self.width != self.dimensions else ())

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.gat.model import GATNetwork

        return GATNetwork(features, self.width, classes, self.layers, self.dropout, self.heads)

"""The graph attention network."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from nrl_core.algorithms.neural import base, costs, defaults, departures
from nrl_core.method import Demo, Departure, Info
from nrl_core.parameters import Value, number

if TYPE_CHECKING:
    from nrl_core.algorithms.neural.shared.network import Network
    from nrl_core.base.graph import Graph


class GAT(base.MessagePassing):
    """The vectors are the last hidden layer after the final attention, so the class scores are linear in them.

    The layer that scores the classes has one head. Each node attends to itself too. By default, words and attention
    are dropped only where at most a fifth of the nodes have training labels; on measurements, attention is dropped only
    with up to 150 training labels. Input and training are as for GCN.
    """

    info = Info(
        title="GAT",
        idea="Each node averages its neighbours' features, and learns how much attention each neighbour deserves.",
        when="Some neighbours should count for more than others, and you have labels from which to learn which.",
        paper="Veličković et al., Graph Attention Networks, ICLR 2018",
        equation=r"h_v' = \Big\Vert_{k=1}^{K} \operatorname{ELU}\Big(\sum_{u} \alpha^k_{vu} W^k h_u + b^k\Big), "
        r"\quad \alpha_{vu} = \operatorname{softmax}_u "
        r"\operatorname{LeakyReLU}\left(a^\top [W h_v \,\|\, W h_u]\right)",
        uses=frozenset({"features"}),
        presets={"strong_decay": base.STRONG_DECAY | {"learning_rate": 0.01}},
        demos={
            "heads": Demo(
                "friends-and-rivals",
                "A person's class is what friends like less what rivals like, and that takes one head for each.",
                values=(1, 2),
                settings={"layers": 1, "start_from": "features", "weight_decay": 0.0002, "dropout": 0.2},
                colour="Right and wrong",
            )
        },
        departures=(
            Departure(
                "It learns four times as fast as the paper's 0.005, and its dropout and weight decay follow the data, "
                "where the paper has 0.6 and 0.0005.",
                off={
                    "learning_rate": 0.005,
                    "dropout": 0.6,
                    "input_dropout": 0.6,
                    "attention_dropout": 0.6,
                    "weight_decay": 0.0005,
                },
            ),
            Departure(
                "The heads share the dimensions, so more heads are narrower ones. In the paper each head has 8 of its "
                "own."
            ),
            *departures.OF_CLASSIFIERS,
        ),
    )
    estimate = costs.GATCost

    heads: int = number(8, 1, 32, "How many separate ways of weighing the neighbours are learnt.", main=True)
    layers: int = base.layers(2, 8)
    attention_dropout: float = number(
        0.6, 0, 0.9, "The share of the attention, and of the messages' values, hidden at random in each update."
    )
    learning_rate: float = base.learning_rate(0.02)

    @property
    def width(self) -> int:
        return base.shared_out(self.dimensions, self.heads)

    def notes(self, graph: Graph) -> tuple[str, ...]:
        return super().notes(graph) + base.shared_out_notes(self.dimensions, self.heads)

    def suited_defaults(self, graph: Graph, training_labels: int) -> dict[str, Value]:
        """Dropping attention guards against scarce labels, and otherwise hides the neighbours that a rule needs."""
        found = super().suited_defaults(graph, training_labels)
        is_words = defaults.feature_kind(graph) == "words" and self.start == "features"
        if is_words and training_labels > defaults.PLENTIFUL_SHARE * graph.nodes:
            return found | {"input_dropout": 0, "attention_dropout": 0}
        guards = self.can_spare_inputs(graph) or training_labels <= defaults.FEW_LABELS
        return found | {"attention_dropout": self.dropout if guards else 0}

    @classmethod
    def restated(cls, parameters: Mapping[str, Any], training_labels: int) -> dict[str, Any]:
        found = super().restated(parameters, training_labels)
        return found | {"attention_dropout": parameters["dropout"]} if defaults.is_former(parameters) else found

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.gat.model import GATNetwork

        return GATNetwork(
            features, self.width, classes, self.layers, self.stacking(), self.heads, self.attention_dropout
        )

"""The graph autoencoder, plain and variational."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from nrl_core.algorithms.neural import base, costs, defaults, departures
from nrl_core.method import Departure, Info, Inputs, TargetMatrix, Trained
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph, Matrix


class GAE(base.Neural):
    """A GCN whose hidden layers are twice as wide as its vectors, with the dot product as the decoder.

    The variational form adds the Kullback–Leibler term with the paper's weight, and its vectors are the means. Features
    are prepared as for DGI.
    """

    info = Info(
        title="Graph autoencoder",
        idea="Without labels, a GCN learns vectors whose dot products say which nodes are linked.",
        when="You want to predict missing links, above all where the nodes have features.",
        paper="Kipf and Welling, Variational Graph Auto-Encoders, NeurIPS Bayesian Deep Learning Workshop 2016",
        equation=r"Z = \operatorname{GCN}(X, A), \quad \hat A = \sigma\left(Z Z^\top\right)",
        uses=frozenset({"weights", "features"}),
        departures=(
            Departure(
                "It is four times as wide as the paper's 32 and 16, uses dropout, and trains more gently than 200 "
                "epochs at 0.01.",
                off={"dimensions": 16, "dropout": 0, "input_dropout": 0, "epochs": 200, "learning_rate": 0.01},
            ),
            Departure(
                "Each epoch scores the edges, or a sample of them in a large graph, and as many random pairs, so that "
                "time and memory stay linear. The paper scores every pair of nodes."
            ),
            *departures.OF_ENCODERS,
        ),
    )
    estimate = costs.GAECost
    views = ("matrices",)

    dimensions: int = base.dimensions(64)
    variational: bool = choice(False, "Give each node a cloud of likely vectors, and show its centre.", main=True)
    layers: int = base.layers(2, 8, main=False)
    epochs: int = number(
        100, 0, 1000, "How many times training goes over the graph; 0 leaves the weights random.", main=True
    )
    learning_rate: float = base.learning_rate(0.003)
    dropout: float = base.dropout(0.3)
    input_dropout: float = base.input_dropout(0.3)
    skip: bool = base.skip()
    start_from: base.Start = base.start_from()

    def suited_defaults(self, graph: Graph, training_labels: int) -> dict[str, Value]:
        return super().suited_defaults(graph, training_labels) | {
            "dropout": round(type(self)().dropout * defaults.dropout_factor(self.layers), 2),
            "input_dropout": self.dropout,
        }

    @classmethod
    def restated(cls, parameters: Mapping[str, Any], training_labels: int) -> dict[str, Any]:
        return {**parameters, **(defaults.former_dropout(parameters) if defaults.is_former(parameters) else {})}

    def learner(self, inputs: Inputs, features: Matrix) -> Learner:
        from nrl_core.algorithms.neural.gae.model import EdgeAutoencoder
        from nrl_core.algorithms.neural.gcn.model import GCNNetwork
        from nrl_core.algorithms.neural.shared.network import Stacking
        from nrl_core.algorithms.neural.shared.operators import normalised
        from nrl_core.algorithms.neural.shared.receptive_field import Field

        outputs = self.dimensions * (2 if self.variational else 1)
        stacking = Stacking(self.dropout, self.input_dropout, self.skip)
        network = GCNNetwork(features.shape[1], 2 * self.dimensions, outputs, self.layers, stacking)
        field = Field.whole(features, normalised(inputs.graph.simple), self.layers)
        return EdgeAutoencoder(network, field, inputs.graph.pairs, self.variational)

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix:
        Z = trained.vectors
        return TargetMatrix("Edges", trained.graph.simple.sign(), "Chance of an edge", Z, Z.T, logistic=True)

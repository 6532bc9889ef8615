"""A multilayer perceptron: the baseline that ignores the edges."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import base, costs, defaults, departures
from nrl_core.method import Departure, Info
from nrl_core.parameters import Value, number

if TYPE_CHECKING:
    import numpy as np
    from scipy.sparse import csr_array

    from nrl_core.algorithms.neural.shared.network import Network
    from nrl_core.base.graph import Graph, Matrix


class MLP(base.MessagePassing):
    """A GCN on a graph with no edges, so the gap between the two is what the edges add.

    Where the nodes have no features, its one input is each node's number of neighbours.
    """

    info = Info(
        title="MLP",
        idea="A baseline that classifies each node from its own features alone, to show what the edges add.",
        when="You want to know whether the edges help at all, before you trust a graph network's score.",
        paper="Rumelhart, Hinton and Williams, Learning Representations by Back-Propagating Errors, Nature 1986",
        equation=r"H^{(l+1)} = \operatorname{ReLU}\left(H^{(l)} W^{(l)} + b^{(l)}\right)",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "It is trained as GCN is, with ReLU, cross-entropy and Adam. The paper has sigmoids, squared error "
                "and momentum."
            ),
            Departure(
                "It uses dropout and weight decay, which follow the data. The paper uses neither.",
                off={"dropout": 0, "input_dropout": 0, "weight_decay": 0},
            ),
            departures.AVERAGED_WEIGHTS,
            departures.SCALED_FEATURES,
            departures.BEST_EPOCH,
        ),
    )
    estimate = costs.MLPCost
    views = ()

    layers: int = number(
        2, 2, 8, "How many dense layers there are, the one that scores the classes included.", main=True
    )

    def suited_defaults(self, graph: Graph, training_labels: int) -> dict[str, Value]:
        """A baseline for what the edges add must not read them."""
        return super().suited_defaults(graph, training_labels) | {"start_from": "features"}

    def can_spare_inputs(self, graph: Graph) -> bool:
        reads_degree = self.start_from == "features" and defaults.feature_kind(graph) == "none"
        return super().can_spare_inputs(graph) and not reads_degree

    def started_from(self, graph: Graph, inside: Mapping[str, np.ndarray]) -> base.Start:
        return "features" if self.start_from == "features" else super().started_from(graph, inside)

    def notes(self, graph: Graph) -> tuple[str, ...]:
        if self.start_from == "features" and defaults.feature_kind(graph) == "none":
            return ("The nodes have no features that differ, so the input is each node's number of neighbours.",)
        return super().notes(graph)

    def features(self, graph: Graph, seed: int) -> Matrix:
        from nrl_core.backends.features import degree_column, has_features

        if self.start_from == "features" and not has_features(graph):
            return degree_column(graph.simple)
        return super().features(graph, seed)

    def operator(self, graph: Graph) -> csr_array:
        from scipy import sparse

        return sparse.eye_array(graph.nodes, format="csr")

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.gcn.model import GCNNetwork

        return GCNNetwork(features, self.dimensions, classes, self.layers, self.stacking())

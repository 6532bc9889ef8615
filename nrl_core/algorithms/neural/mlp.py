"""A multilayer perceptron: the baseline that ignores the edges."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import base, costs
from nrl_core.method import Info
from nrl_core.parameters import number

if TYPE_CHECKING:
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
        equation=r"H^{(l+1)} = \sigma\left(H^{(l)} W^{(l)} + b^{(l)}\right)",
        uses=frozenset({"features"}),
    )
    estimate = costs.MLPCost
    views = ()

    layers: int = number(
        2, 2, 8, "How many dense layers there are, the one that scores the classes included.", main=True
    )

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

        return GCNNetwork(features, self.dimensions, classes, self.layers, self.dropout)

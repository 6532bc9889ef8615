"""The graph convolutional network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import base
from nrl_core.method import Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.neural.shared.network import Network


class GCN(base.MessagePassing):
    """The vectors are the last hidden layer after the final averaging, so the class scores are linear in them.

    With zero epochs it needs no labels and shows what random weights and averaging alone can do; start from identity to
    see that without any help from features.

    These hold for all the neural node classifiers. Edges count in both directions. Each feature is freed of its unit,
    and a graph without features gets up to 64 eigenvectors and the degree. The weights are a running mean over recent
    epochs, taken at the epoch that does best on validation labels. Weight decay falls in proportion beyond 150 training
    labels; beyond three layers it falls steeply and the hidden layers' dropout is thinned, so that a deep network still
    trains. Self-training, off by default, adds a loss between each node's prediction under dropout and its sharpened
    prediction without.
    """

    info = Info(
        title="GCN",
        idea="Each node repeatedly averages its neighbours' features, through weights learnt from a few labels.",
        when="Nodes have features and a few labels, and linked nodes tend to share a class; try this first.",
        paper="Kipf and Welling, Semi-Supervised Classification with Graph Convolutional Networks, ICLR 2017",
        equation=r"H^{(l+1)} = \sigma\left(\tilde D^{-1/2} (A + I) \tilde D^{-1/2} H^{(l)} W^{(l)}\right)",
        uses=frozenset({"weights", "features"}),
        lengths_follow_degree=True,
        presets=base.PRESETS,
    )

    layers: int = base.layers(2, 32)
    epochs: int = number(200, 0, 1000, "How many times training goes over the graph; 0 needs no labels.", main=True)
    dropout: float = base.dropout(0.8)

    @property
    def supervised(self) -> bool:
        return self.epochs > 0

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.gcn.model import GCNNetwork

        return GCNNetwork(features, self.dimensions, classes, self.layers, self.dropout)

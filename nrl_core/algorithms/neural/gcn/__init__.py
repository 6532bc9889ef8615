"""The graph convolutional network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import base, departures
from nrl_core.method import Departure, Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.neural.shared.network import Network


class GCN(base.MessagePassing):
    """The vectors are the last hidden layer after the final averaging, so the class scores are linear in them.

    With zero epochs it needs no labels and shows what random weights and averaging alone can do; start from identity to
    see that without any help from features.

    The rest holds for all the neural node classifiers. The defaults listed here are those for a bag of words with up to
    150 training labels, and the data moves them: inputs are dropped only where they are 200 or more sparse words, or
    made from the edges; weight decay falls in proportion to the labels beyond 150; beyond three layers it falls steeply
    and dropout is thinned, so that a deep network still trains; and with up to 32 values per node, a trial of 40 epochs
    chooses what to start from. The page's controls and a run's parameters show the values that were used.

    With skip connections each layer adds a linear map of its input and normalises its rows, a dense layer scores the
    classes, and the default is three layers. Self-training, off by default, adds a loss between each node's prediction
    under dropout and its sharpened prediction without.
    """

    info = Info(
        title="GCN",
        idea="Each node repeatedly averages its neighbours' features, through weights learnt from a few labels.",
        when="Nodes have features and a few labels, and linked nodes tend to share a class; try this first.",
        paper="Kipf and Welling, Semi-Supervised Classification with Graph Convolutional Networks, ICLR 2017",
        equation=r"H^{(l+1)} = \operatorname{ReLU}\left(\tilde D^{-1/2} (A + I) \tilde D^{-1/2} H^{(l)} W^{(l)} "
        r"+ b^{(l)}\right)",
        uses=frozenset({"weights", "features"}),
        lengths_follow_degree=True,
        presets=base.PRESETS,
        departures=(
            Departure(
                "It is wider than the paper's 16 dimensions, and its dropout and weight decay follow the data, where "
                "the paper has 0.5 and 0.0005.",
                off={"dimensions": 16, "dropout": 0.5, "input_dropout": 0.5, "weight_decay": 0.0005},
            ),
            Departure("Each layer has a bias, and weight decay applies to every layer, not only to the first."),
            *departures.OF_CLASSIFIERS,
        ),
    )

    layers: int = base.layers(2, 32)
    epochs: int = number(200, 0, 1000, "How many times training goes over the graph; 0 needs no labels.", main=True)
    dropout: float = base.dropout(0.8)
    input_dropout: float = base.input_dropout(0.8)

    @property
    def supervised(self) -> bool:
        return self.epochs > 0

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.gcn.model import GCNNetwork

        return GCNNetwork(features, self.dimensions, classes, self.layers, self.stacking())

"""The jumping knowledge network."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.neural import base, costs, departures
from nrl_core.method import Departure, Info
from nrl_core.parameters import choice

if TYPE_CHECKING:
    from nrl_core.algorithms.neural.shared.network import Network


class JKNet(base.MessagePassing):
    """Graph convolutions, of which a linear classifier sees every one. The vectors are what that classifier reads.

    With concatenation they are layers × dimensions long. With the LSTM, each node gets its own attention over the
    layers. Input and training are as for GCN, except that self-training, which the paper lacks, is on by default: it
    does better on validation labels. The labels_only preset turns it off, and is twice as quick. On a
    large graph it is off by default.
    """

    info = Info(
        title="JK-Net",
        idea="A deep GCN in which each node's vector draws on every layer, so that near and far views both survive.",
        when="You need many layers, or nodes in dense and in sparse parts of the graph need different reach.",
        paper="Xu et al., Representation Learning on Graphs with Jumping Knowledge Networks, ICML 2018",
        equation=r"H^{(l)} = \operatorname{ReLU}\left(\hat A H^{(l-1)} W^{(l)} + b^{(l)}\right), \quad "
        r"z_v = \operatorname{combine}\left(h_v^{(1)}, \dots, h_v^{(L)}\right)",
        uses=frozenset({"weights", "features"}),
        lengths_follow_degree=True,
        presets={
            "labels_only": {"self_training": 0},
            "shallow": {"layers": 2, "combine": "concat", "weight_decay": 0.01},
        },
        departures=(
            Departure(
                "It also learns from its own guesses at the missing labels. The paper learns from the labels alone.",
                off={"self_training": 0},
            ),
            Departure(
                "Its dropout and weight decay follow the data, where the paper has 0.5 and 0.0005, and it learns "
                "twice as fast.",
                off={"dropout": 0.5, "input_dropout": 0.5, "weight_decay": 0.0005, "learning_rate": 0.005},
            ),
            *departures.OF_CLASSIFIERS,
        ),
    )
    estimate = costs.JKNetCost
    when_large = MappingProxyType({"self_training": 0})

    layers: int = base.layers(3, 16)
    combine: Literal["concat", "max", "lstm"] = choice(
        "max", "Lay the layers side by side, take the largest of each value, or let an LSTM weigh them.", main=True
    )
    weight_decay: float = base.weight_decay(0.005)
    self_training: float = base.self_training(1)

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.jknet.model import JumpingNetwork

        return JumpingNetwork(features, self.dimensions, classes, self.layers, self.combine, self.stacking())

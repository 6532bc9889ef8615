"""Deep Graph Infomax."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.neural import base
from nrl_core.method import Info, Inputs
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.backends.training import Learner
    from nrl_core.graph import Matrix


class DGI(base.OverEdges):
    """One layer of weights and a PReLU, trained to tell each real node from a corrupted one given the graph's summary.

    The encoder averages over two hops by default, which does better on validation labels than the paper's one. It
    trains for a fixed number of epochs. Edges count in both directions, and features are prepared as for GCN.
    """

    info = Info(
        title="DGI",
        idea="Without labels, a GCN learns to tell real neighbourhoods from ones whose features were shuffled.",
        when="Nodes have features but few or no labels, and one set of vectors should serve several tasks.",
        paper="Veličković et al., Deep Graph Infomax, ICLR 2019",
        equation=r"\max \sum_v \log \sigma(h_v^\top W s) + \log\left(1 - \sigma(\tilde h_v^\top W s)\right), "
        r"\quad s = \sigma\Big(\frac1n \sum_v h_v\Big)",
        uses=frozenset({"weights", "features"}),
        presets={"three_hops": {"hops": 3, "epochs": 40, "learning_rate": 0.0005}, "narrow": {"dimensions": 256}},
    )
    cost = Cost(memory=0.85)

    dimensions: int = base.dimensions(512)
    encoder: Literal["gcn", "mean"] = choice(
        "gcn", "Weigh neighbours by both ends' degrees as a GCN does, or take their plain mean.", main=True
    )
    hops: int = number(
        2, 1, 8, "How many times the encoder averages over neighbours; the paper does so once.", main=True
    )
    epochs: int = base.epochs(100)
    learning_rate: float = base.learning_rate(0.001)
    dropout: float = base.dropout(0)

    def learner(self, inputs: Inputs, features: Matrix) -> Learner:
        from nrl_core.backends.neural.infomax import Infomax
        from nrl_core.backends.neural.operators import averaging, normalised

        operator = (normalised if self.encoder == "gcn" else averaging)(inputs.graph.simple)
        return Infomax(features, operator, self.dimensions, self.hops, self.dropout)

"""Deep Graph Infomax."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.costs import LARGE_NODES
from nrl_core.algorithms.neural import base, costs, departures
from nrl_core.method import Departure, Info, Inputs
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph, Matrix

JUDGED_NODES = 4000


class DGI(base.Neural):
    """One layer of weights and a PReLU, trained to tell each real node from a corrupted one given the graph's summary.

    Features are prepared as for GCN. With up to 32 values per node, the spectral embedding is read beside them.
    """

    info = Info(
        title="DGI",
        idea="Without labels, a GCN learns to tell real neighbourhoods from ones whose features were shuffled.",
        when="Nodes have features but few or no labels, and one set of vectors should serve several tasks.",
        paper="Veličković et al., Deep Graph Infomax, ICLR 2019",
        equation=r"H = \operatorname{PReLU}(\hat A^k X \Theta + b), "
        r"\quad s = \sigma\Big(\frac1n \sum_v h_v\Big), \quad "
        r"\max \sum_v \log \sigma(h_v^\top W s) + \log\left(1 - \sigma(\tilde h_v^\top W s)\right)",
        uses=frozenset({"weights", "features"}),
        presets={"three_hops": {"hops": 3, "epochs": 40, "learning_rate": 0.0005}, "narrow": {"dimensions": 256}},
        departures=(
            Departure(
                "The encoder averages over two hops, which does better on validation labels. The paper's averages "
                "over one.",
                off={"hops": 1},
            ),
            Departure("On a large graph, each epoch's loss looks at a sample of the nodes.", off={"judged_share": 1}),
            Departure("It trains for a fixed number of epochs. The paper stops when the loss no longer falls."),
            *departures.OF_ENCODERS,
        ),
    )
    estimate = costs.DGICost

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
    start_from: base.Start = base.start_from()
    judged_share: float = number(
        1, 0.001, 1, "The share of the nodes, drawn anew each epoch, that the loss looks at.", log=True
    )

    @classmethod
    def lighter(cls, graph: Graph) -> Mapping[str, Value]:
        return {"judged_share": max(round(JUDGED_NODES / graph.nodes, 3), 0.001)} if graph.nodes > LARGE_NODES else {}

    def learner(self, inputs: Inputs, features: Matrix) -> Learner:
        from nrl_core.algorithms.neural.dgi.model import Infomax
        from nrl_core.algorithms.neural.shared.operators import averaging, normalised

        operator = (normalised if self.encoder == "gcn" else averaging)(inputs.graph.simple)
        return Infomax(features, operator, self.dimensions, self.hops, self.dropout, self.judged_share)

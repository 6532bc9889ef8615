"""GraphSAGE."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, cast

from nrl_core.algorithms.neural import base, costs
from nrl_core.method import Info, Inputs, Step
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from nrl_core.algorithms.neural.graphsage.unsupervised import WalkContrast
    from nrl_core.algorithms.neural.shared.classifier import Classifier
    from nrl_core.algorithms.neural.shared.network import Network
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph, Matrix


class GraphSAGE(base.MessagePassing):
    """The mean aggregator averages the node together with its neighbours; the others keep the node's own row apart.

    Neighbours are sampled afresh for each layer and epoch, without replacement, and all the labelled nodes form one
    batch. After training, the mean and pooling aggregators hear every neighbour, and the LSTM an evenly spaced sample.
    Unlike in the paper, only the unsupervised vectors are scaled to length 1. The unsupervised loss pulls each node
    towards the next four on a random walk, and pushes it from a sample that all nodes share.

    Unseen nodes, with their edges and features, take no part in training; they are drawn from those whose labels are
    not used. Where there are no features, an unseen node's are the mean of its seen neighbours'. Input and training are
    otherwise as for GCN.
    """

    info = Info(
        title="GraphSAGE",
        idea="It learns how to summarise a sample of any node's neighbours, so it can embed nodes that it never saw.",
        when="New nodes keep arriving and must be embedded without retraining, or hubs have too many neighbours.",
        paper="Hamilton, Ying and Leskovec, Inductive Representation Learning on Large Graphs, NeurIPS 2017",
        equation=r"h_v' = \sigma\left(W \cdot \operatorname{aggregate}\left(h_v, \{h_u : u \in S(v)\}\right)\right)",
        uses=frozenset({"features"}),
        presets=base.PRESETS,
    )
    estimate = costs.SageCost
    views = ("receptive_field", "sampled_neighbours")

    dimensions: int = base.dimensions(64, main=False)
    aggregator: Literal["mean", "pool", "lstm"] = choice(
        "mean", "Average the neighbours, take the largest of each value, or read them in turn with an LSTM.", main=True
    )
    loss: Literal["supervised", "unsupervised"] = choice(
        "supervised", "Learn from the labels, or from which nodes meet on short random walks.", main=True
    )
    unseen: float = number(
        0, 0, 0.8, "The share of nodes kept out of training and embedded only afterwards.", main=True
    )
    neighbours: int = number(25, 1, 50, "How many neighbours each node samples at each layer.")
    layers: int = base.layers(2, 4, main=False)
    dropout: float = base.dropout(0.8)
    negatives: int = number(5, 1, 20, "How many random nodes the unsupervised loss pushes away for each one it pulls.")

    @property
    def supervised(self) -> bool:
        return self.loss == "supervised"

    def operator(self, graph: Graph) -> csr_array:
        from nrl_core.algorithms.neural.shared.operators import averaging

        return averaging(graph.simple.sign())

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.graphsage.model import SageNetwork

        outputs = classes if self.supervised else self.dimensions
        return SageNetwork(
            features, self.dimensions, outputs, self.layers, self.dropout, self.aggregator, self.neighbours
        )

    def learner(self, inputs: Inputs, features: Matrix) -> Classifier | WalkContrast:
        if self.supervised:
            return cast("Classifier", super().learner(inputs, features))
        from nrl_core.algorithms.neural.graphsage.unsupervised import WalkContrast

        return WalkContrast(self.network(features.shape[1], 0), features, self.operator(inputs.graph), self.negatives)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        if not self.unseen:
            return super().steps(inputs, seed)
        from nrl_core.algorithms.neural.graphsage.inductive import Inductive, choose_seen, restricted
        from nrl_core.algorithms.neural.shared.receptive_field import Field
        from nrl_core.backends.features import inductive_features

        graph = inputs.graph
        wanted = max(round(self.unseen * graph.nodes), 1)
        seen = choose_seen(inputs, wanted, seed)
        known, features = restricted(inputs, seen), inductive_features(self.source(graph), seen, seed)
        unseen = graph.nodes - known.graph.nodes
        note = f"{unseen:,} of the {graph.nodes:,} nodes were embedded only after training"
        note += "." if unseen == wanted else f"; training needs the rest, so it could not be {wanted:,}."

        def build() -> Learner:
            whole = Field.whole(features, self.operator(graph), self.layers)
            return Inductive(self.learner(known, features[seen]), seen, whole)

        return self.fit(build, known, seed, (*self.notes(graph), note))

"""GraphSAGE."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, cast

from nrl_core.algorithms.neural import base, costs, defaults, departures
from nrl_core.method import Departure, Info, Inputs, Step, Trained
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    import numpy as np
    from scipy.sparse import csr_array

    from nrl_core.algorithms.neural.graphsage.unsupervised import WalkContrast
    from nrl_core.algorithms.neural.shared.classifier import Classifier
    from nrl_core.algorithms.neural.shared.network import Network
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph, Matrix


class GraphSAGE(base.MessagePassing):
    """Each layer lays a node's own row beside the aggregate of its neighbours'; the gcn aggregator averages them.

    Neighbours are sampled afresh for each layer and epoch. With the mean aggregator, the vectors are the average of a
    node's last hidden row and its neighbours' mean. The unsupervised loss pulls each node towards the next four on a
    random walk, and pushes it from a sample of all nodes.

    Unseen nodes, with their edges and features, take no part in training; they are drawn from those whose labels are
    not used. Where there are no features, an unseen node's are the mean of its seen neighbours'. Input and training are
    otherwise as for GCN.
    """

    info = Info(
        title="GraphSAGE",
        idea="It learns how to summarise a sample of any node's neighbours, so it can embed nodes that it never saw.",
        when="New nodes keep arriving and must be embedded without retraining, or hubs have too many neighbours.",
        paper="Hamilton, Ying and Leskovec, Inductive Representation Learning on Large Graphs, NeurIPS 2017",
        equation=r"h_v' = \operatorname{ReLU}\left(W \left[h_v \,\|\, "
        r"\operatorname{aggregate}\{h_u : u \in S(v)\}\right] + b\right)",
        uses=frozenset({"features"}),
        presets={
            **base.PRESETS,
            "averaged": {"aggregator": "gcn"},
            "averaged_strong_decay": {"aggregator": "gcn", **base.STRONG_DECAY},
        },
        departures=(
            Departure(
                "It uses dropout and weight decay, which follow the data. The paper uses neither.",
                off={"dropout": 0, "input_dropout": 0, "weight_decay": 0},
            ),
            Departure(
                "Only the unsupervised vectors are scaled to length 1, and the last layer scores the classes itself. "
                "The paper scales every layer's output, and has a dense layer on top."
            ),
            Departure(
                "All the labelled nodes form one batch, every layer samples as many neighbours, and none is drawn "
                "twice. After training, all neighbours are heard, except by the LSTM. The paper draws 25 and 10, "
                "repeating where there are too few."
            ),
            Departure("The pooling and LSTM aggregators count a node among its own neighbours."),
            Departure(
                "The unsupervised loss sharpens its dot products fourfold, and all nodes share one sample of negatives."
            ),
            *departures.OF_CLASSIFIERS,
        ),
    )
    estimate = costs.SageCost
    views = ("receptive_field", "sampled_neighbours")

    dimensions: int = base.dimensions(64, main=False)
    aggregator: Literal["mean", "pool", "lstm", "gcn"] = choice(
        "mean",
        "Average the neighbours, take each value's largest, read them with an LSTM, or average the node in too.",
        main=True,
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
    input_dropout: float = base.input_dropout(0.8)
    negatives: int = number(5, 1, 20, "How many random nodes the unsupervised loss pushes away for each one it pulls.")

    @property
    def supervised(self) -> bool:
        return self.loss == "supervised"

    def suited_defaults(self, graph: Graph, training_labels: int) -> dict[str, Value]:
        # A trial would let the unseen nodes sway the training.
        start = defaults.start(graph, can_try=self.supervised and not self.unseen)
        return super().suited_defaults(graph, training_labels if self.supervised else 0) | {"start_from": start}

    @classmethod
    def restated(cls, parameters: Mapping[str, Any], training_labels: int) -> dict[str, Any]:
        """Up to release 0.2.0, the mean aggregator was the GCN variant."""
        found = super().restated(parameters, training_labels)
        averaged = defaults.is_former(parameters) and parameters.get("aggregator") == "mean"
        return found | {"aggregator": "gcn"} if averaged else found

    def operator(self, graph: Graph) -> csr_array:
        from nrl_core.algorithms.neural.shared.operators import averaging, neighbour_mean

        return (neighbour_mean if self.aggregator == "mean" else averaging)(graph.simple.sign())

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.graphsage.model import SageNetwork

        outputs = classes if self.supervised else self.dimensions
        return SageNetwork(
            features, self.dimensions, outputs, self.layers, self.stacking(), self.aggregator, self.neighbours
        )

    def learner(self, inputs: Inputs, features: Matrix) -> Classifier | WalkContrast:
        if self.supervised:
            return cast("Classifier", super().learner(inputs, features))
        from nrl_core.algorithms.neural.graphsage.unsupervised import WalkContrast

        return WalkContrast(self.network(features.shape[1], 0), features, self.operator(inputs.graph), self.negatives)

    def trained_input(self, trained: Trained) -> Matrix:
        if not self.unseen:
            return super().trained_input(trained)
        return self.inductive_input(trained.graph, ~trained.inside["unseen"], trained.seed)

    def inductive_input(self, graph: Graph, seen: np.ndarray, seed: int) -> Matrix:
        from nrl_core.backends.features import inductive_features

        return inductive_features(self.source(graph), seen, seed, with_structure=self.start in ("both", "trial"))

    def restored(self, inputs: Inputs, trained: Trained, weights: Mapping[str, np.ndarray]) -> object | None:
        """`Inductive` holds the learner under that name."""
        return super().restored(
            inputs, trained, {name.removeprefix("learner."): each for name, each in weights.items()}
        )

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        if not self.unseen:
            return super().steps(inputs, seed)
        from nrl_core.algorithms.neural.graphsage.inductive import Inductive, choose_seen, restricted
        from nrl_core.algorithms.neural.shared.receptive_field import Field

        graph = inputs.graph
        wanted = max(round(self.unseen * graph.nodes), 1)
        seen = choose_seen(inputs, wanted, seed)
        known = restricted(inputs, seen)
        features = self.inductive_input(graph, seen, seed)
        unseen = graph.nodes - known.graph.nodes
        note = f"{unseen:,} of the {graph.nodes:,} nodes were embedded only after training"
        note += "." if unseen == wanted else f"; training needs the rest, so it could not be {wanted:,}."

        def build() -> Learner:
            whole = Field.whole(features, self.operator(graph), self.layers)
            return Inductive(self.learner(known, features[seen]), seen, whole)

        return self.fit(build, known, seed, (*self.notes(graph), note))

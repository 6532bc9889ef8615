"""What the neural methods share: their training settings, their input and the call to the training loop."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.neural.costs import NetworkCost
from nrl_core.method import Inputs, Step
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from nrl_core.algorithms.neural.shared.network import Network
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph, Matrix

Start = Literal["features", "structure", "identity"]
STRONG_DECAY: dict[str, Value] = {"weight_decay": 0.01, "dropout": 0.5}
SELF_TRAINING: dict[str, Value] = {"self_training": 1, "weight_decay": 0.005, "dropout": 0.6}
PRESETS = {"strong_decay": STRONG_DECAY, "self_training": SELF_TRAINING}
FEW_LABELS, FEW_LAYERS = 150, 3
SMOOTHING = 0.97
"""The weights that are validated and shown are a running mean over about the last 30 epochs."""


def dimensions(default: int, *, main: bool = True) -> Any:
    return number(default, 2, 512, "How many numbers describe each node.", main=main, log=True)


def layers(default: int, most: int, *, main: bool = True) -> Any:
    return number(default, 1, most, "How many hops away a node hears from; too many blur nodes together.", main=main)


def epochs(default: int) -> Any:
    return number(default, 1, 1000, "How many times training goes over the graph.", main=True)


def learning_rate(default: float) -> Any:
    return number(default, 0.0001, 0.1, "How far each update moves the weights.", log=True)


def weight_decay(default: float) -> Any:
    return number(default, 0, 0.05, "How hard the weights are pulled towards zero, against overfitting.")


def dropout(default: float) -> Any:
    return number(default, 0, 0.9, "The share of values hidden at random in each update, against overfitting.")


def self_training(default: float) -> Any:
    return number(default, 0, 2, "How much it also learns from its own guesses at missing labels; the paper does not.")


def start_from() -> Any:
    about = "What the first layer reads: the nodes' features, their places in the graph, or only who is who."
    return choice("features", about)


class Neural(Costed):
    """A model of the nodes' features, trained by gradient descent."""

    estimate: ClassVar[type[NetworkCost]] = NetworkCost

    dimensions: int = dimensions(64)
    epochs: int = epochs(200)
    learning_rate: float = learning_rate(0.01)
    weight_decay: float = weight_decay(0)

    @abstractmethod
    def learner(self, inputs: Inputs, features: Matrix) -> Learner: ...

    @property
    def start(self) -> Start:
        """What the first layer reads. A model that passes messages offers the choice as `start_from`."""
        return getattr(self, "start_from", "features")

    def source(self, graph: Graph) -> Graph:
        """The graph with the chosen features."""
        from scipy import sparse

        if self.start == "identity":
            return replace(graph, features=sparse.eye_array(graph.nodes, format="csr"))
        return graph if self.start == "features" else replace(graph, features=None)

    def features(self, graph: Graph, seed: int) -> Matrix:
        from nrl_core.backends.features import node_features

        return node_features(self.source(graph), seed)

    def notes(self, graph: Graph) -> tuple[str, ...]:
        from nrl_core.backends.features import has_features

        if self.start != "features":
            return () if graph.features is None else (f"Starting from {self.start} ignores the nodes' features.",)
        if has_features(graph):
            return ()
        return ("The nodes have no features that differ, so some were made from the edges.",)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        features = self.features(inputs.graph, seed)
        return self.fit(lambda: self.learner(inputs, features), inputs, seed, self.notes(inputs.graph))

    def seconds(self, graph: Graph) -> float:
        return self.estimate(self, self.source(graph)).seconds()

    def memory(self, graph: Graph) -> float:
        return self.estimate(self, self.source(graph)).memory()

    def decay(self, inputs: Inputs) -> float:
        return self.weight_decay

    def fit(self, build: Callable[[], Learner], inputs: Inputs, seed: int, notes: tuple[str, ...]) -> Iterator[Step]:
        from nrl_core.backends.training import fit

        rate, decay = self.learning_rate, self.decay(inputs)
        for step in fit(
            build, inputs, seed, epochs=self.epochs, learning_rate=rate, weight_decay=decay, smoothing=SMOOTHING
        ):
            yield replace(step, notes=notes + step.notes)


class MessagePassing(Neural):
    """Layers that pass messages along the edges, trained to classify the labelled nodes. A subclass gives `network`."""

    views = ("receptive_field",)

    weight_decay: float = weight_decay(0.002)
    dropout: float = dropout(0.6)
    self_training: float = self_training(0)
    start_from: Start = start_from()

    @property
    def supervised(self) -> bool:
        return True

    @abstractmethod
    def network(self, features: int, classes: int) -> Network: ...

    def notes(self, graph: Graph) -> tuple[str, ...]:
        guessing = "It also learnt from its own guesses at missing labels; set self-training to 0 for the paper's loss."
        return super().notes(graph) + ((guessing,) if self.self_training and self.supervised else ())

    def decay(self, inputs: Inputs) -> float:
        """Weight decay stands in for missing labels, and at full strength it would shrink a deep stack to nothing."""
        labels, depth = len(inputs.train.rows) if inputs.train else 0, getattr(self, "layers", 0)
        return self.weight_decay * FEW_LABELS / max(labels, FEW_LABELS) * (FEW_LAYERS / max(depth, FEW_LAYERS)) ** 4

    def operator(self, graph: Graph) -> csr_array:
        """Row v says whom v hears from, itself included, and how loudly."""
        from nrl_core.algorithms.neural.shared.operators import normalised

        return normalised(graph.simple)

    def learner(self, inputs: Inputs, features: Matrix) -> Learner:
        from nrl_core.algorithms.neural.shared.classifier import Classifier

        network = self.network(features.shape[1], max(inputs.classes, 1))
        return Classifier(network, features, self.operator(inputs.graph), inputs.train, self.self_training)

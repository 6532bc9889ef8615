"""What the neural methods share: their training settings, their input and the call to the training loop."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.neural import defaults
from nrl_core.algorithms.neural.costs import NetworkCost
from nrl_core.method import Inputs, InsideView, Step, Trained
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    import numpy as np
    from scipy.sparse import csr_array

    from nrl_core.algorithms.neural.shared.network import Network, Stacking
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph, Matrix

Start = Literal["features", "structure", "both", "trial", "identity"]
SPECTRAL = "a spectral embedding of the graph, with each node's degree"
STRONG_DECAY: dict[str, Value] = {"weight_decay": 0.01, "dropout": 0.5}
SELF_TRAINING: dict[str, Value] = {"self_training": 1, "weight_decay": 0.005, "dropout": 0.6}
PRESETS = {"strong_decay": STRONG_DECAY, "self_training": SELF_TRAINING}


def dimensions(default: int, *, main: bool = True) -> Any:
    return number(default, 2, 512, "How many numbers describe each node.", main=main, log=True)


def layers(default: int, most: int, *, main: bool = True) -> Any:
    return number(default, 1, most, "How many hops away a node hears from; too many blur nodes together.", main=main)


def epochs(default: int) -> Any:
    return number(default, 1, 1000, "How many times training goes over the graph.", main=True)


def learning_rate(default: float) -> Any:
    return number(default, 0.0001, 0.1, "How far each update moves the weights.", log=True)


def weight_decay(default: float) -> Any:
    return number(default, 0, 0.05, "How hard the weights are pulled towards zero, against overfitting.", log=True)


def dropout(default: float) -> Any:
    return number(
        default, 0, 0.9, "The share of the hidden layers' values dropped at random in each update, against overfitting."
    )


def input_dropout(default: float) -> Any:
    return number(default, 0, 0.9, "The share of the features hidden in each update; it suits words, not measurements.")


def skip() -> Any:
    about = "Carry each node's own vector past every layer, with layer norm; it helps where neighbours differ in class."
    return choice(False, about, label="Skip connections")


def self_training(default: float) -> Any:
    return number(default, 0, 2, "How much it also learns from its own guesses at missing labels; the paper does not.")


def start_from() -> Any:
    about = (
        "What the first layer reads: the nodes' features, a spectral embedding of the graph, both, "
        "whichever of those three wins a short trial on validation labels, or only who is who."
    )
    return choice("features", about)


def shared_out(dimensions: int, heads: int) -> int:
    """The dimensions, rounded up so that the heads have equal shares."""
    return -(-dimensions // heads) * heads


def shared_out_notes(dimensions: int, heads: int) -> tuple[str, ...]:
    raised = f"Dimensions were raised to {shared_out(dimensions, heads)}, so that the {heads} heads have equal shares."
    return (raised,) if dimensions % heads else ()


class Neural(Costed):
    """A model of the nodes' features, trained by gradient descent."""

    estimate: ClassVar[type[NetworkCost]] = NetworkCost

    dimensions: int = dimensions(64)
    epochs: int = epochs(200)
    learning_rate: float = learning_rate(0.01)
    weight_decay: float = weight_decay(0)
    weight_averaging: float = number(
        0.97, 0, 0.99, "The result uses a running mean of the weights, which keeps this share of itself each epoch."
    )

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
        return replace(graph, features=None) if self.start == "structure" else graph

    def features(self, graph: Graph, seed: int) -> Matrix:
        from nrl_core.backends.features import node_features

        return node_features(self.source(graph), seed, with_structure=self.start in ("both", "trial"))

    def notes(self, graph: Graph) -> tuple[str, ...]:
        if self.start == "identity":
            return () if graph.features is None else ("Starting from identity ignores the nodes' features.",)
        if defaults.feature_kind(graph) == "none":
            return (f"The nodes have no features that differ, so the input is {SPECTRAL}.",)
        if self.start == "structure":
            return (f"The input is {SPECTRAL}, and the nodes' features are left out.",)
        return () if self.start == "features" else (f"The input is the nodes' features beside {SPECTRAL}.",)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        features = self.features(inputs.graph, seed)
        return self.fit(partial(self.learner, inputs, features), inputs, seed, self.notes(inputs.graph))

    def suited_defaults(self, graph: Graph, training_labels: int) -> dict[str, Value]:
        if "start_from" not in type(self).model_fields:
            return {}
        return {"start_from": defaults.start(graph, can_try=self.supervised)}

    def started_from(self, graph: Graph, inside: Mapping[str, np.ndarray]) -> Start:
        """What the first layer really read, given what a step of the training has saved."""
        if "start" in inside:
            return get_args(Start)[inside["start"][0]]
        return "structure" if self.start != "identity" and defaults.feature_kind(graph) == "none" else self.start

    def can_spare_inputs(self, graph: Graph) -> bool:
        """Whether the input is many values that overlap in what they say, so that dropping some loses little."""
        return self.start in ("structure", "identity") or defaults.feature_kind(graph) in ("words", "none")

    def trained_input(self, trained: Trained) -> Matrix:
        started = self.model_copy(update={"start_from": self.started_from(trained.graph, trained.inside)})
        return started.features(trained.graph, trained.seed)

    def restored(self, inputs: Inputs, trained: Trained, weights: Mapping[str, np.ndarray]) -> object | None:
        from nrl_core.algorithms.neural.shared.restored import RestoredClassifier, RestoredNetwork

        graph, features = trained.graph, self.trained_input(trained)
        if not (isinstance(self, MessagePassing) and self.supervised):
            return RestoredNetwork(self, inputs, features, weights)
        reads_own = self.started_from(graph, trained.inside) not in ("structure", "identity")
        own = (
            graph.features.shape[1]
            if graph.features is not None and reads_own and defaults.feature_kind(graph) != "none"
            else 0
        )
        return RestoredClassifier(self, inputs, features, weights, own)

    def seconds(self, graph: Graph) -> float:
        return self.estimate(self, self.source(graph)).seconds()

    def memory(self, graph: Graph) -> float:
        return self.estimate(self, self.source(graph)).memory()

    def fit(self, build: Callable[[], Learner], inputs: Inputs, seed: int, notes: tuple[str, ...]) -> Iterator[Step]:
        from nrl_core.backends.training import fit

        rate, decay = self.learning_rate, self.weight_decay
        for step in fit(
            build,
            inputs,
            seed,
            epochs=self.epochs,
            learning_rate=rate,
            weight_decay=decay,
            smoothing=self.weight_averaging,
            keep_weights="start_from" in type(self).model_fields,  # it passes messages, so other edges change it
        ):
            yield replace(step, notes=notes + step.notes)


class MessagePassing(Neural):
    """Layers that pass messages along the edges, trained to classify the labelled nodes. A subclass gives `network`."""

    views: ClassVar[tuple[InsideView, ...]] = ("receptive_field",)

    weight_decay: float = weight_decay(0.002)
    dropout: float = dropout(0.6)
    input_dropout: float = input_dropout(0.6)
    skip: bool = skip()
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

    def suited_defaults(self, graph: Graph, training_labels: int) -> dict[str, Value]:
        usual, can_spare = type(self)(), self.can_spare_inputs(graph)
        found = super().suited_defaults(graph, training_labels)
        if self.skip:  # Nothing then fades with depth, so a third layer pays. Heavy dropout slows it badly.
            layers, rate = 1, 0.5 if can_spare else 0.2
            found |= {"layers": 3} if hasattr(self, "layers") else {}
        else:
            layers, rate = getattr(self, "layers", 2), usual.dropout if can_spare else 0.5
        return found | {
            "weight_decay": defaults.rounded(usual.weight_decay * defaults.decay_factor(training_labels, layers)),
            "dropout": round(rate * defaults.dropout_factor(layers), 2),
            "input_dropout": self.dropout if can_spare else 0,
        }

    @classmethod
    def restated(cls, parameters: Mapping[str, Any], training_labels: int) -> dict[str, Any]:
        """Up to release 0.2.0, weight decay was rescaled inside training, by the labels and the layers."""
        if not defaults.is_former(parameters):
            return dict(parameters)
        labels = 0 if parameters.get("loss") == "unsupervised" else training_labels
        decay = parameters.get("weight_decay", 0) * defaults.decay_factor(labels, parameters.get("layers", 2))
        return {**parameters, **defaults.former_dropout(parameters), "weight_decay": decay}

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        graph, validation = inputs.graph, inputs.validation
        can_try = validation and len(validation.rows) and defaults.feature_kind(graph) != "none"
        if self.start_from == "trial" and can_try:
            return self.steps_after_trial(inputs, seed)
        return super().steps(inputs, seed)

    def steps_after_trial(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        import numpy as np

        from nrl_core.algorithms.neural.shared import trial
        from nrl_core.backends.training import trial_loss

        def loss(features: Matrix) -> float:
            build, epochs = partial(self.learner, inputs, features), min(defaults.TRIAL_EPOCHS, self.epochs)
            return trial_loss(build, inputs, seed, epochs, self.learning_rate, self.weight_decay)

        start, features = trial.best_input(inputs.graph, seed, loss)
        notes = self.model_copy(update={"start_from": start}).notes(inputs.graph)
        notes = (f"A short trial on validation labels chose to start from {start}.", *notes)
        for step in self.fit(partial(self.learner, inputs, features), inputs, seed, notes):
            yield replace(step, inside={**step.inside, "start": np.array([get_args(Start).index(start)])})

    def stacking(self) -> Stacking:
        from nrl_core.algorithms.neural.shared.network import Stacking

        return Stacking(self.dropout, self.input_dropout, self.skip)

    def operator(self, graph: Graph) -> csr_array:
        """Row v says whom v hears from, itself included, and how loudly."""
        from nrl_core.algorithms.neural.shared.operators import normalised

        return normalised(graph.simple)

    def learner(self, inputs: Inputs, features: Matrix) -> Learner:
        from nrl_core.algorithms.neural.shared.classifier import Classifier

        network = self.network(features.shape[1], max(inputs.classes, 1))
        return Classifier(network, features, self.operator(inputs.graph), inputs.train, self.self_training)

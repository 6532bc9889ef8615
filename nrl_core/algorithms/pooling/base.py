"""What the networks that classify whole graphs have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.pooling import costs
from nrl_core.method import Departure, Inputs, Step, Trained
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    import numpy as np

    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph

SHARED_DEPARTURES = (
    Departure(
        "All the supervised networks for whole graphs here end in the same classifier: batch normalisation, one hidden "
        "layer, which is the graph's vector, and dropout. Its width, learning rate and epochs are not the paper's."
    ),
    Departure(
        "The result comes from a running average of the weights, at the best epoch on validation graphs after the "
        "first third of training. The paper uses the weights as they are."
    ),
)

Readout = Literal["sum", "mean", "max"]
PairedReadout = Literal["sum", "mean", "max", "mean_and_max"]


def readout(default: Readout, *, main: bool = False) -> Any:
    return choice(default, "How node vectors become one: a sum counts, a mean gives shares, a max detects.", main=main)


def kept_ratio(default: float) -> Any:
    return number(default, 0.1, 1, "The share of a graph's nodes that is kept each time it is pooled.", main=True)


def dimensions(default: int, *, main: bool = False) -> Any:
    return number(default, 2, 256, "The width of each layer and the length of a graph's vector.", main=main, log=True)


def layers(default: int, *, main: bool = False) -> Any:
    return number(default, 1, 6, "How many hops away a node gathers information from.", main=main)


def epochs(default: int) -> Any:
    return number(default, 1, 300, "How many times training goes through the graphs.", log=True)


def learning_rate(default: float) -> Any:
    return number(default, 0.0001, 0.05, "How far each training step moves the weights.", log=True)


def batch_size() -> Any:
    return number(64, 4, 512, "The most graphs that one training step looks at.", log=True)


def median_size(graph: Graph) -> int:
    import numpy as np

    return int(np.median(np.diff(graph.offsets)))


class GraphNetwork(Costed):
    """A method's encoder under a classifier with one hidden layer, which is the graph's vector."""

    dimensions: int = dimensions(32)
    epochs: int = epochs(40)
    learning_rate: float = learning_rate(0.01)
    batch_size: int = batch_size()
    dropout: float = number(0.3, 0, 0.9, "The share of the classifier's inputs hidden at random during training.")

    @abstractmethod
    def encoder(self, collection: Collection) -> GraphEncoder: ...

    def notes(self, collection: Collection, last: Step) -> tuple[str, ...]:
        """What to tell the user about the result."""
        return ()

    @property
    def supervised(self) -> bool:
        return True

    def learner(self, collection: Collection, inputs: Inputs) -> Learner:
        from nrl_core.algorithms.pooling.shared.classifier import ClassifiedEncoder, GraphClassifier

        network = ClassifiedEncoder(self.encoder(collection), self.dimensions, inputs.classes)
        return GraphClassifier(network, collection, inputs, self.dropout, self.batch_size)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.pooling.shared.collection import Collection
        from nrl_core.backends.training import fit

        collection = Collection(inputs.graph)
        # A few validation graphs can favour a lucky early epoch, before the pooling has taken shape.
        warm_up = self.epochs // 3
        build = partial(self.learner, collection, inputs)
        for step in fit(
            build,
            inputs,
            seed,
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            warm_up=warm_up,
            keep_weights=True,
        ):
            notes = (*self.notes(collection, step), *collection.notes) if step.progress == 1 else ()
            yield replace(step, notes=notes + step.notes)

    def restored(self, inputs: Inputs, trained: Trained, weights: Mapping[str, np.ndarray]) -> object | None:
        from nrl_core.algorithms.pooling.shared.collection import Collection
        from nrl_core.algorithms.pooling.shared.restored import RestoredGraphClassifier

        collection = Collection(inputs.graph)
        return RestoredGraphClassifier(partial(self.learner, collection, inputs), collection, weights)

    @abstractmethod
    def workload(self, graph: Graph) -> costs.Workload: ...

    def seconds(self, graph: Graph) -> float:
        return self.workload(graph).seconds(self, graph)

    def memory(self, graph: Graph) -> float:
        return self.workload(graph).memory(self, graph)

    @classmethod
    def lighter(cls, graph: Graph) -> Mapping[str, Value]:
        return costs.halved_training(cls, graph)

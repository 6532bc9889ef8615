"""What the networks that classify whole graphs have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from nrl_core.algorithms.costs import Costed
from nrl_core.method import Inputs, Step
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import Encoder
    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph

MANY_NODES = 200_000
"""In all the graphs together. Above this many, the defaults are lighter."""
DEGREE_FEATURES, SAMPLE_GRAPHS = 49, 256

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


def median_size(graph: Graph) -> int:
    import numpy as np

    return int(np.median(np.diff(graph.offsets)))


class GraphNetwork(Costed):
    """A network trained on batches of graphs."""

    dimensions: int = dimensions(32)
    epochs: int = epochs(40)
    learning_rate: float = learning_rate(0.01)
    batch_size: int = number(64, 4, 512, "How many graphs each training step looks at.", log=True)

    @abstractmethod
    def learner(self, collection: Collection, inputs: Inputs) -> Learner: ...

    def notes(self, collection: Collection, last: Step) -> tuple[str, ...]:
        """What to tell the user about the result."""
        return ()

    @classmethod
    def lighter(cls, graph: Graph) -> Mapping[str, Value]:
        """As many updates from half the passes."""
        halved = {name: cls.model_fields[name].default // 2 for name in ("epochs", "batch_size")}
        return halved | dict(cls.when_large) if graph.nodes > MANY_NODES else {}

    @property
    def depth(self) -> int:
        return int(getattr(self, "layers", getattr(self, "levels", 1)))

    def extra_values(self, graph: Graph) -> float:
        """How many values are computed for each node besides those of the layers."""
        return 0

    def kept_values(self, graph: Graph) -> float:
        """How many are kept of the whole collection, to show the method's workings."""
        return 4 * graph.nodes

    def seconds(self, graph: Graph) -> float:
        batches, per_value = 1 + graph.rows / self.batch_size, 1 + self.dimensions / 64
        layer = 3e-4 * batches + self.dimensions * (8e-9 * graph.nodes * per_value + 2e-10 * graph.simple.nnz)
        return self.epochs * (self.cost.time * self.depth * layer + 1e-8 * graph.nodes * self.extra_values(graph))

    def memory(self, graph: Graph) -> float:
        columns = DEGREE_FEATURES if graph.features is None else graph.features.shape[1]
        # A batch keeps every layer for the gradient; the sample that normalisation is measured on keeps fewer.
        at_once = graph.nodes * min(max(self.batch_size, SAMPLE_GRAPHS / 3) / graph.rows, 1)
        at_once = max(at_once, (graph.offsets[1:] - graph.offsets[:-1]).max())
        per_node = 6 * self.cost.memory * self.dimensions * (self.depth + 1) + 3 * columns + self.extra_values(graph)
        values = at_once * per_node + 3.5 * graph.nodes * columns + 3 * self.kept_values(graph)
        return 4 * values + 100 * graph.simple.nnz

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.pooling.shared.collection import Collection
        from nrl_core.backends.training import fit

        collection = Collection(inputs.graph)
        # A few validation graphs can favour a lucky early epoch, before the pooling has taken shape.
        warm_up = self.epochs // 3
        build = partial(self.learner, collection, inputs)
        for step in fit(build, inputs, seed, epochs=self.epochs, learning_rate=self.learning_rate, warm_up=warm_up):
            notes = (*self.notes(collection, step), *collection.notes) if step.progress == 1 else ()
            yield replace(step, notes=notes + step.notes)


class SupervisedNetwork(GraphNetwork):
    """An encoder under a classifier with one hidden layer, which is the graph's vector."""

    dropout: float = number(0.3, 0, 0.9, "The share of the classifier's inputs hidden at random during training.")

    @property
    def supervised(self) -> bool:
        return True

    @abstractmethod
    def encoder(self, collection: Collection) -> Encoder: ...

    def learner(self, collection: Collection, inputs: Inputs) -> Learner:
        from nrl_core.algorithms.pooling.shared.classifier import ClassifiedEncoder, GraphClassifier

        network = ClassifiedEncoder(self.encoder(collection), self.dimensions, inputs.classes)
        return GraphClassifier(network, collection, inputs, self.dropout, self.batch_size)

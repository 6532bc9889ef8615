"""About how long a node network trains and how much memory it needs, from formulas fitted to measurements."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nrl_core.algorithms.costs import MADE_FEATURES, Cost
from nrl_core.algorithms.neural.defaults import TRIAL_EPOCHS

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph

MOST_FIXED_VALUES = 2**25
"""Up to this many dense features, their sums over the neighbours are kept for the next epoch."""


class NetworkCost:
    """That of a GCN with the method's settings. A subclass says where its own network differs."""

    factors = Cost()

    def __init__(self, method: Any, graph: Graph) -> None:
        self.method, self.graph = method, graph

    def width(self) -> int:
        """Of the hidden layers."""
        return self.method.dimensions

    def depth(self) -> int:
        return getattr(self.method, "layers", 1)

    def input_size(self) -> tuple[int, int]:
        """How many columns the first layer reads, and how many values they hold."""
        features, made = self.graph.features, MADE_FEATURES if self.reads_eigenvectors() else 0
        columns, given = (0, 0) if features is None else (features.shape[1], features.size)
        return columns + made, given + made * self.graph.nodes

    def reads_eigenvectors(self) -> bool:
        return self.graph.features is None or self.method.start in ("both", "trial")

    def skip_factor(self) -> float:
        """Each layer then has a second product and a norm, and the last is as wide as the others."""
        return 2 if getattr(self.method, "skip", False) else 1

    def extra_values(self) -> float:
        """How many values a layer computes besides a row per node, such as some for each edge."""
        return 0

    def seconds(self) -> float:
        graph, width, depth = self.graph, self.width(), self.depth()
        (columns, given), entries = self.input_size(), graph.simple.nnz + graph.nodes
        layer = 4e-4 + 1e-10 * width * (entries + graph.nodes * (20 + width / 2))
        epoch = self.factors.time * self.skip_factor() * depth * layer + 5e-9 * depth * self.extra_values()
        epoch += width * (5e-11 * given + 3e-9 * columns)
        eigenvectors = 1e-5 * graph.nodes + 5e-7 * entries if self.reads_eigenvectors() else 0
        trials = 3 * min(TRIAL_EPOCHS, self.method.epochs) if self.method.start == "trial" else 0
        return (self.method.epochs + trials) * epoch + eigenvectors

    def memory(self) -> float:
        graph, width, depth = self.graph, self.width(), self.depth()
        columns, given = self.input_size()
        hidden = self.factors.memory * graph.nodes * width * (depth + 2) * self.skip_factor()
        values = 3.3 * hidden + depth * self.extra_values() + 9 * columns * width + 5 * given
        values += 4 * given if given == columns * graph.nodes <= MOST_FIXED_VALUES else 0
        return 4 * values + 60 * graph.simple.nnz * (depth + 1) ** 0.5


class MLPCost(NetworkCost):
    factors = Cost(time=0.5, memory=0.6)


class GATCost(NetworkCost):
    factors = Cost(time=1.2)

    def width(self) -> int:
        return self.method.width

    def extra_values(self) -> float:
        return 4 * self.method.heads * (self.graph.simple.nnz + self.graph.nodes)


class PygCost(NetworkCost):
    """PyG's layers hold a message for each edge, and a dense `x` unless the input is projected."""

    factors = Cost(time=3, memory=1.5)

    def input_size(self) -> tuple[int, int]:
        columns, given = super().input_size()
        return columns, given if self.method.projects_input else columns * self.graph.nodes

    def extra_values(self) -> float:
        return 5 * self.width() * (self.graph.simple.nnz + self.graph.nodes)


class SageCost(NetworkCost):
    factors = Cost(time=1.3, memory=0.9)

    def extra_values(self) -> float:
        method, graph = self.method, self.graph
        sampled = float(graph.degrees.clip(max=method.neighbours - 1).sum()) + graph.nodes
        per_sample = {"pool": method.dimensions / 4, "lstm": 400}.get(method.aggregator, 0)
        of_walks = 0 if method.supervised else 6 * method.dimensions * graph.nodes
        return 4 * graph.simple.nnz + per_sample * sampled + of_walks


class JKNetCost(NetworkCost):
    factors = Cost(time=3, memory=1.7)

    def extra_values(self) -> float:
        return 400 * self.graph.nodes if self.method.combine == "lstm" else 0


class UNetCost(NetworkCost):
    factors = Cost(time=2.7, memory=0.9)

    def depth(self) -> int:
        return 2 * self.method.levels + 1


class DGICost(NetworkCost):
    factors = Cost(memory=0.85)

    def seconds(self) -> float:
        return super().seconds() * (0.15 + 0.85 * self.method.judged_share)


class GAECost(NetworkCost):
    factors = Cost(memory=0.7)

    def width(self) -> int:
        return 2 * self.method.dimensions


class AutoencoderCost(NetworkCost):
    factors = Cost(memory=0.6)

    def width(self) -> int:
        return self.method.dimensions * min(self.method.layers, 2)

    def depth(self) -> int:
        return 2 * self.method.layers

    def input_size(self) -> tuple[int, int]:
        """Twice the matrix's, since it is the output too."""
        of_adjacency = self.graph.nodes, self.graph.simple.nnz
        columns, given = super().input_size() if self.method.matrix == "features" else of_adjacency
        return 2 * columns, 2 * given

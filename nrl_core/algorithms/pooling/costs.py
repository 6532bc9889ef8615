"""Estimates of time and memory for the networks of whole graphs. The factors were measured."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from nrl_core.algorithms.costs import LARGE_NODES

if TYPE_CHECKING:
    import numpy as np

    from nrl_core.base.graph import Graph
    from nrl_core.method import Method

MANY_NODES = 200_000
"""In all the graphs together. Above this many, the defaults are lighter."""
DEGREE_FEATURES, SAMPLE_GRAPHS = 49, 256
MAX_TWO_HOP_PAIRS = 20_000_000
MANY_FOUR_HOP_WALKS = 1e10


class Training(Protocol):
    """The settings that every network has."""

    dimensions: int
    epochs: int
    batch_size: int


@dataclass(frozen=True)
class Workload:
    """What sets one network's cost apart from another's."""

    depth: int
    time_factor: float = 1
    memory_factor: float = 1
    extra_values: float = 0
    """Computed for each node, besides those of the layers."""
    saved_values: float = 4
    """Saved for each node of the collection, to show the method's workings."""
    extra_seconds: float = 0
    """In each epoch."""

    def seconds(self, training: Training, graph: Graph) -> float:
        batches, per_value = 1 + graph.rows / training.batch_size, 1 + training.dimensions / 64
        layer = 3e-4 * batches + training.dimensions * (8e-9 * graph.nodes * per_value + 2e-10 * graph.simple.nnz)
        extra = 1e-8 * graph.nodes * self.extra_values + self.extra_seconds
        return training.epochs * (self.time_factor * self.depth * layer + extra)

    def memory(self, training: Training, graph: Graph) -> float:
        columns = DEGREE_FEATURES if graph.features is None else graph.features.shape[1]
        # A batch keeps every layer for the gradient; the sample that normalisation is measured on keeps fewer.
        at_once = graph.nodes * min(max(training.batch_size, SAMPLE_GRAPHS / 3) / graph.rows, 1)
        at_once = max(at_once, (graph.offsets[1:] - graph.offsets[:-1]).max())
        per_node = 6 * self.memory_factor * training.dimensions * (self.depth + 1) + 3 * columns + self.extra_values
        return 4 * (at_once * per_node + graph.nodes * (3.5 * columns + 3 * self.saved_values)) + 100 * graph.simple.nnz


def halved_training(kind: type[Method], graph: Graph) -> dict[str, int]:
    """For a large collection: as many updates from half the passes."""
    if graph.nodes <= MANY_NODES:
        return {}
    return {name: kind.model_fields[name].default // 2 for name in ("epochs", "batch_size")}


def diffpool(graph: Graph, layers: int, dimensions: int, clusters: list[int]) -> Workload:
    saved = clusters[0] + graph.rows / graph.nodes * sum(count * (2 * count + dimensions) for count in clusters)
    return Workload(layers, 1.6, 1.7, extra_values=10 * clusters[0] + saved, saved_values=saved)


def gin(layers: int) -> Workload:
    return Workload(layers, memory_factor=1.5)


def graph_mlp() -> Workload:
    return Workload(1, 0.6, 0.8)


def infograph(graph: Graph, layers: int, batch_size: int) -> Workload:
    return Workload(layers, 0.7, 1.1, extra_values=4 * min(batch_size, graph.rows))


def sagpool(levels: int) -> Workload:
    return Workload(levels)


def sortpool(layers: int) -> Workload:
    return Workload(layers, 1.2, 1.1)


def gpool(graph: Graph, levels: int, squarings: int, ratio: float) -> Workload:
    if not squarings:
        return Workload(levels, 1.5)
    near = _reach(graph, 2)
    four_hop_walks = float((near**2).sum()) * ratio**3 if squarings > 1 else 0
    return Workload(levels, 1.5, extra_values=5 * float(near.mean()), extra_seconds=2e-9 * four_hop_walks)


def is_slow_to_square(graph: Graph) -> bool:
    return graph.nodes > LARGE_NODES and (_reach(graph, 2) ** 2).sum() > MANY_FOUR_HOP_WALKS


def is_too_large_to_square(graph: Graph, squarings: int) -> bool:
    import numpy as np

    return squarings > 0 and np.add.reduceat(_reach(graph, 2**squarings), graph.offsets[:-1]).max() > MAX_TWO_HOP_PAIRS


def _reach(graph: Graph, hops: int) -> np.ndarray:
    """At most how many nodes lie within so many hops of each: no more than its walks reach, or than its graph has."""
    import numpy as np

    sizes = np.diff(graph.offsets)
    limit, reach, links = np.repeat(sizes, sizes), np.ones(graph.nodes), graph.simple.sign()
    for _ in range(hops):
        reach = np.minimum(1 + links @ reach, limit)
    return reach

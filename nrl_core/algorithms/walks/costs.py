"""How long the walk methods take, and their lighter defaults on a large graph."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nrl_core.algorithms.walks.walk_method import WalkMethod
    from nrl_core.base.graph import Graph

SMALL_GRAPH = 200
"""On a graph with fewer nodes, an epoch repeats its walks until it is as long as it would be with this many."""
LARGE_GRAPH = 40_000
LIGHT_LENGTH, FEWEST_WALKS, LIGHT_TOKENS = 40, 3, 30_000_000
"""A large graph's default walks are this long, and as many as visit this many nodes in all."""
LIGHT_DRAWS, FEWEST_EPOCHS = 20_000_000, 20
"""By default, LINE draws about this many edges from a large graph."""
HUGE_GRAPH, LIGHT_DIMENSIONS = 400_000, 64
SECONDS_PER_TOKEN = 3.5e-7
"""For a node of a walk, with 128 dimensions, a window of 10 and 5 negatives."""
UNCACHED_NODES = 150_000
"""With this many, the vectors have left the processor's caches, and each node takes twice as long."""


def token_seconds(dimensions: int, window: int, targets: float) -> float:
    """What skip-gram spends on one node of a walk. Its kernel scores the targets in tiles of six."""
    return SECONDS_PER_TOKEN * (0.4 + 0.6 * dimensions / 128) * (0.6 + 0.04 * window) * math.ceil(targets / 6)


def walk_seconds(method: WalkMethod, graph: Graph, *, hierarchical: bool = False) -> float:
    """A level of the hierarchical softmax costs about half as much as a negative sample."""
    targets = math.log2(graph.nodes + 1) / 2 if hierarchical else 1 + method.negatives
    tokens = method.epochs * max(graph.nodes, SMALL_GRAPH) * method.walks_per_node * method.walk_length
    uncached = 1 + min(graph.nodes / UNCACHED_NODES, 1)
    return tokens * uncached * token_seconds(method.dimensions, method.window, targets)


def lighter_walks(usual: WalkMethod, graph: Graph) -> dict[str, int]:
    if graph.nodes <= LARGE_GRAPH:
        return {}
    length = min(usual.walk_length, LIGHT_LENGTH)
    walks = max(round(LIGHT_TOKENS / (graph.nodes * length)), FEWEST_WALKS)
    lighter = {"walk_length": length, "walks_per_node": walks} | _fewer_dimensions(graph)
    return {name: value for name, value in lighter.items() if value < getattr(usual, name)}


def lighter_edge_sampling(usual_epochs: int, graph: Graph) -> dict[str, int]:
    if graph.nodes <= LARGE_GRAPH:
        return {}
    epochs = max(LIGHT_DRAWS // max(graph.edges, 1), FEWEST_EPOCHS)
    return {"epochs": min(epochs, usual_epochs)} | _fewer_dimensions(graph)


def _fewer_dimensions(graph: Graph) -> dict[str, int]:
    """Shorter vectors, where the usual ones would take gigabytes."""
    return {"dimensions": LIGHT_DIMENSIONS} if graph.nodes > HUGE_GRAPH else {}

"""What a graph network's layers do: how far they hear, whom they sample, and what they put out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from nrl_core.algorithms.factorization.shared.subspaces import truncated_svd
from nrl_core.algorithms.neural.base import MessagePassing, Neural
from nrl_core.algorithms.neural.shared.operators import Sampler
from nrl_core.algorithms.neural.shared.portrait import portrait
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.inside.attention import attention_layers
from nrl_core.runs.questions import QUICK_ROWS, Question
from nrl_core.runs.replay import Report, aligned
from nrl_core.runs.request import content_key
from nrl_core.runs.run import Run

SPARSE_RANK = 16
"""Sparse features are reduced to this many dimensions before they are centred, which would make them dense."""


def operators(run: Run, method: MessagePassing, layers: int) -> list[sparse.csr_array]:
    """For each layer, the matrix by which it averages: the trained attention, or the method's fixed weights."""
    graph = run.data.graph
    found = [layer.operator for layer in attention_layers(run)] or [method.operator(graph)] * layers
    if method.skip or not found[0].diagonal().all():  # The node's own row has a path of its own, which counts for half.
        return [(each + sparse.eye_array(graph.nodes, format="csr")) / 2 for each in found]
    return found


@dataclass(frozen=True, eq=False)
class Reach:
    """The nodes that one node hears from through some layers."""

    nodes: np.ndarray
    shares: np.ndarray
    """Each one's part of the total weight along all paths, leaving the layers' own weights and activations aside."""


def receptive_fields(layers: Sequence[sparse.csr_array], node: int) -> list[Reach]:
    """Through the last layer, the last two, and so on."""
    weights = np.zeros(layers[0].shape[0])
    weights[node] = 1
    fields = []
    for operator in reversed(layers):
        weights = weights @ operator
        weights /= weights.sum()
        fields.append(Reach(np.flatnonzero(weights), weights[weights > 0]))
    return fields


def sampled_hops(operator: sparse.csr_array, node: int, layers: int, most: int, seed: int) -> list[np.ndarray]:
    """One draw by GraphSAGE's sampler, outwards from the node: for each layer, rows of (listener, node heard)."""
    random, listeners, hops = np.random.default_rng(seed), np.array([node]), []
    for _ in range(layers):
        drawn = Sampler(operator[listeners], most).draw(random).tocoo()
        hops.append(np.column_stack([listeners[drawn.row], drawn.col]))
        listeners = np.union1d(drawn.col, listeners)
    return hops


def _portraits(
    method: Neural, graph: Graph, seed: int, vectors: np.ndarray, inside: dict[str, np.ndarray], report: Report
) -> Record:
    start = {"start_from": method.started_from(graph, inside)} if "start" in inside else {}
    features = method.model_copy(update=start).features(graph, seed)
    if not isinstance(features, np.ndarray):
        features = np.multiply(*truncated_svd(features, min(SPARSE_RANK, *features.shape), seed, sweeps=4))
    hidden = zip(inside["layer_points"], inside["layer_likeness"], strict=True)
    points, likeness = zip(portrait(features), *hidden, portrait(vectors), strict=True)
    facing_one_way = list(aligned(points[::-1], 2))[::-1]
    return Record(arrays={"points": np.stack(facing_one_way), "likeness": np.array(likeness[1:])})


def layer_by_layer(run: Run, method: Neural) -> Question:
    """Pictures of the input, each hidden layer and the vectors; and after the input, the mean cosine of two rows."""
    saved = {name: array for name, array in run.inside.items() if name in ("layer_points", "layer_likeness", "start")}
    work = partial(_portraits, method, run.data.graph, run.options.seed, run.vectors, saved)
    return Question(content_key(run.id, "layer by layer"), work, len(run.vectors) <= QUICK_ROWS)

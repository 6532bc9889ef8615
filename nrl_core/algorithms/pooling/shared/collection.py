"""A collection's node features, and its graphs split into batches."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
import torch

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.backends.features import has_features, scaled
from nrl_core.backends.sparse import tensor
from nrl_core.base.graph import Graph, Matrix

DEGREES = 48
"""The most one-hot columns among the degree features. Higher degrees share the last."""
BATCH_NODES = 8192
"""Batches that need no gradient hold about this many nodes, which stay in the cache."""
SAMPLE_GRAPHS = 256
SHUFFLES = 5
SHUFFLED_VALUES = 25_000_000
"""Training rotates through a few shuffles into batches, built once; fewer where their features would exceed this."""


def degree_features(degrees: np.ndarray) -> np.ndarray:
    """The degree one-hot, and its logarithm, which tells a network that 30 is close to 31."""
    codes = np.unique(degrees.clip(max=DEGREES), return_inverse=True)[1].clip(max=DEGREES - 1)
    return np.column_stack([np.eye(codes.max() + 1, dtype=np.float32)[codes], np.log1p(degrees, dtype=np.float32)])


def own_features(features: Matrix) -> Matrix:
    """Features that peak at 1, such as one-hot atoms, stay as they are: standardising magnifies rare kinds."""
    return features if abs(features).max() == 1 else scaled(features)


class Collection:
    def __init__(self, graph: Graph) -> None:
        self.adjacency = graph.simple.sign()
        self.offsets = graph.offsets
        self.sizes = np.diff(graph.offsets)
        self.median_size = int(np.median(self.sizes))
        own = graph.features is not None and has_features(graph)
        self.features = own_features(graph.features) if own else degree_features(graph.degrees)
        self.notes = () if own else ("The nodes have no features, so their degrees are used.",)

    @property
    def width(self) -> int:
        return int(self.features.shape[1])

    def batch(self, graphs: np.ndarray) -> GraphBatch:
        sizes = self.sizes[graphs]
        nodes = np.arange(sizes.sum()) + np.repeat(self.offsets[graphs] - (np.cumsum(sizes) - sizes), sizes)
        return self.subgraphs(nodes, sizes)

    def subgraphs(self, nodes: np.ndarray, sizes: np.ndarray) -> GraphBatch:
        features = self.features[nodes]
        dense = features if isinstance(features, np.ndarray) else features.toarray()
        return GraphBatch(self.adjacency[nodes][:, nodes], sizes, tensor(dense))

    def in_order(self, graphs: np.ndarray) -> list[GraphBatch]:
        """The graphs as given, cut into batches of about equal numbers of nodes."""
        cuts = np.flatnonzero(np.diff(np.cumsum(self.sizes[graphs]) // BATCH_NODES)) + 1
        return [self.batch(part) for part in np.split(graphs, cuts)]

    def epochs(self, graphs: np.ndarray, batch_size: int) -> Iterator[list[tuple[GraphBatch, np.ndarray]]]:
        """Without end, an epoch's batches in random order, each with its graphs' positions in `graphs`."""
        count = np.clip(SHUFFLED_VALUES // (self.sizes[graphs].sum() * self.width), 1, SHUFFLES)
        shuffles = (self.deal(graphs, batch_size) for _ in range(count))
        for batches in cycle([(self.batch(graphs[rows]), rows) for rows in shuffle] for shuffle in shuffles):
            yield [batches[index] for index in torch.randperm(len(batches)).tolist()]

    def sample(self, graphs: np.ndarray) -> GraphBatch:
        """Enough of the graphs to measure normalisation statistics on."""
        return self.batch(graphs[self.deal(graphs, SAMPLE_GRAPHS)[0]])

    def deal(self, graphs: np.ndarray, batch_size: int) -> list[np.ndarray]:
        """Positions in `graphs`, in batches that are stratified by the graphs' sizes."""
        shuffled = torch.randperm(len(graphs)).numpy()
        by_size = shuffled[np.argsort(self.sizes[graphs[shuffled]], kind="stable")]
        batches = -(-len(graphs) // batch_size)
        return [by_size[first::batches] for first in range(batches)]

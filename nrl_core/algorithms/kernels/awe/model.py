"""Random walks with each node renamed by the order of its first visit, so that only the pattern is left."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
from nrl_core.backends.jit import njit
from nrl_core.backends.random_walks import END, Walker
from nrl_core.backends.sampling import stream
from nrl_core.base.graph import Graph
from nrl_core.method import Step

STUCK = 0
"""The pattern of a walk that could not go on."""
STAGES = 6
START_SCALE = 0.01
BATCH_WALKS = 1 << 15


@cache
def patterns(length: int) -> list[tuple[int, ...]]:
    """Every anonymous walk of `length` nodes, in ascending order after STUCK's empty one."""
    found: list[tuple[int, ...]] = [(0,)]
    for _ in range(length - 1):
        found = [(*walk, name) for walk in found for name in range(max(walk) + 2) if name != walk[-1]]
    return [(), *found]


class PatternSampler:
    def __init__(self, graph: Graph, length: int, seed: int) -> None:
        self.offsets, self.graphs, self.length = graph.offsets, graph.rows, length
        self.walker, self.random = Walker(graph.simple), np.random.default_rng(stream(seed, 5))
        self.patterns = len(patterns(length))
        keys = np.ravel_multi_index(tuple(np.transpose(patterns(length)[1:])), tuple(range(1, length + 1)))
        self.number_of = np.full(keys[-1] + 1, STUCK, np.int32)
        self.number_of[keys] = np.arange(1, self.patterns)

    def batches(self, walks_per_graph: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """(graph, pattern) of walks from uniformly random nodes, going round the graphs in a random order."""
        order, total = self.random.permutation(self.graphs), self.graphs * walks_per_graph
        size = min(BATCH_WALKS, -(-total // 60))
        for first in range(0, total, size):
            graphs = order[np.arange(first, min(first + size, total)) % self.graphs]
            low = self.offsets[graphs]
            starts = low + (self.random.random(len(graphs)) * (self.offsets[graphs + 1] - low)).astype(np.int64)
            walks = self.walker.walks(starts, self.length, int(self.random.integers(1 << 62)))
            yield graphs, self.number_of[_keys(walks)]


@njit(cache=True, nogil=True)
def _keys(walks: np.ndarray) -> np.ndarray:
    """Each anonymous walk as a number whose digit i is in base i + 1. No pattern has the 0 of a stuck walk."""
    keys, names = np.zeros(len(walks), np.int64), np.zeros(walks.shape[1], np.int64)
    for row in range(len(walks)):
        key, fresh = 0, 1
        for place in range(1, walks.shape[1]):
            name = fresh
            for before in range(place - 1):
                name = names[before] if walks[row, before] == walks[row, place] else name
            names[place] = name
            fresh += name == fresh
            key = key * (place + 1) + name
        keys[row] = key * (walks[row, -1] != END)
    return keys


def distributions(sampler: PatternSampler, walks_per_graph: int) -> Iterator[Stage]:
    """The square roots of each graph's shares of the patterns, as the sample doubles."""
    counts, done = np.zeros((sampler.graphs, sampler.patterns)), 0
    for goal in sorted({max(walks_per_graph >> halvings, 1) for halvings in range(STAGES)}):
        for graphs, found in sampler.batches(goal - done):
            np.add.at(counts.ravel(), graphs * sampler.patterns + found, 1.0)
        done = goal
        yield Stage(done / walks_per_graph, np.sqrt(counts / done))


def learn(sampler: PatternSampler, walks_per_graph: int, dimensions: int, rate: float, seed: int) -> Iterator[Step]:
    """Paragraph vectors: skip-gram on (graph, pattern) pairs, with negatives drawn from the patterns alone."""
    from nrl_core.backends.skipgram.model import SkipGram
    from nrl_core.backends.skipgram.objectives import NegativeSampling
    from nrl_core.backends.skipgram.schedule import train

    graphs, tokens = sampler.graphs, sampler.graphs + sampler.patterns
    pilot = np.concatenate([found for _, found in sampler.batches(-(-100 * sampler.patterns // graphs))])
    objective = NegativeSampling(np.bincount(graphs + pilot, minlength=tokens), negatives=5)
    model = SkipGram(tokens, dimensions, objective, seed, window=1, forward=True)
    # No gradient reaches the directions that the few patterns leave unused, so noise put there at the start would stay.
    model.vectors *= START_SCALE
    pairs = (np.column_stack([own, graphs + found]).astype(np.int32) for own, found in sampler.batches(walks_per_graph))
    for step in train(model, pairs, graphs * walks_per_graph, rate, seed):
        yield replace(step, vectors=step.vectors[:graphs].copy())

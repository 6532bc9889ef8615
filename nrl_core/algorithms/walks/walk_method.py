"""What the methods that feed random walks to skip-gram have in common."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

from nrl_core.method import Method, Step
from nrl_core.parameters import Parameter, Value, number

if TYPE_CHECKING:
    from nrl_core.backends.skipgram.corpus import Walks
    from nrl_core.base.graph import Graph

SMALL_GRAPH = 200
"""On a graph with fewer nodes, an epoch repeats its walks until it is as long as it would be with this many."""
MOST_REPEATS = 50
"""Where sinks cut the walks short, an epoch repeats them to make up the length, up to this many times."""
LARGE_GRAPH = 40_000
LIGHT_LENGTH, FEWEST_WALKS, LIGHT_TOKENS = 40, 3, 30_000_000
"""A large graph's default walks are this long, and as many as visit this many nodes in all."""
HUGE_GRAPH, LIGHT_DIMENSIONS = 400_000, 64
SECONDS_PER_TOKEN = 3.5e-7
"""For a node of a walk, with 128 dimensions, a window of 10 and 5 negatives."""
UNCACHED_NODES = 150_000
"""With this many, the vectors have left the processor's caches, and each node takes twice as long."""


def window_setting(default: int) -> Any:
    return number(default, 1, 30, "Nodes up to this many steps apart in a walk are drawn together.", main=True)


def rate_setting(default: float) -> Any:
    return number(default, 0.001, 0.1, "The size of the first updates; it falls to zero by the end.", log=True)


def narrower(graph: Graph) -> dict[str, int]:
    """Shorter vectors, where the usual ones would take gigabytes."""
    return {"dimensions": LIGHT_DIMENSIONS} if graph.nodes > HUGE_GRAPH else {}


def token_seconds(dimensions: int, window: int, questions: float) -> float:
    """What skip-gram spends on one node of a walk. It asks its questions six at a time."""
    return SECONDS_PER_TOKEN * (0.4 + 0.6 * dimensions / 128) * (0.6 + 0.04 * window) * math.ceil(questions / 6)


class WalkMethod(Method):
    dimensions: int = number(128, 2, 512, "How many numbers describe each node.", log=True)
    walk_length: int = number(80, 2, 200, "How many nodes a walk visits.", main=True)
    walks_per_node: int = number(10, 1, 100, "How many walks start at each node.", log=True)
    window: int = window_setting(10)
    negatives: int = number(5, 1, 20, "How many random nodes are pushed away for each pair drawn together.")
    epochs: int = number(1, 1, 20, "How many times the walks are gone over; a small graph gets extra passes.")
    learning_rate: float = rate_setting(0.025)

    @classmethod
    def declared(cls) -> dict[str, Parameter]:
        """A method's own settings come before the shared ones."""
        return dict(sorted(super().declared().items(), key=lambda item: item[0] in WalkMethod.model_fields))

    @classmethod
    def defaults_for(cls, graph: Graph) -> Mapping[str, Value]:
        if graph.nodes <= LARGE_GRAPH:
            return {}
        usual = cls()
        length = min(usual.walk_length, LIGHT_LENGTH)
        walks = max(round(LIGHT_TOKENS / (graph.nodes * length)), FEWEST_WALKS)
        lighter = {"walk_length": length, "walks_per_node": walks} | narrower(graph)
        return {name: value for name, value in lighter.items() if value < getattr(usual, name)}

    def seconds(self, graph: Graph) -> float:
        tokens = self.epochs * max(graph.nodes, SMALL_GRAPH) * self.walks_per_node * self.walk_length
        uncached = 1 + min(graph.nodes / UNCACHED_NODES, 1)
        return tokens * uncached * token_seconds(self.dimensions, self.window, self.questions(graph))

    def questions(self, graph: Graph) -> float:
        """How many yes-or-no questions each pair is asked."""
        return 1 + self.negatives

    def walker(self, graph: Graph, seed: int) -> Walks:
        """What makes the walks: by default, plain random ones."""
        from nrl_core.backends.random_walks import Walker

        return Walker(graph.adjacency)

    def learn(
        self, walker: Walks, seed: int, *, hierarchical: bool = False, cbow: bool = False, add_context: bool = False
    ) -> Iterator[Step]:
        """Train skip-gram on the walker's walks."""
        from nrl_core.backends.skipgram.blocks import BlockSkipGram, count_parts
        from nrl_core.backends.skipgram.corpus import Corpus
        from nrl_core.backends.skipgram.model import SkipGram
        from nrl_core.backends.skipgram.objectives import HierarchicalSoftmax, NegativeSampling
        from nrl_core.backends.skipgram.schedule import steps, train

        nodes, dimensions, window = walker.nodes, self.dimensions, self.window
        corpus = Corpus(walker, self.walks_per_node, self.walk_length, seed)
        visits, length = corpus.census()
        objective = HierarchicalSoftmax if hierarchical else partial(NegativeSampling, negatives=self.negatives)
        summed = add_context and not hierarchical  # A tree's vectors belong to its forks, not to nodes.
        repeats = min(int(self.walk_length / length), MOST_REPEATS)
        note = f"Walks find no way out after {length:.1f} nodes on average, so each is learnt {repeats} times."
        notes = (note,) if repeats > 1 else ()
        passes = self.epochs * repeats * max(1, SMALL_GRAPH // nodes)
        parts = count_parts(nodes, passes * self.walks_per_node * length * min(window + 1, length - 1), window)
        if parts > 1 and not cbow:
            blocks = BlockSkipGram(visits, parts, dimensions, objective, seed, window=window, summed=summed)
            return steps(blocks.embedding, blocks.learn(corpus, passes, self.learning_rate), notes)
        model = SkipGram(nodes, dimensions, objective(visits), seed, window=window, cbow=cbow, summed=summed)
        batches, total = chain.from_iterable(repeat(corpus, passes)), passes * len(corpus)
        return train(model, batches, total, self.learning_rate, seed, notes)

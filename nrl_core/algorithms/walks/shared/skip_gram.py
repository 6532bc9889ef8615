"""Skip-gram on a corpus of walks: on one core, or in blocks on several where the graph is large."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, repeat
from typing import TYPE_CHECKING

import numpy as np

from nrl_core.algorithms.walks.costs import SMALL_GRAPH
from nrl_core.algorithms.walks.shared.blocks import BlockSkipGram, count_parts
from nrl_core.algorithms.walks.shared.corpus import Corpus
from nrl_core.backends.skipgram.model import SkipGram
from nrl_core.backends.skipgram.objectives import Objective
from nrl_core.backends.skipgram.schedule import steps, train
from nrl_core.method import Step

if TYPE_CHECKING:
    from nrl_core.algorithms.walks.walk_method import WalkMethod

MOST_REPEATS = 50
"""Where sinks cut the walks short, an epoch repeats them to make up the length, up to this many times."""


def skip_gram(
    walks: Corpus,
    objective: Callable[[np.ndarray], Objective],
    settings: WalkMethod,
    *,
    cbow: bool = False,
    add_context: bool = False,
) -> Iterator[Step]:
    """Maximise Σ log P(v | z_u) over the nodes u and v that share a window, by stochastic gradient descent.

    `objective` makes the model of P from how often the walks visit each node.
    """
    nodes, seed, dimensions, window = walks.walker.nodes, walks.seed, settings.dimensions, settings.window
    visits, length = walks.census()
    repeats = min(int(walks.walk_length / length), MOST_REPEATS)
    note = f"Walks find no way out after {length:.1f} nodes on average, so each is learnt {repeats} times."
    notes = (note,) if repeats > 1 else ()
    passes = settings.epochs * repeats * max(1, SMALL_GRAPH // nodes)
    parts = count_parts(nodes, passes * walks.walks_per_node * length * min(window + 1, length - 1), window)
    if parts > 1 and not cbow:
        blocks = BlockSkipGram(visits, parts, dimensions, objective, seed, window=window, summed=add_context)
        return steps(blocks.embedding, blocks.learn(walks, passes, settings.learning_rate), notes)
    model = SkipGram(nodes, dimensions, objective(visits), seed, window=window, cbow=cbow, summed=add_context)
    return train(
        model, chain.from_iterable(repeat(walks, passes)), passes * len(walks), settings.learning_rate, seed, notes
    )

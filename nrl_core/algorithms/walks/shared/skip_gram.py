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
from nrl_core.backends.skipgram.schedule import decayed, in_turn, steps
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
    weight_decay: float = 0,
) -> Iterator[Step]:
    """Maximise Σ log P(v | z_u) over the nodes u and v that share a window, by stochastic gradient descent.

    `objective` makes the model of P from how often the walks visit each node. `weight_decay` is the λ of a penalty
    λ/2 · |z|² on every vector, counted once for each visit that the average node gets.
    """
    nodes, seed, dimensions, window = walks.walker.nodes, walks.seed, settings.dimensions, settings.window
    visits, length = walks.census()
    repeats = min(int(walks.walk_length / length), MOST_REPEATS)
    note = f"Walks find no way out after {length:.1f} nodes on average, so each is learnt {repeats} times."
    notes = (note,) if repeats > 1 else ()
    passes = settings.epochs * repeats * max(1, SMALL_GRAPH // nodes)
    mean_visits, rate = passes * walks.walks_per_node * length, settings.learning_rate
    parts = count_parts(nodes, mean_visits * min(window + 1, length - 1), window)
    if parts > 1 and not cbow:
        blocks = BlockSkipGram(visits, parts, dimensions, objective, seed, window=window, summed=add_context)
        embedding, matrices = blocks.embedding, blocks.inputs + blocks.outputs
        advances = blocks.learn(walks, passes, rate)
    else:
        model = SkipGram(nodes, dimensions, objective(visits), seed, window=window, cbow=cbow, summed=add_context)
        embedding, matrices = model.embedding, [model.vectors, model.contexts]
        advances = in_turn(model, chain.from_iterable(repeat(walks, passes)), passes * len(walks), rate, seed)
    return steps(embedding, decayed(advances, matrices, weight_decay * mean_visits * rate / 2), notes)

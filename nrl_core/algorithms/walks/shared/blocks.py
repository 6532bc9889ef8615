"""Skip-gram on several cores, with the same result on any number of them.

The nodes are dealt into equal parts. A block is the pairs whose companion lies in one part and whose centre lies in
another, or the same. Blocks that share neither part share no row of either matrix, so they can be learnt at the same
time, and the result is exactly that of learning them one after another. For that, each part has an objective of its
own: a centre is told from the other nodes of its part, which are a fair sample of the graph.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from nrl_core.algorithms.walks.shared.corpus import Corpus
from nrl_core.algorithms.walks.shared.groups import MOST_COMPANIONS, Grouper
from nrl_core.backends.padding import padded_zeros
from nrl_core.backends.random_walks import END
from nrl_core.backends.sampling import stream
from nrl_core.backends.skipgram.model import MEASURED_WINDOWS, untrained
from nrl_core.backends.skipgram.objectives import Objective
from nrl_core.backends.skipgram.schedule import Advance
from nrl_core.backends.skipgram.update import learn
from nrl_core.base.cores import side_by_side

BLOCK_GROUPS = 4096
"""About a millisecond of work: enough to be worth handing to a thread."""
FEWEST_NODES, NODES_PER_PART, MOST_PARTS = 2048, 1024, 16
MOST_WAITING_GROUPS = 5_000_000
"""Each node has a group waiting for each part, of 64 bytes."""
FEWEST_FILLS = 8
"""The pairs that still wait at the end are never learnt, so a group must fill this often for them to be few."""


def count_parts(nodes: int, pairs_per_node: float, window: int) -> int:
    """How many parts suit this much training. It is 1 where blocks would not pay."""
    filled = pairs_per_node / (FEWEST_FILLS * _group_size(window))
    most = min(MOST_PARTS, nodes / NODES_PER_PART, max(2, MOST_WAITING_GROUPS / nodes), filled)
    return 1 if nodes < FEWEST_NODES or most < 1 else 2 ** int(math.log2(most))


def _group_size(window: int) -> int:
    """Somewhat more than a window holds on average, which keeps the speed and the link scores of plain windows."""
    return min(round(1.4 * (window + 1)), MOST_COMPANIONS)


class BlockSkipGram:
    """`SkipGram`'s model, with each part's rows kept together. `parts` is a power of two."""

    def __init__(
        self,
        visits: np.ndarray,
        parts: int,
        dimensions: int,
        objective: Callable[[np.ndarray], Objective],
        seed: int,
        *,
        window: int,
        summed: bool = False,
    ) -> None:
        self.parts, self.dimensions, self.summed, self.seed = parts, dimensions, summed, seed
        self.size = _group_size(window)
        self.slots = _slots(visits, parts, seed)
        by_slot = np.argsort(self.slots[:-1])
        part_of = self.slots[by_slot] % parts
        self.members = [by_slot[part_of == part] for part in range(parts)]
        self.objectives = [objective(visits[nodes]) for nodes in self.members]
        self.inputs = [padded_zeros(len(nodes), dimensions) for nodes in self.members]
        self.outputs = [padded_zeros(len(nodes), dimensions) for nodes in self.members]
        for part, matrix in enumerate(self.inputs):
            matrix[:-1, :dimensions] = untrained(len(matrix) - 1, dimensions, int(stream(seed, 6, part)))
        self._repeats = [np.zeros(len(nodes), np.int32) for nodes in self.members]
        self._groupers = [
            Grouper(part, parts, len(nodes), window, self.size) for part, nodes in enumerate(self.members)
        ]

    def embedding(self) -> np.ndarray:
        """A fresh array with a row per node."""
        vectors = np.empty((len(self.slots) - 1, self.dimensions), np.float32)

        def collect(part: int) -> None:
            own, contexts = (matrices[part][:-1, : self.dimensions] for matrices in (self.inputs, self.outputs))
            vectors[self.members[part]] = own + contexts if self.summed else own

        side_by_side(collect, range(self.parts))
        return vectors

    def learn(self, corpus: Corpus, passes: int, learning_rate: float) -> Iterator[Advance]:
        """Learn the corpus a stretch at a time, at a rate that falls evenly to zero."""
        parts, random = self.parts, np.random.default_rng(stream(self.seed, 4))
        done, total = 0, passes * len(corpus)
        for _ in range(passes):
            for batches in corpus.stretches(BLOCK_GROUPS * parts**2, self.slots.take):
                walks = np.vstack(batches)
                side_by_side(partial(self._group, walks, _states(random, parts)), range(parts))
                marks = np.linspace(done, done + len(walks), parts + 1) / total
                done += len(walks)
                for turn, shift in enumerate(random.permutation(parts)):
                    rates = learning_rate * (1 - marks[turn : turn + 2])
                    work = partial(self._learn_block, shift, rates, _states(random, parts))
                    yield Advance(float(marks[turn + 1]), *np.sum(side_by_side(work, range(parts)), axis=0).tolist())

    def _group(self, walks: np.ndarray, states: np.ndarray, part: int) -> None:
        self._groupers[part].add(walks, states[part])

    def _learn_block(self, shift: int, rates: np.ndarray, states: np.ndarray, part: int) -> tuple[float, float]:
        """Train on the pairs whose centre is in `part` and whose companion is in the part `shift` further on."""
        other = (part + shift) % self.parts
        companions, centres = self._groupers[part].groups(other)
        if not len(centres):
            return 0.0, 0.0
        targets, signs = self.objectives[part].targets(centres, states[part])
        return learn(
            self.inputs[other], self.outputs[part], companions, targets, signs, self._repeats[other], self.size,
            False, False, True, rates[0], rates[1], 1 + len(centres) * self.parts // MEASURED_WINDOWS, states[part],
        )  # fmt: skip


def _states(random: np.random.Generator, parts: int) -> np.ndarray:
    return random.integers(1 << 63, size=parts, dtype=np.uint64)


def _slots(visits: np.ndarray, parts: int, seed: int) -> np.ndarray:
    """Each node's slot (see `groups`); the last entry maps END to END. Dealing by visits evens out the parts' work."""
    rows = -(-len(visits) // parts)
    slots = np.random.default_rng(stream(seed, 7)).permuted(np.arange(rows * parts).reshape(rows, parts), axis=1)
    found = np.full(len(visits) + 1, END, np.int32)
    found[np.argsort(-visits, kind="stable")] = slots.ravel()[: len(visits)]
    return found

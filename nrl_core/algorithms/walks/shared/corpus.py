"""Walks from every node, made a batch at a time and never kept, so that memory does not grow with their number."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from nrl_core.backends.random_walks import END
from nrl_core.backends.sampling import stream
from nrl_core.base.cores import side_by_side
from nrl_core.method import MAX_STEPS

BATCH_TOKENS = 1 << 15
COUNTED_TOKENS = 1 << 17
STRETCH_TOKENS = 1 << 20


class Walks(Protocol):
    nodes: int

    def walks(self, starts: np.ndarray, length: int, seed: int) -> np.ndarray: ...


@dataclass(frozen=True)
class Corpus:
    """Rounds of one walk from each node, in a fresh order. Every pass over it gives the same walks."""

    walker: Walks
    walks_per_node: int
    walk_length: int
    seed: int

    def __len__(self) -> int:
        return self.walker.nodes * self.walks_per_node

    def __iter__(self) -> Iterator[np.ndarray]:
        return map(self._walks, self._plans(self.walks_per_node))

    def stretches(
        self, tokens: int, then: Callable[[np.ndarray], np.ndarray], rounds: int | None = None
    ) -> Iterator[list[np.ndarray]]:
        """The same batches, about `tokens` at a time, each made and passed through `then` side by side."""
        plans = self._plans(rounds or self.walks_per_node)
        while some := list(islice(plans, -(-tokens // (self._batch_size * self.walk_length)))):
            yield side_by_side(lambda plan: then(self._walks(plan)), some)

    def census(self) -> tuple[np.ndarray, float]:
        """How often each node is visited, and the mean length of the walks that leave their start.

        Only the first rounds are counted: enough of them for a fair sample, and at least one.
        """
        nodes = self.walker.nodes
        rounds = min(self.walks_per_node, -(-COUNTED_TOKENS // (nodes * self.walk_length)))
        visits, moved = np.zeros(nodes + 1, np.int64), 0
        for batches in self.stretches(STRETCH_TOKENS, np.asarray, rounds):
            for walks in batches:
                np.add.at(visits, walks.ravel(), 1)  # END is counted in the extra last place.
                moved += int(np.count_nonzero(walks[:, 1] != END))
        visits, walked = visits[:-1], nodes * rounds
        return visits, 1 + (int(visits.sum()) - walked) / moved if moved else self.walk_length

    @property
    def _batch_size(self) -> int:
        return max(1, min(BATCH_TOKENS // self.walk_length, -(-len(self) // MAX_STEPS)))

    def _plans(self, rounds: int) -> Iterator[tuple[np.ndarray, int]]:
        """The starts and the seed of each batch."""
        nodes, random = self.walker.nodes, np.random.default_rng(stream(self.seed, 3))
        for _ in range(rounds):
            for starts in np.array_split(random.permutation(nodes), -(-nodes // self._batch_size)):
                yield starts, int(random.integers(1 << 62))

    def _walks(self, plan: tuple[np.ndarray, int]) -> np.ndarray:
        return self.walker.walks(plan[0], self.walk_length, plan[1])

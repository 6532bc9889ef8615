"""How skip-gram models P(node | companion): as binary classifications, each against a row of the output matrix."""

from typing import Protocol

import numpy as np

from nrl_core.backends.jit import njit
from nrl_core.backends.random_walks import END
from nrl_core.backends.sampling import alias_table, draw, uniform
from nrl_core.backends.simd import TILE


class Objective(Protocol):
    def targets(self, nodes: np.ndarray, state: np.uint64) -> tuple[np.ndarray, np.ndarray]:
        """For each node, the output rows that a companion is scored against, and each score's wanted sign."""


def empty_targets(tokens: int, count: int, spare: int) -> tuple[np.ndarray, np.ndarray]:
    """Room for `count` targets per token, in whole tiles. An unused slot has the spare output row and the sign 0."""
    shape = tokens, -(-count // TILE) * TILE
    return np.full(shape, spare, np.uint32), np.zeros(shape, np.int8)


class NegativeSampling:
    """The node itself is the positive target. The negatives are drawn in proportion to frequency^(3/4)."""

    def __init__(self, frequencies: np.ndarray, negatives: int) -> None:
        self.negatives = negatives
        self.table = alias_table(frequencies.astype(np.float64) ** 0.75)

    def targets(self, nodes: np.ndarray, state: np.uint64) -> tuple[np.ndarray, np.ndarray]:
        targets, signs = empty_targets(len(nodes), 1 + self.negatives, len(self.table[0]))
        _draw_negatives(nodes, *self.table, self.negatives, targets, signs, state)
        return targets, signs


@njit(cache=True, nogil=True)
def _draw_negatives(
    nodes: np.ndarray,
    keep: np.ndarray,
    alias: np.ndarray,
    negatives: int,
    targets: np.ndarray,
    signs: np.ndarray,
    state: np.uint64,
) -> None:
    for token, node in enumerate(nodes):
        if node == END:
            continue
        targets[token, 0], signs[token, 0] = node, 1
        slot = 1
        for _ in range(negatives):
            state, chance = uniform(state)
            negative = draw(keep, alias, chance)
            if negative != node:
                targets[token, slot], signs[token, slot] = negative, -1
                slot += 1

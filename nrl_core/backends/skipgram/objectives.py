"""What a node's context must predict: a few yes-or-no questions, each a row of the output matrix and a sign."""

import numpy as np

from nrl_core.backends.jit import njit
from nrl_core.backends.random_walks import END
from nrl_core.backends.sampling import alias_table, draw, uniform
from nrl_core.backends.simd import TILE


def _blank(tokens: int, questions: int, spare: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole tiles of no question: the spare output row, and the sign 0."""
    shape = tokens, -(-questions // TILE) * TILE
    return np.full(shape, spare, np.uint32), np.zeros(shape, np.int8)


class NegativeSampling:
    """Yes to the node itself, and no to others drawn in proportion to frequency^(3/4)."""

    def __init__(self, frequencies: np.ndarray, negatives: int) -> None:
        self.negatives = negatives
        self.table = alias_table(frequencies.astype(np.float64) ** 0.75)

    def questions(self, nodes: np.ndarray, state: np.uint64) -> tuple[np.ndarray, np.ndarray]:
        targets, signs = _blank(len(nodes), 1 + self.negatives, len(self.table[0]))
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


class HierarchicalSoftmax:
    """Left or right at each fork between the root of a Huffman tree and the node's leaf."""

    def __init__(self, frequencies: np.ndarray) -> None:
        self.nodes = len(frequencies)
        order = np.argsort(frequencies, kind="stable")
        self.parents, self.turns, self.depth = _huffman(frequencies.astype(np.float64), order)

    def questions(self, nodes: np.ndarray, state: np.uint64) -> tuple[np.ndarray, np.ndarray]:
        targets, signs = _blank(len(nodes), max(self.depth, 1), self.nodes)
        _climb(nodes, self.parents, self.turns, targets, signs)
        return targets, signs


Objective = NegativeSampling | HierarchicalSoftmax


@njit(cache=True)
def _huffman(frequencies: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The parent and turn of the n leaves and then the n - 1 forks, the root last; and the tree's depth."""
    leaves = len(order)
    size = 2 * leaves - 1
    mass, height = np.zeros(size), np.zeros(size, np.int32)
    parents, turns = np.zeros(size, np.int32), np.zeros(size, np.int8)
    for leaf in range(leaves):
        mass[leaf] = frequencies[leaf]
    next_leaf, next_fork = 0, leaves
    for fork in range(leaves, size):
        for turn in (-1, 1):
            if next_leaf < leaves and (next_fork == fork or mass[order[next_leaf]] <= mass[next_fork]):
                child, next_leaf = order[next_leaf], next_leaf + 1
            else:
                child, next_fork = next_fork, next_fork + 1
            parents[child], turns[child] = fork, turn
            mass[fork] += mass[child]
            height[fork] = max(height[fork], height[child] + 1)
    return parents, turns, height[-1]


@njit(cache=True, nogil=True)
def _climb(nodes: np.ndarray, parents: np.ndarray, turns: np.ndarray, targets: np.ndarray, signs: np.ndarray) -> None:
    root = len(parents) - 1
    for token, node in enumerate(nodes):
        slot = 0
        while node != END and node != root:
            targets[token, slot], signs[token, slot] = root - parents[node], turns[node]
            node, slot = parents[node], slot + 1

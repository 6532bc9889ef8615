"""DeepWalk's hierarchical softmax: Pr(u | Φ(v)) is a product of binary choices down a Huffman tree (section 4.2.2)."""

import numpy as np

from nrl_core.backends.jit import njit
from nrl_core.backends.random_walks import END
from nrl_core.backends.skipgram.objectives import empty_targets


class HierarchicalSoftmax:
    """A node's targets are the forks between its leaf and the root. The sign says left or right."""

    def __init__(self, frequencies: np.ndarray) -> None:
        self.nodes = len(frequencies)
        order = np.argsort(frequencies, kind="stable")
        self.parents, self.turns, self.depth = _huffman(frequencies.astype(np.float64), order)

    def targets(self, nodes: np.ndarray, state: np.uint64) -> tuple[np.ndarray, np.ndarray]:
        targets, signs = empty_targets(len(nodes), max(self.depth, 1), self.nodes)
        _climb(nodes, self.parents, self.turns, targets, signs)
        return targets, signs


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

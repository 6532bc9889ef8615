"""struc2vec's walks, over a stack of graphs in which layer k links the nodes that look alike out to k steps."""

import numpy as np
from scipy import sparse

from nrl_core.backends.random_walks import END, Walker
from nrl_core.base.graph import as_csr

NEGLIGIBLE = 1e-6
"""Steps less likely than this are left out, which empties most of the upper layers."""


class RoleWalker:
    """Walks over `pairs`, whose structural distance in layer k is distances[k], infinite if they are not in it.

    A change of layer adds no node to a walk. So the changes are summed out beforehand, and what is left is a plain
    weighted walk over (layer, node) states.
    """

    def __init__(self, nodes: int, pairs: np.ndarray, distances: np.ndarray, stay: float) -> None:
        self.nodes = nodes
        within, crowds = zip(*(_layer(nodes, pairs, layer) for layer in distances), strict=True)
        present = np.column_stack([np.diff(layer.indptr) > 0 for layer in within])
        landing = _landing(present, np.column_stack(crowds), stay)
        blocks = [
            [sparse.diags_array(landing[:, start, end]) @ layer for end, layer in enumerate(within)]
            for start in range(len(within))
        ]
        self.states = Walker(as_csr(sparse.block_array(blocks, format="csr")))

    def walks(self, starts: np.ndarray, length: int, seed: int) -> np.ndarray:
        states = self.states.walks(starts, length, seed)
        return np.where(states == END, END, states % self.nodes)


def _layer(nodes: int, pairs: np.ndarray, distances: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """The chance of each step within a layer, ∝ exp(-distance), and each node's count of heavier-than-mean edges."""
    linked = np.isfinite(distances)
    sources, targets = np.vstack([pairs[linked], pairs[linked, ::-1]]).T
    distances = np.tile(distances[linked], 2)
    nearest = np.full(nodes, np.inf)
    np.minimum.at(nearest, sources, distances)
    chances = np.exp(nearest[sources] - distances)  # Measured from the nearest, or every weight could underflow.
    chances /= np.bincount(sources, chances, nodes)[sources]
    weights = np.exp(-distances)
    crowds = np.bincount(sources[weights * len(weights) > weights.sum()], minlength=nodes)
    kept = chances > NEGLIGIBLE
    return as_csr(sparse.coo_array((chances[kept], (sources[kept], targets[kept])), (nodes, nodes))), crowds


def _landing(present: np.ndarray, crowds: np.ndarray, stay: float) -> np.ndarray:
    """landing[u, j, k] is the chance that a walk at u in layer j takes its next step in layer k."""
    layers = present.shape[1]
    up = np.log(crowds + np.e)[:, :, None] * np.eye(layers, k=1) * present[:, None, :]
    moves = up + np.eye(layers, k=-1)
    moves += np.eye(layers) * (moves.sum(axis=2, keepdims=True) == 0)
    moves /= moves.sum(axis=2, keepdims=True)
    return np.maximum(stay * np.linalg.inv(np.eye(layers) - (1 - stay) * moves), 0).astype(np.float32)

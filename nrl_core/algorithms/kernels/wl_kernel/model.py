"""Weisfeiler–Lehman colour refinement."""

import numpy as np
from scipy import sparse

from nrl_core.algorithms.kernels.shared.counts import codes, links


def colour_rounds(adjacency: sparse.csr_array, colours: np.ndarray, rounds: int) -> np.ndarray:
    """(rounds + 1) × nodes: nodes share a colour if they shared the last and have the same multiset around them.

    A multiset is hashed as the wrapping sum of a random 64-bit number per colour, which needs no sorting. Among a
    million colours, the chance that any two collide is about one in ten million.
    """
    edges, random, history = links(adjacency, np.uint64), np.random.default_rng(0), [colours]
    for _ in range(rounds):
        as_self, as_neighbour = random.integers(2**64, size=(2, colours.max() + 1), dtype=np.uint64)
        colours = codes(as_self[colours] + edges @ as_neighbour[colours])
        history.append(colours)
    return np.stack(history)

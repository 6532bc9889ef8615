"""Rounds in which each node takes a new label from its neighbours'."""

from collections.abc import Iterator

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


def diffusion_bins(
    adjacency: sparse.csr_array, labels: np.ndarray, rounds: int, width: float, seed: int
) -> Iterator[np.ndarray]:
    """For rounds 0 to `rounds`, the bin ⌊(P·u + b) / width⌋ of each node's label distribution P.

    u is Cauchy, so distributions that are close in total variation tend to share a bin. Diffusion is linear, so the
    projections are diffused in place of the distributions, and the number of labels costs nothing.
    """
    random, degrees = np.random.default_rng(seed), np.diff(adjacency.indptr)[:, None]
    edges, shifts = links(adjacency, np.float64), random.random(rounds + 1)
    projected = random.standard_cauchy((labels.max() + 1, rounds + 1))[labels]
    for shift in shifts:
        yield codes(np.floor(projected[:, 0] / width + shift))
        later = projected[:, 1:]
        projected = np.where(degrees, edges @ later / np.maximum(degrees, 1), later)

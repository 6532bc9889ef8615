"""Label diffusion, and the locality-sensitive hash that puts similar distributions in one bin."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from nrl_core.algorithms.kernels.shared.counts import codes, links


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

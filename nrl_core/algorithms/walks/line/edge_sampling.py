"""LINE's training data: edges drawn in proportion to their weights, each a walk of two nodes."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from nrl_core.algorithms.walks.shared.corpus import BATCH_TOKENS
from nrl_core.backends.sampling import alias_table, stream
from nrl_core.method import MAX_STEPS


def sampled_edges(adjacency: sparse.csr_array, total: int, seed: int) -> Iterator[np.ndarray]:
    """Batches of rows (source, target), `total` rows in all."""
    ends = np.column_stack(adjacency.tocoo().coords).astype(np.int32)
    keep, alias = alias_table(adjacency.data.astype(np.float64))
    random = np.random.default_rng(stream(seed, 3))
    size = min(BATCH_TOKENS // 2, -(-total // MAX_STEPS))
    for done in range(0, total, size):
        slots = random.integers(len(ends), size=min(size, total - done))
        yield ends.take(np.where(random.random(len(slots)) < keep[slots], slots, alias[slots]), axis=0)

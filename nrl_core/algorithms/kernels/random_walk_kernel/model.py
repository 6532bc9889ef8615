"""Counts of all walks, by the sequence of labels along them."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from nrl_core.algorithms.kernels.shared.counts import codes, links
from nrl_core.base.graph import Graph

MOST_ENTRIES = 20_000_000
"""A step that might need more (node, sequence) pairs than this is not taken: each costs about 60 bytes."""


def walk_counts(graph: Graph, labels: np.ndarray, steps: int) -> Iterator[sparse.csr_array]:
    """For walks of 0 to `steps` steps, graphs × label sequences. It ends early if the sequences grow too many."""
    edges, everyone = links(graph.simple, np.float64), np.arange(graph.nodes)
    members = sparse.csr_array((np.ones(graph.nodes), everyone, graph.offsets))
    ending_at = sparse.csr_array((np.ones(graph.nodes), (everyone, labels)))
    yield members @ ending_at
    for _ in range(steps):
        if np.minimum(edges @ np.diff(ending_at.indptr), ending_at.shape[1]).sum() > MOST_ENTRIES:
            return
        moved = edges @ ending_at
        last_labels = np.repeat(labels.astype(np.int64), np.diff(moved.indptr))
        sequences = codes(last_labels * moved.shape[1] + moved.indices)
        shape = graph.nodes, sequences.max(initial=0) + 1
        ending_at = sparse.csr_array((moved.data, sequences, moved.indptr), shape=shape)
        yield members @ ending_at

"""UMAP's two stages from umap-learn, fed with our own neighbours so that its slowest kernels are never compiled."""

from collections.abc import Iterator
from contextlib import contextmanager

import numba
import numpy as np
from scipy import sparse

from nrl_core.base import cores
from nrl_core.projections.shared.nearest_neighbours import neighbour_lists
from nrl_core.projections.umap import umap_learn

EPOCHS = 300
STAGES = 4
"""The optimiser has no callback and hands over its frames when it returns, so it runs in stages."""
POINTS_PER_THREAD = 15_000


@contextmanager
def _threads_for(points: int) -> Iterator[None]:
    """umap-learn's threads synchronise after every epoch, which costs more than it gains on few points."""
    before = numba.get_num_threads()
    numba.set_num_threads(min(1 + points // POINTS_PER_THREAD, cores.available(), before))
    try:
        yield
    finally:
        numba.set_num_threads(before)


def fuzzy_graph(vectors: np.ndarray, neighbours: int) -> sparse.csr_matrix:
    """The symmetric membership strengths v_ij. As in umap-learn, a point counts as the first of its own neighbours."""
    indices, distances = neighbour_lists(vectors, neighbours - 1)
    indices = np.column_stack([np.arange(len(vectors), dtype=np.int32), indices])
    distances = np.pad(distances, ((0, 0), (1, 0)))
    with _threads_for(len(vectors)):
        found = umap_learn.fuzzy_simplicial_set(
            vectors, neighbours, None, "euclidean", knn_indices=indices, knn_dists=distances
        )
    return found[0].tocsr()


def optimise(
    graph: sparse.csr_matrix, start: np.ndarray, min_distance: float, frames: int, seed: int
) -> Iterator[np.ndarray]:
    """`frames` layouts on the way from `start` to the result."""
    a, b = umap_learn.find_ab_params(1.0, min_distance)
    random = np.random.RandomState(np.random.MT19937(seed))
    points = start.astype(np.float32)
    per_frame, per_stage = EPOCHS // frames, EPOCHS // STAGES
    for stage in range(STAGES):
        pictures = _threads_for(len(points))(umap_learn.optimize_layout_euclidean)(
            head_embedding=points,
            tail_embedding=points,
            head=None,
            tail=None,
            n_epochs=list(range(per_frame, per_stage + 1, per_frame)),
            n_vertices=len(points),
            epochs_per_sample=umap_learn.make_epochs_per_sample(graph.data, per_stage),
            a=a,
            b=b,
            rng_state=random.randint(2**31 - 1, size=3, dtype=np.int64),
            initial_alpha=0.5,
            csr_indptr=graph.indptr,
            csr_indices=graph.indices,
            csr_data=graph.data,
            good_initialization=stage > 0,
            random_state=random,
        )
        yield from (picture - picture.mean(axis=0) for picture in pictures)

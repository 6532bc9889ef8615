"""Large graphs: t-SNE with the edges as its affinities, started from distances to a few pivots (pivot MDS)."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from nrl_core.backends.linalg import principal_components
from nrl_core.layouts.spacing import spaced
from nrl_core.layouts.stress import classical_scaling
from nrl_core.projections.tsne.model import Descent, exaggerations

PIVOTS = 30
FARTHEST_START = 6
AREA_PER_NODE = 1.8
GATHERING, EASING, SETTLING = 80, 100, 120
STEPS_PER_REPORT = 30
DESCENT_SHARE = 0.75


def neighbourhood_layout(links: sparse.csr_array, seed: int, watch: Callable[[float], None]) -> np.ndarray:
    """Draw a connected graph, lying along its longest direction."""
    count, random = links.shape[0], np.random.default_rng(seed)
    degrees = np.diff(links.indptr).astype(np.float64)

    def shake() -> np.ndarray:
        """Nodes with the same neighbours feel the same forces, so only chance can part them."""
        return 0.02 * random.standard_normal((count, 2), dtype=np.float32)

    start = classical_scaling(csgraph.dijkstra(links, indices=random.choice(count, PIVOTS, replace=False)).T)
    # Where all other nodes are alike, as in a star, the pivots stand so far out that they would never come back.
    start = (start / start[:, 0].std()).clip(-FARTHEST_START, FARTHEST_START)
    descent = Descent(sparse.diags_array(1 / degrees) @ links, start + shake())
    # Extra attraction shows the branches of a sparse graph, above all a big one, but crushes hubs into a dot.
    sparseness = min(6 / np.average(degrees, weights=degrees), 1)
    final = min(0.9 + sparseness * max(count / 10_000, 1), 2.5)
    schedule = exaggerations(GATHERING, EASING, SETTLING, last=final)
    for done, exaggeration in enumerate(schedule, 1):
        descent.advance(exaggeration)
        if done == GATHERING + EASING:
            descent.positions += shake().T
        if done % STEPS_PER_REPORT == 0:
            watch(DESCENT_SHARE * done / len(schedule))

    points = principal_components(descent.points, 2)[0]
    # A disc's area is 2π times its mean squared radius.
    points *= np.sqrt(AREA_PER_NODE * count / (2 * np.pi * points.var(axis=0).sum()))
    return spaced(points + shake(), rounds=12)

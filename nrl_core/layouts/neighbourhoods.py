"""Large graphs: t-SNE with the edges as its affinities, started from distances to a few pivots (pivot MDS)."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from nrl_core.backends.linalg import principal_components
from nrl_core.layouts.hops import path_lengths
from nrl_core.layouts.spacing import spaced
from nrl_core.layouts.stress import classical_scaling
from nrl_core.projections.tsne.model import Descent, exaggerations

PIVOTS = 30
FARTHEST_START = 6
AREA_PER_NODE = 1.9
WIDENING = 1.2
"""A round drawing is stretched this much, to use the width of its pane."""
GATHERING, EASING, SETTLING = 80, 100, 120
STEPS_PER_REPORT = 30
DESCENT_SHARE = 0.75
HUB_DEGREES = (15, 60)
"""Spokes lean not at all, and fully, where the end of an edge has this mean degree. Sparser graphs part unaided."""
HUB_LEAD = 10
"""A hub with this many edges beyond twice a node's own draws half of that node's attention."""
DISC = 0.36
"""The radius that is kept clear around a node of mean degree."""
CLEARED_NODES = 100_000
"""Nodes times rounds of spacing. Large graphs get fewer rounds, since their nodes are smaller than a pixel."""


def neighbourhood_layout(links: sparse.csr_array, seed: int, watch: Callable[[float], None]) -> np.ndarray:
    """Draw a connected graph, lying along its longest direction."""
    count, random = links.shape[0], np.random.default_rng(seed)
    degrees = np.diff(links.indptr).astype(np.float64)

    def shake() -> np.ndarray:
        """Nodes with the same neighbours feel the same forces, so only chance can part them."""
        return 0.02 * random.standard_normal((count, 2), dtype=np.float32)

    start = classical_scaling(path_lengths(links, random.choice(count, PIVOTS, replace=False)).T)
    # Where all other nodes are alike, as in a star, the pivots stand so far out that they would never come back.
    start = (start / start[:, 0].std()).clip(-FARTHEST_START, FARTHEST_START)
    affinities, spokes = _affinities(links, degrees)
    descent = Descent(affinities, start + shake())
    # Extra attraction shows the branches of a sparse graph, above all a big one, but crushes hubs into a dot.
    sparseness = min(6 / np.average(degrees, weights=degrees), 1)
    final = min(0.9 + 0.6 * spokes * (1 - sparseness) + sparseness * max(count / 10_000, 1), 2.5)
    schedule = exaggerations(GATHERING, EASING, SETTLING, last=final)
    for done, exaggeration in enumerate(schedule, 1):
        descent.advance(exaggeration)
        if done == GATHERING + EASING:
            descent.positions += shake().T
        if done % STEPS_PER_REPORT == 0:
            watch(DESCENT_SHARE * done / len(schedule))

    points = principal_components(descent.points, 2)[0]
    points[:, 0] *= np.clip(WIDENING * np.ptp(points[:, 1]) / np.ptp(points[:, 0]), 1, WIDENING)
    # A disc's area is 2π times its mean squared radius.
    points *= np.sqrt(AREA_PER_NODE * count / (2 * np.pi * points.var(axis=0).sum()))
    radii = DISC * (0.45 + 0.55 * np.minimum(np.sqrt(degrees / degrees.mean()), 5))
    return spaced(points + shake(), int(np.clip(CLEARED_NODES // count, 10, 40)), radii)


def _affinities(links: sparse.csr_array, degrees: np.ndarray) -> tuple[sparse.csr_array, float]:
    """p(j | i), and the mean share of it that goes to a node's own hub.

    A spoke of several hubs would lie between them all, and the graph would be one ball. So it leans to one: of its
    neighbours with at least twice its degree, the one whose own neighbours have fewest other edges.
    """
    firsts, targets = links.indptr[:-1], links.indices
    sources = np.repeat(np.arange(len(degrees)), np.diff(links.indptr))
    leads = degrees[targets] - 2 * degrees[sources]
    loyalty = np.add.reduceat(1 / degrees[targets], firsts) / degrees
    claims = np.where(leads > 0, loyalty[targets], 0)
    homes = np.flatnonzero(claims == np.maximum.reduceat(claims, firsts)[sources])
    homes = homes[np.searchsorted(homes, firsts)]
    shares = np.interp(np.average(degrees, weights=degrees), HUB_DEGREES, (0, 0.97)) / (
        1 + np.square(HUB_LEAD / leads[homes].clip(1e-3))
    )
    weights = ((1 - shares) / degrees)[sources]
    weights[homes] += shares
    return sparse.csr_array((weights, targets, links.indptr), shape=links.shape), float(shares.mean())

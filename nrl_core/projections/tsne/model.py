"""Gradient descent on t-SNE's loss, for any sparse affinities."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from nrl_core.base.cores import side_by_side
from nrl_core.projections.tsne import interpolation
from nrl_core.projections.tsne.forces import attract, repel
from nrl_core.projections.tsne.kernel_options import kernel, row_spans

MOMENTUM = np.float32(0.8)
LONGEST_MOVE = np.float32(5)
SMALLEST_SIZE = 0.1
CACHED_POINTS = 30_000
"""More points than this outgrow the processor's cache, so linked ones are stored close together."""


class Descent:
    """Moves points to lower KL(P ‖ Q), with momentum and a gain for each coordinate."""

    def __init__(self, conditional: sparse.csr_array, start: np.ndarray) -> None:
        """`conditional` holds p(j | i), so its rows sum to 1."""
        count = len(start)
        joint = sparse.csr_array(conditional + conditional.T, dtype=np.float32)
        joint.data /= 2 * count
        self.rows = np.arange(count)
        """The row of `start` that each column of `positions` holds."""
        if count > CACHED_POINTS:
            self.rows = csgraph.reverse_cuthill_mckee(joint, symmetric_mode=True)
            joint = joint[self.rows]
        self.columns = np.argsort(self.rows).astype(np.uint32)
        self.affinities = (joint.indptr.astype(np.uint64), self.columns[joint.indices], joint.data)
        self.spans = row_spans(joint.indptr)
        # Dividing by a point's total affinity gives the usual rate of n, yet keeps hubs from overshooting.
        self.rates = 1 / joint.sum(axis=1)
        self.positions = np.ascontiguousarray(start[self.rows].T, np.float32)
        self.tree_order = np.arange(count)
        self.attraction, self.repulsion, self.velocity = np.zeros((3, *self.positions.shape), np.float32)
        self.gains = np.ones_like(self.positions)

    @property
    def points(self) -> np.ndarray:
        return self.positions.T[self.columns]

    def gradient(self, exaggeration: float) -> np.ndarray:
        """A quarter of the loss's gradient, with the attraction multiplied by `exaggeration`."""
        positions = self.positions
        tasks: list[Callable[[], float | None]]
        tasks = [partial(attract, positions, *self.affinities, self.attraction, *span) for span in self.spans]
        if interpolation.is_faster(positions):
            tasks.insert(0, partial(interpolation.repel_on_grid, positions, self.repulsion))
            kernel_sum: float | None = side_by_side(operator.call, tasks)[0]
        else:
            side_by_side(operator.call, tasks)
            kernel_sum = repel(positions, self.tree_order, self.repulsion)
        return exaggeration * self.attraction - self.repulsion / max(kernel_sum or 0, 1e-6)

    def advance(self, exaggeration: float) -> None:
        _move(self.positions, self.velocity, self.gains, self.gradient(exaggeration), self.rates / exaggeration)
        self.positions -= self.positions.mean(axis=1, keepdims=True)
        # Exaggeration can shrink a picture without end. At this size the forces are linear, so scale changes nothing.
        if 0 < (size := self.positions.max()) < SMALLEST_SIZE:
            self.positions *= SMALLEST_SIZE / size
            self.velocity *= SMALLEST_SIZE / size


@kernel
def _move(
    positions: np.ndarray, velocity: np.ndarray, gains: np.ndarray, gradient: np.ndarray, rates: np.ndarray
) -> None:
    """A coordinate's gain grows while it keeps its direction, and shrinks when it turns."""
    for axis in range(len(positions)):
        for i in range(len(rates)):
            slope, speed, gain = gradient[axis, i], velocity[axis, i], gains[axis, i]
            gain = gain + np.float32(0.2) if slope * speed < 0 else np.float32(0.8) * gain + np.float32(0.002)
            speed = min(max(MOMENTUM * speed - gain * slope * rates[i], -LONGEST_MOVE), LONGEST_MOVE)
            gains[axis, i], velocity[axis, i] = gain, speed
            positions[axis, i] += speed


def exaggerations(early: int, easing: int, late: int, first: float = 12, last: float = 1) -> list[float]:
    """Strong attraction while clusters form (early exaggeration), eased off smoothly, then the plain loss."""
    return [first] * early + np.geomspace(first, last, easing).tolist() + [last] * late

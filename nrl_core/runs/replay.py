"""Turns the steps of a training into small pictures, and holds those pictures still."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from nrl_core.backends.linalg import principal_components
from nrl_core.evaluation.geometry import centred, for_metric

MOST_REPLAY_POINTS = 1_500_000
ANCHOR_PULL = 0.15


@dataclass(frozen=True, eq=False)
class Update:
    """News from running work."""

    progress: float
    loss: float | None = None
    points: np.ndarray | None = None


Report = Callable[[Update], None]
"""Receives each update. It stops the work by raising."""


def ignore(update: Update) -> None:
    """The report of work that nobody watches."""


def principal_view(vectors: np.ndarray, start: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """A frame of the replay, and its axes."""
    points, _, axes = principal_components(vectors, 3, start=start)
    return centred(points).astype(np.float16), axes


class Camera:
    """Takes each step's three principal components, skipping steps where the rows are too many to keep them all."""

    def __init__(self, rows: int) -> None:
        self.interval = min(rows / MOST_REPLAY_POINTS, 0.25)
        self.frames: list[np.ndarray] = []
        self.moments: list[float] = []
        self.axes: np.ndarray | None = None

    def take(self, progress: float, vectors: np.ndarray, metric: str = "euclidean") -> np.ndarray | None:
        if self.moments and progress < min(self.moments[-1] + self.interval, 1):
            return None
        # Starting from the last axes is quick but approximate, so the final picture starts afresh.
        frame, self.axes = principal_view(for_metric(vectors, metric), self.axes if progress < 1 else None)
        self.frames.append(frame)
        self.moments.append(progress)
        return self.frames[-1]


def turned_towards(points: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The rotation or reflection of centred points that lies closest to the target (orthogonal Procrustes)."""
    left, _, right = np.linalg.svd(points.T @ target)
    return points @ (left @ right)


def aligned(
    frames: Iterable[np.ndarray], dimensions: int, anchor: np.ndarray | None = None, previous: np.ndarray | None = None
) -> Iterator[np.ndarray]:
    """Each frame at unit spread and turned to match the one before, so that a replay never spins or flips.

    A weak pull towards the anchor, the graph's drawing, leaves different runs facing the same way. `previous` is the
    last frame of an earlier call, to go on from.
    """
    pull = None if anchor is None else np.pad(centred(anchor), ((0, 0), (0, dimensions - anchor.shape[1])))
    for frame in frames:
        points = centred(frame[:, :dimensions].astype(np.float32))
        targets = [each for each in (previous, None if pull is None else ANCHOR_PULL * pull) if each is not None]
        previous = turned_towards(points, np.sum(targets, axis=0)) if targets else points
        yield previous

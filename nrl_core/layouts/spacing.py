"""Moves nodes off each other, so that each can be seen and picked."""

import numpy as np
from scipy.spatial import KDTree

from nrl_core.base.cores import side_by_side

GAP = 0.5
CONTACTS = 6
BLOCK_POINTS, SORTED_POINTS = 1_250, 10_000


def spaced(points: np.ndarray, rounds: int, radii: np.ndarray | float = GAP / 2) -> np.ndarray:
    """The points, pushed apart where discs of these radii would overlap. The larger disc of two gives way less."""
    # Searches for points that lie together run through the same memory, and so twice as fast.
    order = KDTree(points, balanced_tree=False).indices if len(points) > SORTED_POINTS else np.arange(len(points))
    points, radii = points[order], np.broadcast_to(radii, len(points))[order]
    spots = points[:, 0] + 1j * points[:, 1]
    for _ in range(rounds):
        distances, others = _contacts(points, 1.5 * (np.median(radii) + radii.max()))
        own, column = np.nonzero(np.isfinite(distances))
        other = others[own, column]
        gaps = radii[own] + radii[other]
        if (distances[own, column] > 0.9 * gaps).all():
            break
        is_near = distances[own, column] < 1.5 * gaps
        own, other, gaps = own[is_near], other[is_near], gaps[is_near]
        shares = 0.8 * radii[other] / gaps
        for _ in range(3):
            offsets = spots[own] - spots[other]
            pushes = offsets * shares * np.maximum(gaps / (np.abs(offsets) + 1e-9) - 1, 0)
            spots += np.bincount(own, pushes.real, len(spots)) + 1j * np.bincount(own, pushes.imag, len(spots))
        points = np.column_stack([spots.real, spots.imag])
    return points.astype(np.float32)[np.argsort(order)]


def _contacts(points: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """The distances and rows of each point's nearest others. Those out of reach are infinitely far."""
    tree, ranks = KDTree(points, balanced_tree=False), list(range(2, min(CONTACTS + 1, len(points)) + 1))
    blocks = np.array_split(points, 1 + len(points) // BLOCK_POINTS)
    found = side_by_side(lambda block: tree.query(block, ranks, distance_upper_bound=reach), blocks)
    return np.concatenate([distances for distances, _ in found]), np.concatenate([rows for _, rows in found])

"""What a sample of walks did, in NumPy alone. Walks are rows of nodes, filled with a negative number after a sink."""

import numpy as np


def visit_shares(walks: np.ndarray, nodes: int) -> np.ndarray:
    """For each node, the share of the walks that pass through it."""
    rows, places = np.nonzero(walks >= 0)
    visits = np.unique(rows * nodes + walks[rows, places]) % nodes
    return np.bincount(visits, minlength=nodes) / len(walks)


def mean_distances(walks: np.ndarray, hops: np.ndarray) -> np.ndarray:
    """After each step, how far on average the walks still going are from their start, given each node's distance."""
    is_going = walks >= 0
    return np.where(is_going, hops[walks], 0).sum(axis=0) / np.maximum(is_going.sum(axis=0), 1)


def window_pairs(walks: np.ndarray, window: int) -> np.ndarray:
    """Rows (u, v) for every two places of a walk that are at most `window` steps apart, the earlier first."""
    gaps = range(1, min(window, walks.shape[1] - 1) + 1)
    pairs = np.concatenate([np.column_stack([walks[:, :-gap].ravel(), walks[:, gap:].ravel()]) for gap in gaps])
    return pairs[pairs[:, 1] >= 0]

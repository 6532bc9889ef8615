"""Graphs that no method was tuned to, as rows of (source, target)."""

from collections.abc import Callable

import numpy as np


def dense() -> np.ndarray:
    """2,000 nodes, with a quarter of all pairs linked."""
    return np.argwhere(np.triu(np.random.default_rng(0).random((2000, 2000)) < 0.25, 1))


def star() -> np.ndarray:
    """A hub with 50,000 leaves."""
    return np.column_stack([np.zeros(50_000, int), np.arange(1, 50_001)])


GENERATED: dict[str, Callable[[], np.ndarray]] = {"dense": dense, "star": star}

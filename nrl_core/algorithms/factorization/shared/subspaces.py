"""Leading singular vectors, by iterations that can be watched."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import linalg

from nrl_core.backends.linalg import in_blocks, signs
from nrl_core.base.graph import Matrix

SETTLED = 1e-6


def singular_sweeps(matrix: Matrix, rank: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ever better left singular vectors and their values, by randomised subspace iteration, until they settle."""
    width = min(rank + max(10, rank // 4), *matrix.shape)
    left = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), dtype=np.float32)
    previous = np.zeros(rank)
    while True:
        left, values = _left_singular((matrix @ orthonormal(matrix.T @ left)).astype(np.float64))
        yield left[:, :rank] * signs(left[:, :rank]), values[:rank]
        if np.abs(values[:rank] - previous).max() <= SETTLED * values[0]:
            return
        previous = values[:rank]


def _left_singular(tall: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    squares, rotation = np.linalg.eigh(tall.T @ tall)
    values = np.sqrt(squares[::-1].clip(0))
    values[values < SETTLED * values[0]] = 0
    turn = rotation[:, ::-1] / np.where(values > 0, values, np.inf)
    return in_blocks(lambda rows: (rows @ turn).astype(np.float32), tall), values


def truncated_svd(matrix: Matrix, rank: int, seed: int, sweeps: int) -> tuple[np.ndarray, np.ndarray]:
    return deque(islice(singular_sweeps(matrix, rank, seed), sweeps), maxlen=1)[0]


def orthonormal(columns: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(linalg.qr(columns, mode="economic", check_finite=False)[0])

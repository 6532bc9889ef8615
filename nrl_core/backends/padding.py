"""Matrices laid out for the kernels that use `simd`."""

import numpy as np

from nrl_core.backends.simd import LANES


def padded_zeros(nodes: int, dimensions: int) -> np.ndarray:
    """A matrix with a spare last row, whose rows are padded to whole SIMD vectors and start on cache lines."""
    rows, width = nodes + 1, -(-dimensions // LANES) * LANES
    memory = np.zeros(rows * width + LANES, np.float32)
    start = -memory.ctypes.data // memory.itemsize % LANES
    return memory[start : start + rows * width].reshape(rows, width)

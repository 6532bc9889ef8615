"""t-SNE's repulsion in the plane for many points, by way of a grid (smooth particle mesh; Essmann and others, 1995).

Points are spread over a grid with cubic B-splines, and one convolution gives the field Σ_j w(y - y_j). The repulsion
Σ_j w² (y_i - y_j) is minus half of that field's gradient. The cost grows with the points plus the picture's area.
"""

from functools import lru_cache

import numpy as np
from scipy import fft

from nrl_core.projections.tsne.kernel_options import ONE, ZERO, kernel

SPACING = 0.6
"""Between grid lines. The kernel w is about 1 wide."""
MOST_POINTS_PER_CELL = 10
FEWEST_POINTS = 4_000
MOST_CELLS_PER_POINT = 9
"""With a wider picture, or fewer points, the tree is quicker."""
SPLINE_WIDTH = 4
"""The grid lines that a cubic B-spline covers along each axis."""


def is_faster(points: np.ndarray) -> bool:
    dimensions, count = points.shape
    if dimensions != 2 or count < FEWEST_POINTS:
        return False
    return bool(np.ptp(points, axis=1).prod() < MOST_CELLS_PER_POINT * count * SPACING**2)


def repel_on_grid(points: np.ndarray, out: np.ndarray) -> float:
    """As `forces.repel`, for points as the columns of a 2 × n array."""
    low = points.min(axis=1)
    spans = points.max(axis=1) - low
    # A small picture gets a finer grid, or clusters would align with it. Halving lets spectra be reused.
    finest = max(spans.max(), 1e-3) / np.sqrt(points.shape[1] / MOST_POINTS_PER_CELL)
    spacing = SPACING / 2 ** max(0, int(np.ceil(np.log2(SPACING / finest))))
    height, width = (fft.next_fast_len(int(span / spacing) + 2 * SPLINE_WIDTH, real=True) for span in spans)
    masses = np.zeros((height, width), np.float32)
    _spread(points, low, np.float32(1 / spacing), masses)
    # Twice the size keeps the convolution from wrapping round. Rows of padding need no transform of their own.
    transformed = fft.fft(fft.rfft(masses, 2 * width), 2 * height, axis=0, overwrite_x=True)
    transformed *= _spectrum(2 * height, 2 * width, spacing)
    field = fft.irfft(fft.ifft(transformed, axis=0, overwrite_x=True)[:height], 2 * width)
    return _gather(points, low, np.float32(1 / spacing), field, out) - points.shape[1]


@lru_cache(maxsize=2)
def _spectrum(height: int, width: int, spacing: float) -> np.ndarray:
    """Of w on the grid, divided by the blur that the splines add on the way in and on the way out."""
    x, y = np.arange(height // 2 + 1)[:, None], np.arange(width // 2 + 1)
    quarter = fft.dctn(1 / (1 + spacing**2 * (x**2 + y**2)), type=1)  # w is even, so its transform is a cosine one
    quarter /= ((2 + np.cos(2 * np.pi * x / height)) * (2 + np.cos(2 * np.pi * y / width)) / 9) ** 2
    return np.vstack([quarter, quarter[-2:0:-1]], dtype=np.float32)


@kernel
def _spline(place: np.float32) -> tuple[np.uint64, tuple[np.float32, ...], tuple[np.float32, ...]]:
    """The first of the four grid lines that a coordinate touches, and its weights on them, and their slopes."""
    line = np.int32(place)
    t = place - np.float32(line)
    s, half, sixth = ONE - t, np.float32(1 / 2), np.float32(1 / 6)
    rise, fall = half * t * t, half * s * s
    first, last = sixth * s * s * s, sixth * t * t * t
    middle = np.float32(2 / 3)
    weights = (first, middle - t * t + t * rise, middle - s * s + s * fall, last)
    three = np.float32(3)
    return np.uint64(line), weights, (-fall, three * rise - t - t, s + s - three * fall, rise)


@kernel
def _spread(points: np.ndarray, low: np.ndarray, lines: np.float32, masses: np.ndarray) -> None:
    for i in range(points.shape[1]):
        row, down, _ = _spline((points[0, i] - low[0]) * lines)
        column, across, _ = _spline((points[1, i] - low[1]) * lines)
        for a in range(SPLINE_WIDTH):
            for b in range(SPLINE_WIDTH):
                masses[row + np.uint64(a), column + np.uint64(b)] += down[a] * across[b]


@kernel
def _gather(points: np.ndarray, low: np.ndarray, lines: np.float32, field: np.ndarray, out: np.ndarray) -> float:
    total, scale = 0.0, np.float32(-0.5) * lines
    for i in range(points.shape[1]):
        row, down, down_slopes = _spline((points[0, i] - low[0]) * lines)
        column, across, across_slopes = _spline((points[1, i] - low[1]) * lines)
        kernel_sum = fx = fy = ZERO
        for a in range(SPLINE_WIDTH):
            level = slope = ZERO
            for b in range(SPLINE_WIDTH):
                value = field[row + np.uint64(a), column + np.uint64(b)]
                level += value * across[b]
                slope += value * across_slopes[b]
            kernel_sum += level * down[a]
            fx += level * down_slopes[a]
            fy += slope * down[a]
        out[0, i], out[1, i] = scale * fx, scale * fy
        total += np.float64(kernel_sum)
    return total

"""A layer's output in brief: small enough to save for every layer of a deep network."""

import numpy as np

from nrl_core.backends.linalg import principal_components, unit_rows


def portrait(rows: np.ndarray) -> tuple[np.ndarray, float]:
    """The two principal components, scaled to lie within ±1, and the mean cosine of two rows."""
    points = principal_components(rows, 2)[0]
    likeness = np.square(unit_rows(rows).mean(axis=0, dtype=np.float64)).sum()
    return (points / (np.abs(points).max() or 1)).astype(np.float16), float(likeness)

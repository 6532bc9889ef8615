"""How large each row is drawn, beside the others."""

from dataclasses import dataclass

import numpy as np

from nrl_core.base.dataset import Dataset

SMALLEST, LARGEST = 0.45, 7.5


@dataclass(frozen=True, eq=False)
class Sizing:
    title: str = ""
    factors: np.ndarray | None = None
    """Each row's radius over that of a row with the mean value; None if all are alike."""


def by_value(title: str, values: np.ndarray) -> Sizing:
    """Above a smallest dot, the radius grows with the root of the value. A row without a value is smallest."""
    known = np.isfinite(values)
    if not known.any() or np.ptp(values[known]) == 0:
        return Sizing()
    low, high = values[known].min(), values[known].max()
    # Zero means nothing on a scale of years or of signed scores, so those are measured from their lowest.
    zero = low if low < 0 or low > 0.8 * high else 0
    amounts = np.where(known, values, zero).astype(float) - zero
    roots = np.sqrt(amounts / amounts[known].mean())
    most_root = (LARGEST - SMALLEST) / (1 - SMALLEST)
    # Under a heavy tail a lower power keeps the largest few apart, where a cap would make them equal.
    power = np.log(most_root) / np.log(roots.max()) if roots.max() > most_root else 1
    return Sizing(title, SMALLEST + (1 - SMALLEST) * np.where(roots > 1, roots**power, roots))


def by_degree(data: Dataset) -> Sizing:
    return by_value("Degree", data.graph.degrees) if data.level == "node" else Sizing()

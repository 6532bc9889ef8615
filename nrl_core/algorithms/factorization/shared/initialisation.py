"""The start that k-means, NMF, PLSI and LDA share."""

import numpy as np
from sklearn.cluster import KMeans

from nrl_core.algorithms.factorization.shared.subspaces import truncated_svd
from nrl_core.backends.fitting import one_fitting_thread, quiet_fitting
from nrl_core.backends.linalg import sample_rows, unit_rows
from nrl_core.base.graph import Matrix

MOST_FITTED_ROWS = 50_000


def _random(seed: int) -> np.random.RandomState:
    return np.random.RandomState(np.random.MT19937(seed))


def rough_groups(table: Matrix, groups: int, seed: int) -> np.ndarray:
    """A row of zeros with a single 1 for each row: k-means on the leading singular vectors.

    Sparse rows have so little in common that from a random start every method here sticks where it began.
    """
    left, values = truncated_svd(table, groups, seed, sweeps=12)
    points = unit_rows(left * values)
    with quiet_fitting(), one_fitting_thread():
        model = KMeans(groups, n_init=3, random_state=_random(seed))
        found = model.fit(points[sample_rows(len(points), MOST_FITTED_ROWS)]).predict(points)
    return np.eye(groups, dtype=np.float32)[found]

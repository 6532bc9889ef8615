"""Factorisations into groups, hard and soft: scikit-learn's, run a round at a time so that they can be watched."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF

from nrl_core.algorithms.factorization.shared.frames import Factored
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


def k_means_rounds(table: Matrix, groups: int, seed: int, *, hard: bool) -> Iterator[Factored]:
    """Lloyd's rounds: each row's cluster, or how much nearer it is to each centre than to the average one."""
    members = rough_groups(table, groups, seed)
    table = table.astype(np.float64)  # In float32, scikit-learn measures wide rows in very many tiny batches.
    centres = (table.T @ members).T / np.maximum(members.sum(axis=0), 1)[:, None]
    loss = np.inf
    while True:
        with quiet_fitting(), one_fitting_thread():
            model = KMeans(groups, init=centres, max_iter=1).fit(table)
            distances = model.transform(table)
        centres = model.cluster_centers_
        yield (
            np.eye(groups)[model.labels_] if hard else distances.mean(axis=1, keepdims=True) - distances,
            model.inertia_,
            centres,
        )
        if model.inertia_ >= loss:
            return
        loss = model.inertia_


def nmf_rounds(table: Matrix, groups: int, seed: int) -> Iterator[Factored]:
    """G in X ≈ GH, where each row of H has length 1, and the loss."""
    table = table.astype(np.float64)
    scale = table.max()  # scikit-learn's guards against zero are absolute.
    table = table / scale
    left = rough_groups(table, groups, seed) + 0.2 / groups
    right = np.ascontiguousarray((table.T @ left).T / left.sum(axis=0)[:, None]) + 1e-9
    left = left.astype(np.float64)
    model = NMF(groups, init="custom", max_iter=2, tol=0, solver="cd")
    while True:
        # An exact fit can round to a squared error below zero, of which scikit-learn takes the root.
        with quiet_fitting(), np.errstate(invalid="ignore"):
            left = model.fit_transform(table, W=left, H=right)
        right = model.components_
        sizes = np.linalg.norm(right, axis=1)
        error = float(np.fmax(model.reconstruction_err_, 0)) ** 2
        yield left * (scale * sizes), error * scale**2, right / np.where(sizes > 0, sizes, 1)[:, None]

"""TADW's factorisation M ≈ WᵀHT, where M = (P + … + Pᵗ) / t and T holds the text."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from nrl_core.algorithms.factorization.shared.frames import State
from nrl_core.algorithms.factorization.shared.subspaces import truncated_svd
from nrl_core.algorithms.factorization.shared.tables import squared_norm
from nrl_core.backends.features import has_features, node_features, scaled
from nrl_core.backends.linalg import unit_rows
from nrl_core.base.graph import Graph, Matrix


def text_matrix(graph: Graph, dimensions: int, seed: int) -> np.ndarray:
    """Tᵀ: the features' leading singular vectors, a row per node. Its columns are orthonormal."""
    known = graph.features is not None and has_features(graph)
    table = weighted_terms(graph.features) if known else node_features(graph, seed)
    return truncated_svd(table, min(dimensions, *table.shape), seed, sweeps=5)[0]


def weighted_terms(features: Matrix) -> Matrix:
    """The scaled features, and for a bag of words TF-IDF, in which rare words count for more."""
    table = scaled(features)
    if isinstance(table, np.ndarray):
        return table
    holders = np.bincount(table.indices, minlength=table.shape[1])
    return unit_rows(table @ sparse.diags_array(np.log((1 + table.shape[0]) / np.maximum(holders, 1))))


def rows_of_m(step: sparse.csr_array, window: int, rows: np.ndarray) -> np.ndarray:
    """Some rows of M, to look at. Training never builds it."""
    total = first = step[rows].toarray()
    for _ in range(window - 1):
        total = first + total @ step
    return total / window


def alternate(
    step: sparse.csr_array, text: np.ndarray, dimensions: int, window: int, strength: float, seed: int
) -> Iterator[State]:
    """Solve for W and for H in turn, each by ridge regression. `step` is P, and λ is `strength` times σ₂(MTᵀ)."""
    walked = np.zeros_like(text)
    for _ in range(window):
        walked = step @ (walked + text / window)
    # With B = MTᵀ the loss is |B - WᵀH|² plus a constant, and Wᵀ = BG for a small G: M itself is never needed.
    gram = (walked.T @ walked).astype(np.float64)
    rank = (dimensions + 1) // 2
    penalty = strength * max(np.linalg.eigvalsh(gram)[-2:][0], 1e-12) ** 0.5
    ridge = penalty / 2 * np.eye(rank)
    h = np.random.default_rng(seed).standard_normal((rank, len(gram))) * (penalty / len(gram)) ** 0.5
    while True:
        g = np.linalg.solve(h @ h.T + ridge, h).T
        wb = g.T @ gram
        ww = wb @ g
        h = np.linalg.solve(ww + ridge, wb)
        misfit = np.trace(gram) - 2 * np.vdot(wb, h) + np.vdot(ww, h @ h.T)
        vectors = np.hstack([walked @ g.astype(np.float32), text @ h.T.astype(np.float32)])
        yield vectors[:, :dimensions], float(misfit + penalty / 2 * (np.trace(ww) + squared_norm(h)))

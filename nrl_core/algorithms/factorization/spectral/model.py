"""Laplacian eigenmaps, found as the top eigenvectors of D^(-1/2) A D^(-1/2)."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from nrl_core.algorithms.factorization.shared.frames import State
from nrl_core.algorithms.factorization.shared.subspaces import orthonormal
from nrl_core.backends.linalg import signs

FILTER_DEGREE = 6


def eigenmap(
    adjacency: sparse.csr_array, dimensions: int, regularisation: float, diffusion: int, seed: int
) -> Iterator[State]:
    """Ever better solutions of Lz = λDz, each scaled by (1 - λ/2)^diffusion relative to the first, and the sum of λ."""
    nodes, degrees = adjacency.shape[0], adjacency.sum(axis=1, dtype=np.float64)
    added = max(regularisation * degrees.mean(), 1e-9)
    roots = np.sqrt(degrees + added)
    normalised = sparse.diags_array(1 / roots) @ adjacency @ sparse.diags_array(1 / roots)
    # Two terms of rank one: the faint edges, and one that sends the constant solution to the spectrum's far end.
    terms = np.column_stack([1 / roots, roots / np.linalg.norm(roots)])
    weighted_terms = terms * [added / nodes, -2]

    def operator(block: np.ndarray) -> np.ndarray:
        return normalised @ block + weighted_terms @ (terms.T @ block)

    for vectors, values in eigen_sweeps(operator, nodes, dimensions, seed):
        survival = (1 + values).clip(1e-9)
        yield vectors / roots[:, None] * (survival / survival[0]) ** diffusion, float((1 - values).sum())


def eigen_sweeps(
    operator: Callable[[np.ndarray], np.ndarray], size: int, count: int, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ever better top eigenvectors and eigenvalues of a symmetric operator whose spectrum lies in [-1, 1].

    Each sweep applies the Chebyshev polynomial that best damps the unwanted part of the spectrum (Zhou and Saad).
    """
    width = count + max(10, count // 4)
    basis = np.random.default_rng(seed).standard_normal((size, size if 2 * width > size else width))
    while True:
        basis = orthonormal(basis)
        image = operator(basis)
        values, rotation = np.linalg.eigh(basis.T @ image)
        wanted, top = rotation[:, ::-1][:, :count], values[::-1][:count]
        vectors = basis @ wanted
        yield vectors * signs(vectors), top
        if np.linalg.norm(image @ wanted - vectors * top, axis=0).max() < 1e-5:
            return
        cut = max(values[0], -0.5)
        centre, half = (cut - 1) / 2, (cut + 1) / 2
        earlier, basis = basis, (image - centre * basis) / half
        for _ in range(FILTER_DEGREE - 1):
            earlier, basis = basis, (operator(basis) - centre * basis) * (2 / half) - earlier

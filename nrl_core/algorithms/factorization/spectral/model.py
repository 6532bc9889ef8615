"""Laplacian eigenmaps, found as the top eigenvectors of D^(-1/2) A D^(-1/2)."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from nrl_core.algorithms.factorization.shared.frames import State
from nrl_core.algorithms.factorization.spectral.eigensolver import Operator, eigen_sweeps
from nrl_core.backends.linalg import signs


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
    operator = Operator(normalised.tocsr(), terms, np.array([added / nodes, -2]))
    row_scales = (1 / roots[:, None]).astype(np.float32)
    for vectors, values in eigen_sweeps(operator, dimensions, seed):
        survival = (1 + values).clip(1e-9)
        extremes = np.vstack([vectors.max(axis=0), vectors.min(axis=0)])
        scaled = vectors * (signs(extremes) * (survival / survival[0]) ** diffusion).astype(np.float32)
        scaled *= row_scales
        yield scaled, float((1 - values).sum())

"""The matrix that a method tries to rebuild, and what its vectors give back. Both come a few rows at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from nrl_core.backends.linalg import unit_rows
from nrl_core.method import Method, TargetMatrix, Trained

Rows = Callable[[np.ndarray], np.ndarray]
"""Gives the dense rows with these numbers."""


@dataclass(frozen=True, eq=False)
class Reconstruction:
    target_name: str
    target: Rows
    rebuilt_name: str
    rebuilt: Rows
    columns: str


def _edges_and_cosines(trained: Trained) -> TargetMatrix:
    directions = unit_rows(trained.vectors)
    return TargetMatrix("Edges", trained.graph.simple.sign(), "Cosines of the vectors", directions, directions.T)


def reconstruction(method: Method | None, trained: Trained, part: int = 0) -> Reconstruction:
    """Imported vectors, and a method that declares no target, get the edges beside the cosines."""
    declared = (method.target(trained, part) if method else None) or _edges_and_cosines(trained)
    matrix, left, right = declared.matrix, declared.left, declared.right
    if right is None:
        assert not callable(matrix)
        # For the left factor of an SVD, this makes the product UΣVᵀ.
        right = (matrix.T @ np.linalg.pinv(left, rcond=1e-5).T).T

    def target(rows: np.ndarray) -> np.ndarray:
        if callable(matrix):
            return matrix(rows)
        return matrix[rows] if isinstance(matrix, np.ndarray) else matrix[rows].toarray()

    def rebuilt(rows: np.ndarray) -> np.ndarray:
        product = left[rows] @ right
        return special.expit(product) if declared.logistic else product

    return Reconstruction(declared.name, target, declared.rebuilt_name, rebuilt, declared.columns)

"""The matrix that a method tries to rebuild, and what its vectors give back. Both come a few rows at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from nrl_core.algorithms.factorization.adjacency import AdjacencyFactorisation
from nrl_core.algorithms.factorization.grarep import GraRep
from nrl_core.algorithms.factorization.grarep.proximity import positive_log_ratios
from nrl_core.algorithms.factorization.kmeans import KMeans
from nrl_core.algorithms.factorization.lda import LDA
from nrl_core.algorithms.factorization.plsi import PLSI
from nrl_core.algorithms.factorization.shared.tables import relative_weights, transitions
from nrl_core.algorithms.factorization.table_method import TableMethod
from nrl_core.algorithms.factorization.tadw import TADW
from nrl_core.algorithms.neural.autoencoder import Autoencoder
from nrl_core.algorithms.neural.gae import GAE
from nrl_core.backends.linalg import unit_rows
from nrl_core.base.graph import Graph, Matrix
from nrl_core.method import Method

Rows = Callable[[np.ndarray], np.ndarray]
"""Gives the dense rows with these numbers."""


@dataclass(frozen=True, eq=False)
class Fit:
    target_name: str
    target: Rows
    rebuilt_name: str
    rebuilt: Rows
    columns: str = "nodes"


@dataclass(frozen=True, eq=False)
class Trained:
    """The part of a run that a worker needs. There is no method behind imported vectors."""

    method: Method | None
    graph: Graph
    vectors: np.ndarray
    inside: Mapping[str, np.ndarray]
    seed: int


def _rows_of(matrix: Matrix) -> Rows:
    return lambda rows: matrix[rows] if isinstance(matrix, np.ndarray) else matrix[rows].toarray()


def _product(left: np.ndarray, right: np.ndarray) -> Rows:
    return lambda rows: left[rows] @ right


def _projection(left: np.ndarray, matrix: Matrix) -> Rows:
    """The best that these left factors can do. For those of an SVD, that is UΣVᵀ."""
    return _product(left, (matrix.T @ np.linalg.pinv(left, rcond=1e-5).T).T)


def _table_fit(method: TableMethod, run: Trained) -> Fit:
    table, vectors = method.table(run.graph)[0], run.vectors
    name = f"Balanced {method.matrix}" if method.balance else method.matrix.capitalize()
    if isinstance(method, PLSI | LDA):
        sums = table.sum(axis=1)
        table, name = sparse.diags_array(1 / np.where(sums > 0, sums, 1)) @ table, f"{name}, as shares of a row"
    elif isinstance(method, KMeans):
        table = unit_rows(table) if method.balance else table
        vectors = np.eye(vectors.shape[1], dtype=np.float32)[vectors.argmax(axis=1)]
    right = run.inside.get("right_factor")
    rebuilt = _projection(vectors, table) if right is None else _product(vectors, right)
    columns = "features" if method.matrix == "features" else "nodes"
    return Fit(name, _rows_of(table), f"Rebuilt from {vectors.shape[1]} factors", rebuilt, columns)


def _tadw_fit(method: TADW, run: Trained) -> Fit:
    step, half = transitions(run.graph), run.vectors.shape[1] // 2

    def walked(rows: np.ndarray) -> np.ndarray:
        total = first = step[rows].toarray()
        for _ in range(method.window - 1):
            total = first + total @ step
        return total / method.window

    rebuilt = _product(run.vectors[:, :half], run.vectors[:, -half:].T)
    return Fit(f"Where walks of up to {method.window} steps lead", walked, "Rebuilt from the features", rebuilt)


def _grarep_fit(method: GraRep, run: Trained, power: int) -> Fit:
    part = np.array_split(run.vectors, min(method.window, run.vectors.shape[1]), axis=1)[power - 1]
    ratios = positive_log_ratios(transitions(run.graph), power, method.negatives)[0].tocsr()
    name = f"Log odds of a walk of {power} step" + ("s" if power > 1 else "")
    return Fit(name, _rows_of(ratios), f"Rebuilt from {part.shape[1]} factors", _projection(part, ratios))


def fit_of(run: Trained, power: int = 1) -> Fit:
    """`power` picks one of GraRep's matrices. A method that rebuilds nothing gets the edges beside the cosines."""
    graph, vectors = run.graph, run.vectors
    edges, products = _rows_of(graph.simple.sign()), _product(vectors, vectors.T)
    match method := run.method:
        case TableMethod():
            return _table_fit(method, run)
        case TADW():
            return _tadw_fit(method, run)
        case GraRep():
            return _grarep_fit(method, run, power)
        case AdjacencyFactorisation():
            return Fit("Adjacency", _rows_of(relative_weights(graph.simple)), "Dot products of the vectors", products)
        case GAE():
            return Fit("Edges", edges, "Chance of an edge", lambda rows: special.expit(products(rows)))
        case Autoencoder() if "right_factor" in run.inside:
            rebuilt = _product(run.inside["left_factor"], run.inside["right_factor"])
            columns = "features" if method.matrix == "features" else "nodes"
            target = _rows_of(method.features(graph, run.seed))
            return Fit(f"Scaled {method.matrix}", target, "The decoder's output", rebuilt, columns)
    directions = unit_rows(vectors)
    return Fit("Edges", edges, "Cosines of the vectors", _product(directions, directions.T))

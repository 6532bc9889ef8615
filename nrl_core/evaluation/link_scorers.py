"""Ways to score a pair of nodes. Each scores a list of pairs, or a block of the pair matrix for searching."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol

import numpy as np
from scipy import sparse

from nrl_core.backends.fitting import quiet_fitting
from nrl_core.backends.linalg import in_blocks, unit_rows
from nrl_core.base.graph import Graph
from nrl_core.evaluation.classify import fit_logistic
from nrl_core.evaluation.geometry import View, centred, centring, spread
from nrl_core.evaluation.splits import Pairs

EDGE_OPERATORS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "hadamard": lambda u, v: u * v,
    "average": lambda u, v: (u + v) / 2,
    "l1": lambda u, v: np.abs(u - v),
    "l2": lambda u, v: np.square(u - v),
}
SCORERS = ("cosine", "dot", "l2", "hadamard", "l1", "average")
"""The plainest first. Average comes last because it scores nodes, not pairs."""
MOST_TRAINING_PAIRS = 3_000

Block = Callable[[np.ndarray, int], np.ndarray]
"""(rows, first) -> the scores of those rows against the columns from the first on."""


class Scorer(Protocol):
    def pairs(self, pairs: np.ndarray) -> np.ndarray: ...

    def against(self, columns: np.ndarray) -> Block: ...


def _each_pair(score: Callable[[np.ndarray, np.ndarray], np.ndarray], pairs: np.ndarray) -> np.ndarray:
    return in_blocks(lambda some: score(some[:, 0], some[:, 1]), pairs).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Product:
    """score(u, v) = left(u's vector) · right(v's vector), which covers every scorer but L1."""

    vectors: np.ndarray
    left: View
    right: View

    def pairs(self, pairs: np.ndarray) -> np.ndarray:
        vectors = self.vectors
        return _each_pair(lambda u, v: np.einsum("ij,ij->i", self.left(vectors[u]), self.right(vectors[v])), pairs)

    def against(self, columns: np.ndarray) -> Block:
        right = in_blocks(lambda some: self.right(self.vectors[some]), columns)
        return lambda rows, first: self.left(self.vectors[rows]) @ right[first:].T


def _product(vectors: np.ndarray, centre: View, weights: np.ndarray | None, own: View) -> Product:
    """Σ weights · u · v + own(u) + own(v), for centred u and v."""

    def side(some: np.ndarray, *, left: bool) -> np.ndarray:
        some, ones = centre(some), np.ones(len(some), np.float32)
        shared = [] if weights is None else [some * weights if left else some]
        return np.column_stack([*shared, own(some), ones] if left else [*shared, ones, own(some)])

    return Product(vectors, partial(side, left=True), partial(side, left=False))


@dataclass(frozen=True, eq=False)
class Manhattan:
    vectors: np.ndarray
    centre: View
    weights: np.ndarray
    bias: np.float32

    def _points(self, nodes: np.ndarray) -> np.ndarray:
        return self.centre(self.vectors[nodes])

    def pairs(self, pairs: np.ndarray) -> np.ndarray:
        return _each_pair(lambda u, v: np.abs(self._points(u) - self._points(v)) @ self.weights + self.bias, pairs)

    def against(self, columns: np.ndarray) -> Block:
        from nrl_core.evaluation.manhattan import weighted_manhattan

        right = in_blocks(self._points, columns)
        return lambda rows, first: weighted_manhattan(self._points(rows), right[first:], self.weights) + self.bias


class AdamicAdar:
    """The baseline that needs no embedding: shared neighbours, each counting 1 / log(its degree)."""

    def __init__(self, graph: Graph) -> None:
        self.links = (graph.simple > 0).astype(np.float32)
        self.rare = sparse.csr_array(self.links / np.log(np.maximum(graph.degrees, 2)).astype(np.float32))

    def pairs(self, pairs: np.ndarray) -> np.ndarray:
        return _sum_over_shared(self.rare, pairs)

    def against(self, columns: np.ndarray) -> Block:
        right = self.rare[columns].T.tocsr()
        return lambda rows, first: (self.links[rows] @ right).toarray()[:, first:]


def _sum_over_shared(links: sparse.csr_array, pairs: np.ndarray) -> np.ndarray:
    """Each pair's sum of entries in the columns that both rows have. It reads the shorter row, not a hub's."""
    links = links.sorted_indices()
    nodes, degrees = np.int64(links.shape[0]), np.diff(links.indptr)
    keys = np.append(np.repeat(np.arange(nodes) * nodes, degrees) + links.indices, nodes * nodes)

    def total(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        is_lesser = degrees[u] <= degrees[v]
        rows = links[np.where(is_lesser, u, v)]
        sought = np.repeat(np.where(is_lesser, v, u) * nodes, np.diff(rows.indptr)) + rows.indices
        rows.data[keys[np.searchsorted(keys, sought)] != sought] = 0
        rows.eliminate_zeros()
        return np.asarray(rows.sum(axis=1))

    return _each_pair(total, pairs)


def shared_neighbours(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    return _sum_over_shared(graph.simple.sign(), pairs).astype(np.int64)


def edge_vectors(operator: str, vectors: np.ndarray, pairs: np.ndarray, view: View = np.asarray) -> np.ndarray:
    return EDGE_OPERATORS[operator](view(vectors[pairs[:, 0]]), view(vectors[pairs[:, 1]]))


def distance_scorer(vectors: np.ndarray) -> Scorer:
    """Minus the squared Euclidean distance."""
    return _product(vectors, centring(vectors), np.full(1, 2, np.float32), lambda some: -np.square(some).sum(axis=1))


def make_scorers(names: Iterable[str], vectors: np.ndarray, train: Pairs) -> dict[str, Scorer]:
    """Each a similarity, or the log-odds of a logistic regression on the training pairs' edge vectors."""
    train = Pairs(train.linked[:MOST_TRAINING_PAIRS], train.unlinked[:MOST_TRAINING_PAIRS])
    centre = cache(partial(centring, vectors))
    plain = {"cosine": Product(vectors, unit_rows, unit_rows), "dot": Product(vectors, np.asarray, np.asarray)}
    return {name: plain[name] if name in plain else _learnt(name, vectors, centre(), train) for name in names}


def make_scorer(name: str, vectors: np.ndarray, train: Pairs) -> Scorer:
    return make_scorers([name], vectors, train)[name]


def _learnt(name: str, vectors: np.ndarray, centre: View, train: Pairs) -> Scorer:
    features = edge_vectors(name, vectors, train.both, centre)
    with quiet_fitting():
        model = fit_logistic(centred(features), train.truth, 1.0)
    # Fold the centring into the weights, so that blocks can be scored straight from node vectors.
    weights = (model.coef_[0] / spread(features)).astype(np.float32)
    bias = np.float32(model.intercept_[0] - features.mean(axis=0) @ weights)
    match name:
        case "hadamard":
            return _product(vectors, centre, weights, lambda some: np.full(len(some), bias / 2))
        case "average":
            return _product(vectors, centre, None, lambda some: (np.einsum("ij,j->i", some, weights) + bias) / 2)
        case "l2":
            return _product(
                vectors, centre, -2 * weights, lambda some: np.einsum("ij,ij,j->i", some, some, weights) + bias / 2
            )
    return Manhattan(vectors, centre, weights, bias)

"""Ways to score a pair of nodes. Each scores a list of pairs, or a block of the pair matrix for searching."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol

import numpy as np

from nrl_core.backends.fitting import quiet_fitting
from nrl_core.backends.linalg import in_blocks, unit_rows
from nrl_core.base.graph import Graph
from nrl_core.evaluation.classify import fit_logistic
from nrl_core.evaluation.geometry import View, centred, centring, spread
from nrl_core.evaluation.splits import Pairs, sample_unlinked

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
    if not len(pairs):
        return np.empty(0, np.float32)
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
        from nrl_core.evaluation.links.manhattan import weighted_manhattan

        right = in_blocks(self._points, columns)
        return lambda rows, first: weighted_manhattan(self._points(rows), right[first:], self.weights) + self.bias


def adamic_adar(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    """For many scattered pairs, where following all paths from each would be wasteful. It reads the shorter row."""
    links, degrees, nodes = graph.simple, graph.degrees, np.int64(graph.nodes)
    shares = 1 / np.log(np.maximum(degrees, 2))
    keys = np.append(np.repeat(np.arange(nodes) * nodes, degrees) + links.indices, nodes * nodes)

    def total(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        is_lesser = degrees[u] <= degrees[v]
        rows = links[np.where(is_lesser, u, v)]
        owners = np.repeat(np.arange(len(u)), np.diff(rows.indptr))
        sought = np.where(is_lesser, v, u)[owners] * nodes + rows.indices
        is_shared = keys[np.searchsorted(keys, sought)] == sought
        return np.bincount(owners[is_shared], shares[rows.indices[is_shared]], len(u))

    return _each_pair(total, pairs)


def log_degrees(graph: Graph) -> np.ndarray:
    return np.log(np.maximum(graph.degrees, 1), dtype=np.float32)


def example_pairs(graph: Graph) -> Pairs:
    """Some of the graph's edges and as many unlinked pairs."""
    random = np.random.default_rng(0)
    linked = graph.pairs[random.choice(len(graph.pairs), min(len(graph.pairs), MOST_TRAINING_PAIRS), replace=False)]
    return Pairs(linked, sample_unlinked(graph, len(linked), random))


def edge_vectors(operator: str, vectors: np.ndarray, pairs: np.ndarray, view: View = np.asarray) -> np.ndarray:
    return EDGE_OPERATORS[operator](view(vectors[pairs[:, 0]]), view(vectors[pairs[:, 1]]))


def cosine_scorer(vectors: np.ndarray) -> Scorer:
    return Product(vectors, unit_rows, unit_rows)


def distance_scorer(vectors: np.ndarray) -> Scorer:
    """Minus the squared Euclidean distance."""
    return _product(vectors, centring(vectors), np.full(1, 2, np.float32), lambda some: -np.square(some).sum(axis=1))


def popularity_scorer(graph: Graph) -> Scorer:
    """The product of the two degrees. A node without edges counts as having one, so that its partners have an order."""
    return Product(np.maximum(graph.degrees, 1).astype(np.float32)[:, None], np.asarray, np.asarray)


def make_scorers(names: Iterable[str], vectors: np.ndarray, train: Pairs) -> dict[str, Scorer]:
    """Each a similarity, or the log-odds of a logistic regression on the training pairs' edge vectors."""
    train = Pairs(train.linked[:MOST_TRAINING_PAIRS], train.unlinked[:MOST_TRAINING_PAIRS])
    centre = cache(partial(centring, vectors))
    plain = {"cosine": cosine_scorer(vectors), "dot": Product(vectors, np.asarray, np.asarray)}
    return {name: plain[name] if name in plain else _learned(name, vectors, centre(), train) for name in names}


def make_scorer(name: str, vectors: np.ndarray, train: Pairs) -> Scorer:
    return make_scorers([name], vectors, train)[name]


def _learned(name: str, vectors: np.ndarray, centre: View, train: Pairs) -> Scorer:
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

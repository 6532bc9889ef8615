"""The time and memory of the factorisations: rounds of products between a sparse matrix and a tall one."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from nrl_core.algorithms.costs import MADE_FEATURES, Cost

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph, Matrix

SPARE_COLUMNS = 10


class MatrixSize(NamedTuple):
    rows: float
    """Of both factors together."""
    entries: float
    """Of the matrix."""
    rank: int

    def seconds(self, rounds: int, cost: Cost) -> float:
        width = self.rank + SPARE_COLUMNS
        return cost.time * rounds * width * (5e-10 * self.entries + 4e-9 * self.rows * (1 + width / 100))

    def memory(self, cost: Cost) -> float:
        return 36 * cost.memory * self.rows * (self.rank + SPARE_COLUMNS) + 50 * self.entries


def of_adjacency(graph: Graph, rank: int) -> MatrixSize:
    return MatrixSize(2 * graph.nodes, graph.adjacency.nnz + graph.nodes, rank)


def of_features(table: Matrix, rank: int, *, non_negative: bool) -> MatrixSize:
    is_shifted = non_negative and table.min() < 0  # which fills in its zeros
    return MatrixSize(sum(table.shape), table.shape[0] * table.shape[1] if is_shifted else table.size, rank)


def of_tadw(graph: Graph, rank: int, feature_dimensions: int) -> MatrixSize:
    """The reduced features are a further factor."""
    columns = MADE_FEATURES if graph.features is None else graph.features.shape[1]
    more = min(feature_dimensions, columns) / (rank + SPARE_COLUMNS)
    return MatrixSize(graph.nodes * (1 + more) + columns * more, graph.adjacency.nnz, rank)


def grarep_seconds(graph: Graph, window: int) -> float:
    """Nearly all of it goes into the powers of the transition matrix."""
    products = window * (window - 1) / 2
    return graph.nodes * (2e-10 * products * graph.adjacency.nnz + 2e-9 * window * graph.nodes)


def grarep_memory(graph: Graph, rank: int) -> float:
    return of_adjacency(graph, rank).memory(Cost()) + 24 * min(graph.nodes**2 / 2, 5e7)

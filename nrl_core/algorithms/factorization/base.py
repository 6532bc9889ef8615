"""What the factorisations have in common: rounds of products between a sparse matrix and a tall one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Costed

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph

SPARE_COLUMNS = 10


class Factorisation(Costed):
    dimensions: int

    @property
    def rounds(self) -> int:
        return int(getattr(self, "iterations", getattr(self, "epochs", 1)))

    def size(self, graph: Graph) -> tuple[float, float]:
        """The rows of both factors together, and the entries of the matrix."""
        return 2 * graph.nodes, graph.adjacency.nnz + graph.nodes

    def seconds(self, graph: Graph) -> float:
        (rows, entries), width = self.size(graph), self.dimensions + SPARE_COLUMNS
        return self.cost.time * self.rounds * width * (5e-10 * entries + 4e-9 * rows * (1 + width / 100))

    def memory(self, graph: Graph) -> float:
        rows, entries = self.size(graph)
        return 36 * self.cost.memory * rows * (self.dimensions + SPARE_COLUMNS) + 50 * entries

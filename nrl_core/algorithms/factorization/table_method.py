"""What the factorisations of the adjacency or the feature matrix share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, ClassVar, Literal

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.factorization import costs
from nrl_core.method import Departure, Inputs, InsideView, Step, TargetMatrix, Trained
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Graph, Matrix

EVERYTHING: frozenset[Literal["weights", "direction", "features"]] = frozenset({"weights", "direction", "features"})
BALANCED = Departure(
    "X is balanced first: each node is linked to itself and hubs are scaled down, or features are put on one scale. "
    "The paper takes the matrix as it is.",
    off={"balance": False},
)
WARM_START = Departure(
    "It starts from k-means on the leading singular vectors, because a random start gets stuck on sparse rows."
)


class TableMethod(Costed):
    """Factorises a table with a row per node, X ≈ GH, and takes the rows of G as the vectors."""

    views: ClassVar[tuple[InsideView, ...]] = ("matrices", "memberships")
    non_negative: ClassVar[bool] = False
    """Whether the table must be free of negative entries."""
    probabilistic: ClassVar[bool] = False
    """Whether GH rebuilds each row's shares, not its amounts."""

    dimensions: int = number(
        16, 2, 128, "How many factors share the work of describing the matrix.", main=True, log=True
    )
    matrix: Literal["adjacency", "features"] = choice(
        "adjacency", "Factorise who links to whom, or the features that nodes have.", main=True
    )
    balance: bool = choice(True, "Link each node to itself and scale hubs down, or put features on one scale.")
    iterations: int = number(30, 1, 200, "The most rounds of improvement.", log=True)

    @abstractmethod
    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        """The vectors and the loss after each round."""

    def unfit(self, graph: Graph) -> str | None:
        if self.matrix == "features":
            from nrl_core.backends.features import has_features

            if not has_features(graph):
                return "There are no node features to factorise, so set the matrix to adjacency."
        elif not (self.balance or graph.adjacency.nnz):
            return "The graph has no edges, so its adjacency matrix holds nothing to factorise."
        return super().unfit(graph)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.factorization.shared.frames import as_steps, lowered, untrained

        table, notes = self.table(inputs.graph)
        rank, lowering = lowered(self.dimensions, min(table.shape))
        states = chain([(untrained(table.shape[0], rank, seed), None)], self.factorise(table, rank, seed))
        yield from as_steps(states, self.iterations, lowering + notes)

    def table(self, graph: Graph) -> tuple[Matrix, list[str]]:
        """The matrix to factorise, and what the user should be told about it."""
        from nrl_core.algorithms.factorization.shared.tables import balanced_adjacency, feature_table

        if self.matrix == "features" and graph.features is not None:
            table, notes = feature_table(graph.features, balance=self.balance, non_negative=self.non_negative)
            return table, [*notes, "Only the features were factorised, so the edges play no part."]
        notes = [] if graph.features is None else ["Only the adjacency was factorised, so the features play no part."]
        return balanced_adjacency(graph) if self.balance else graph.adjacency, notes

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix:
        from nrl_core.algorithms.factorization.shared.tables import row_shares

        table, left = self.table(trained.graph)[0], trained.vectors
        name = f"Balanced {self.matrix}" if self.balance else self.matrix.capitalize()
        if self.probabilistic:
            table, name = row_shares(table), f"{name}, as shares of a row"
        rebuilt_name, right = f"Rebuilt from {left.shape[1]} factors", trained.inside.get("right_factor")
        return TargetMatrix(
            name, table, rebuilt_name, left, right, columns="features" if self.matrix == "features" else "nodes"
        )

    def seconds(self, graph: Graph) -> float:
        return self._workload(graph).seconds(self.iterations, self.cost)

    def memory(self, graph: Graph) -> float:
        return self._workload(graph).memory(self.cost)

    def _workload(self, graph: Graph) -> costs.MatrixSize:
        if self.matrix == "adjacency" or graph.features is None:
            return costs.of_adjacency(graph, self.dimensions)
        return costs.of_features(graph.features, self.dimensions, non_negative=self.non_negative)

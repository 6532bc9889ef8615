"""Adjacency factorisation by gradient descent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost, Costed
from nrl_core.algorithms.factorization import costs
from nrl_core.method import Departure, Info, Inputs, Step, TargetMatrix, Trained
from nrl_core.parameters import number

if TYPE_CHECKING:
    from scipy import sparse

    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Graph


MOMENTUM = 0.8


class AdjacencyFactorisation(Costed):
    """The first idea of all: make the dot product of two vectors equal the weight of the edge between their nodes.

    The sum runs over all n² pairs, yet its gradient, 4(Z(ZᵀZ) - AZ), needs only the edges, so every epoch is an exact
    step with momentum. Weights are scaled to average 1. Only direct links count and hubs dominate the loss, so nodes
    with few links get short vectors, and small components shrink to nothing.
    """

    info = Info(
        title="Adjacency factorisation",
        idea="Move the vectors until their dot products match the adjacency matrix: 1 for an edge, 0 for none.",
        when="You are learning what an embedding is, or need a baseline that sees direct links only.",
        paper="Ahmed and others, Distributed Large-scale Natural Graph Factorization (2013)",
        equation=r"\min_Z \sum_{u, v} \left( z_u^\top z_v - A_{uv} \right)^2",
        uses=frozenset({"weights"}),
        departures=(
            Departure(
                "Every pair of nodes counts, linked or not. The paper sums over the edges alone, and adds a penalty "
                "on the vectors' lengths."
            ),
            Departure(
                "Each step follows the exact gradient, with momentum, on weights scaled to average 1. The paper steps "
                "edge by edge, on many machines."
            ),
        ),
    )
    cost = Cost(time=0.4, memory=0.8)

    dimensions: int = number(16, 2, 256, "How many numbers describe each node.", main=True, log=True)
    epochs: int = number(120, 1, 1000, "How many steps of gradient descent to take.", main=True, log=True)
    learning_rate: float = number(
        0.3, 0.01, 1, "The length of a step, as a share of the longest that is safe.", main=True, log=True
    )

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.factorization.shared.frames import as_steps, lowered
        from nrl_core.algorithms.factorization.shared.tables import relative_weights

        dimensions, notes = lowered(self.dimensions, inputs.graph.nodes)
        yield from as_steps(self._descend(relative_weights(inputs.graph.simple), dimensions, seed), self.epochs, notes)

    def _descend(self, adjacency: sparse.csr_array, dimensions: int, seed: int) -> Iterator[State]:
        import numpy as np

        from nrl_core.algorithms.factorization.shared.frames import untrained
        from nrl_core.algorithms.factorization.shared.tables import squared_norm

        nodes, whole = adjacency.shape[0], squared_norm(adjacency)
        vectors = untrained(nodes, dimensions, seed).astype(np.float64) * (dimensions / nodes) ** 0.5
        velocity = np.zeros_like(vectors)
        # The loss curves at most twice as sharply as A's largest eigenvalue, which this bounds from above.
        largest = max((adjacency @ adjacency.sum(axis=1, dtype=np.float64)).max(), 1) ** 0.5
        while True:
            gram, pulled = vectors.T @ vectors, adjacency @ vectors
            yield vectors, whole - 2 * float(np.vdot(vectors, pulled)) + squared_norm(gram)
            velocity = MOMENTUM * velocity - self.learning_rate / (2 * largest) * (vectors @ gram - pulled)
            vectors = vectors + velocity

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix:
        from nrl_core.algorithms.factorization.shared.tables import relative_weights

        z = trained.vectors
        return TargetMatrix("Adjacency", relative_weights(trained.graph.simple), "Dot products of the vectors", z, z.T)

    def seconds(self, graph: Graph) -> float:
        return costs.of_adjacency(graph, self.dimensions).seconds(self.epochs, self.cost)

    def memory(self, graph: Graph) -> float:
        return costs.of_adjacency(graph, self.dimensions).memory(self.cost)

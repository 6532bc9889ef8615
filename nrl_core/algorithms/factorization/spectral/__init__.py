"""Spectral embedding."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost, Costed
from nrl_core.algorithms.factorization import costs
from nrl_core.method import Departure, Info, Inputs, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph


class Spectral(Costed):
    """Laplacian eigenmaps: the smoothest ways to give nodes a number, after the constant one.

    D holds the degrees of W, and d̄ is the mean degree of A, whose weights are scaled to average 1. τ is
    `regularisation` and t is `diffusion`. With both at 0, the y_k make Σ A_uv |z_u - z_v|² as small as it can be while
    ZᵀDZ = I. The loss is the sum of the eigenvalues λ_k.
    """

    info = Info(
        title="Spectral",
        idea="Place the nodes so that edges are as short as they can be without everything collapsing to a point.",
        when="The graph falls into well-separated communities and you want them quickly, with little to tune.",
        paper="Belkin and Niyogi, Laplacian Eigenmaps for Dimensionality Reduction and Data Representation (2003)",
        equation=r"\begin{gathered} (D - W)\, y_k = \lambda_k D y_k, \quad W = A + \tau \bar d / n \\"
        r" z_k = \Big( \frac{2 - \lambda_k}{2 - \lambda_1} \Big)^t y_k, \quad k = 1, 2, \dots \end{gathered}",
        uses=frozenset({"weights"}),
        departures=(
            Departure(
                "A faint edge joins every two nodes (Amini and others, 2013), so that small components and dangling "
                "chains do not take all the eigenvectors. The paper has no such edges.",
                off={"regularisation": 0},
            ),
            Departure(
                "Each eigenvector is weighted by how much of it survives t steps of a lazy walk, as in diffusion "
                "maps, so that spare dimensions add little noise. The paper weights all alike.",
                off={"diffusion": 0},
            ),
        ),
    )
    cost = Cost(time=1.2, memory=0.5)

    dimensions: int = number(32, 2, 256, "How many eigenvectors to keep.", main=True, log=True)
    regularisation: float = number(
        0.4, 0, 4, "How strongly every node is tied to all the others, in mean degrees (τ).", main=True
    )
    diffusion: int = number(8, 0, 40, "Higher values favour the broadest patterns over fine detail (t).", main=True)
    iterations: int = number(30, 1, 200, "The most rounds of improvement.", log=True)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.factorization.shared.frames import as_steps, lowered
        from nrl_core.algorithms.factorization.shared.tables import relative_weights
        from nrl_core.algorithms.factorization.spectral.model import eigenmap

        dimensions, notes = lowered(self.dimensions, inputs.graph.nodes - 1)
        states = eigenmap(relative_weights(inputs.graph.simple), dimensions, self.regularisation, self.diffusion, seed)
        yield from as_steps(states, self.iterations, notes)

    def seconds(self, graph: Graph) -> float:
        return costs.of_adjacency(graph, self.dimensions).seconds(self.iterations, self.cost)

    def memory(self, graph: Graph) -> float:
        return costs.of_adjacency(graph, self.dimensions).memory(self.cost)

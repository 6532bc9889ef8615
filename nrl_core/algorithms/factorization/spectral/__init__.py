"""Spectral embedding."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost, Costed
from nrl_core.algorithms.factorization import costs
from nrl_core.method import Info, Inputs, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph


class Spectral(Costed):
    """Laplacian eigenmaps: the smoothest ways to give nodes a number, after the constant one.

    Two settings go beyond the paper, and with both at 0 it is the paper's method. `regularisation` adds a faint edge
    between every two nodes (Amini and others, 2013), so that small components and dangling chains do not take all the
    eigenvectors. `diffusion` weights each eigenvector by how much of it survives that many steps of a lazy walk, as
    diffusion maps do, so that spare dimensions add little noise. The loss is the sum of the Laplacian's eigenvalues.
    """

    info = Info(
        title="Spectral",
        idea="Place the nodes so that edges are as short as they can be without everything collapsing to a point.",
        when="The graph falls into well-separated communities and you want them quickly, with little to tune.",
        paper="Belkin and Niyogi, Laplacian Eigenmaps for Dimensionality Reduction and Data Representation (2003)",
        equation=r"\min_{Z^\top D Z = I} \sum_{u, v} A_{uv} \lVert z_u - z_v \rVert^2 \iff L z = \lambda D z",
        uses=frozenset({"weights"}),
    )
    cost = Cost(time=4, memory=1.2)

    dimensions: int = number(32, 2, 256, "How many eigenvectors to keep.", main=True, log=True)
    regularisation: float = number(
        0.4, 0, 4, "How strongly every node is tied to all the others, in units of the mean degree.", main=True
    )
    diffusion: int = number(8, 0, 40, "Higher values favour the broadest patterns over fine detail.", main=True)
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

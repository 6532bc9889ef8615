"""Spectral embedding."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.base import Factorisation
from nrl_core.method import Info, Inputs, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    from scipy import sparse

    from nrl_core.algorithms.factorization.shared.frames import State


class Spectral(Factorisation):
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

        dimensions, notes = lowered(self.dimensions, inputs.graph.nodes - 1)
        yield from as_steps(
            self._solve(relative_weights(inputs.graph.simple), dimensions, seed), self.iterations, notes
        )

    def _solve(self, adjacency: sparse.csr_array, dimensions: int, seed: int) -> Iterator[State]:
        import numpy as np
        from scipy import sparse

        from nrl_core.algorithms.factorization.shared.subspaces import eigen_sweeps

        nodes, degrees = adjacency.shape[0], adjacency.sum(axis=1, dtype=np.float64)
        added = max(self.regularisation * degrees.mean(), 1e-9)
        roots = np.sqrt(degrees + added)
        normalised = sparse.diags_array(1 / roots) @ adjacency @ sparse.diags_array(1 / roots)
        # Two terms of rank one: the faint edges, and one that sends the constant solution to the spectrum's far end.
        terms = np.column_stack([1 / roots, roots / np.linalg.norm(roots)])
        weighted_terms = terms * [added / nodes, -2]

        def operator(block: np.ndarray) -> np.ndarray:
            return normalised @ block + weighted_terms @ (terms.T @ block)

        for vectors, values in eigen_sweeps(operator, nodes, dimensions, seed):
            survival = (1 + values).clip(1e-9)
            yield vectors / roots[:, None] * (survival / survival[0]) ** self.diffusion, float((1 - values).sum())

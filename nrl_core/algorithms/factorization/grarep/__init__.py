"""GraRep."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.factorization import costs
from nrl_core.method import Departure, Info, Inputs, Step, TargetMatrix, Trained
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Graph

SWEEPS = 5


class GraRep(Costed):
    """One SVD for each length of walk, side by side.

    The powers of P are exact, but built a block of columns at a time, and only the positive entries are kept. Beyond 50
    million for a length, a note says that the weakest were dropped. Time grows with the square of the number of nodes.
    """

    info = Info(
        title="GraRep",
        idea="Describe where walks of one step, two steps and so on lead, each length with its own part of the vector.",
        when="The graph has some thousands of nodes and you want each distance kept in its own part of the vector.",
        paper="Cao, Lu and Xu, GraRep: Learning Graph Representations with Global Structural Information (2015)",
        equation=r"X^k_{ij} = \max\left(\log \frac{P^k_{ij}}{\sum_t P^k_{tj}} - \log \frac{\lambda}{n}, 0\right)"
        r" \approx U_k \Sigma_k V_k^\top, \quad Z = \big\Vert_k\, U_k \Sigma_k^{1/2}",
        uses=frozenset({"weights", "direction"}),
        max_nodes=40_000,
        departures=(
            Departure(
                "The dimensions are a total, shared evenly among the lengths of walk. The paper gives each length its "
                "own."
            ),
            Departure(
                "Each SVD is five sweeps of a randomised iteration, on at most 50 million entries. The paper's is "
                "exact."
            ),
            Departure("A walk stays at a node with no way out, a case that the paper does not meet."),
        ),
    )

    dimensions: int = number(
        96, 2, 512, "How many numbers describe each node, shared among the lengths of walk.", main=True, log=True
    )
    window: int = number(6, 1, 8, "The longest walk, in steps.", main=True)
    negatives: int = number(
        1, 1, 20, "A pair counts only if walks join it this many times more often than chance.", main=True
    )

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.factorization.shared.frames import as_steps, lowered

        dimensions, notes = lowered(self.dimensions, self.window * inputs.graph.nodes)
        window = min(self.window, dimensions)
        if window < self.window:
            notes.append(f"The window was lowered to {window}, because each length of walk needs a dimension.")
        yield from as_steps(self._factorise(inputs.graph, dimensions, window, seed, notes), window * SWEEPS, notes)

    def _factorise(self, graph: Graph, dimensions: int, window: int, seed: int, notes: list[str]) -> Iterator[State]:
        from itertools import islice

        import numpy as np

        from nrl_core.algorithms.factorization.grarep.proximity import positive_log_ratios
        from nrl_core.algorithms.factorization.shared.frames import untrained
        from nrl_core.algorithms.factorization.shared.subspaces import singular_sweeps
        from nrl_core.algorithms.factorization.shared.tables import transitions

        vectors, step = untrained(graph.nodes, dimensions, seed), transitions(graph)
        yield vectors, None
        for power, part in enumerate(np.array_split(vectors, window, axis=1), 1):
            ratios, cut = positive_log_ratios(step, power, self.negatives)
            if cut:
                notes.append(f"To fit in memory, only the strongest pairs were kept for walks of {power} steps.")
            for left, values in islice(singular_sweeps(ratios, part.shape[1], seed), SWEEPS):
                part[:] = left * np.sqrt(values)
                yield vectors, None

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix:
        import numpy as np

        from nrl_core.algorithms.factorization.grarep.proximity import positive_log_ratios
        from nrl_core.algorithms.factorization.shared.tables import transitions

        lengths = self.target_parts(trained.vectors.shape[1])
        left = np.array_split(trained.vectors, len(lengths), axis=1)[part]
        ratios = positive_log_ratios(transitions(trained.graph), part + 1, self.negatives)[0].tocsr()
        return TargetMatrix(
            f"Log odds of a walk of {lengths[part]}", ratios, f"Rebuilt from {left.shape[1]} factors", left
        )

    def target_parts(self, dimensions: int) -> tuple[str, ...]:
        return ("1 step", *(f"{power} steps" for power in range(2, min(self.window, dimensions) + 1)))

    def seconds(self, graph: Graph) -> float:
        return costs.grarep_seconds(graph, self.window)

    def memory(self, graph: Graph) -> float:
        return costs.grarep_memory(graph, self.dimensions)

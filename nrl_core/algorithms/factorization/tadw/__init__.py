"""Text-associated DeepWalk."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost, Costed
from nrl_core.algorithms.factorization import costs
from nrl_core.method import Departure, Info, Inputs, Step, TargetMatrix, Trained
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Graph


class TADW(Costed):
    """DeepWalk as a factorisation in which one factor must be made from the node features.

    A vector is a column of W beside the same column of HT. T is the features (as TF-IDF, for a bag of words) reduced
    by SVD; a graph without features gets some made from its structure. Each factor is solved for exactly in turn,
    over all pairs, and M is never built. The loss leaves out the part of M that no use of the features can reach.

    λ goes by the second singular value because the first often belongs to a constant. The preset `broad-topics` keeps
    only the 32 strongest directions of the features, which gave cleaner clusters on CiteSeer and PubMed.
    """

    info = Info(
        title="TADW",
        idea="Factorise where short walks lead, using the nodes' features as the building blocks of one factor.",
        when="Nodes come with text or other features, you have no labels, and linked nodes tend to be alike.",
        paper="Yang, Liu, Zhao, Sun and Chang, Network Representation Learning with Rich Text Information (2015)",
        equation=r"\min_{W, H} \lVert M - W^\top H T \rVert_F^2 + \tfrac{\lambda}{2} "
        r"(\lVert W \rVert_F^2 + \lVert H \rVert_F^2), \quad M = \tfrac{1}{t} (P + \dots + P^t)",
        uses=frozenset({"weights", "direction", "features"}),
        presets={
            "broad-topics": {"penalty": 1.1, "feature_dimensions": 32},
        },
        departures=(
            Departure(
                "Walks look 4 steps ahead and the features are reduced to 300 dimensions, which did better on "
                "validation labels. The paper has 2 and 200.",
                off={"window": 2, "feature_dimensions": 200},
            ),
            Departure("The penalty is 0.8, which prunes harder than the paper's 0.2.", off={"penalty": 0.2}),
            Departure(
                "λ is the penalty times the second singular value of MTᵀ, because a fixed λ, as in the paper, shrinks "
                "everything to zero on a dense graph."
            ),
            Departure(
                "Each factor is solved for exactly, from features that are made orthonormal. The paper takes "
                "conjugate-gradient steps."
            ),
        ),
    )
    cost = Cost(time=0.5, memory=0.6)

    dimensions: int = number(
        160, 2, 400, "How many numbers describe each node, half from each factor.", main=True, log=True
    )
    window: int = number(4, 1, 20, "How many steps a walk looks ahead.", main=True)
    penalty: float = number(
        0.8, 0.01, 1.5, "Higher values keep only the features that agree best with the edges.", main=True, log=True
    )
    feature_dimensions: int = number(300, 2, 500, "How many dimensions the features are first reduced to.", log=True)
    iterations: int = number(20, 1, 100, "How many times each factor is solved for in turn.", log=True)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.factorization.shared.frames import as_steps, lowered, untrained
        from nrl_core.algorithms.factorization.shared.tables import transitions
        from nrl_core.algorithms.factorization.tadw.model import alternate, text_matrix
        from nrl_core.backends.features import has_features

        graph = inputs.graph
        dimensions, notes = lowered(self.dimensions, 2 * graph.nodes)
        if not has_features(graph):
            notes.append("There are no node features, so TADW used ones made from the graph's structure.")

        def states() -> Iterator[State]:
            yield untrained(graph.nodes, dimensions, seed), None
            text = text_matrix(graph, self.feature_dimensions, seed)
            yield from alternate(transitions(graph), text, dimensions, self.window, self.penalty, seed)

        yield from as_steps(states(), self.iterations, notes)

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix:
        from nrl_core.algorithms.factorization.shared.tables import transitions
        from nrl_core.algorithms.factorization.tadw.model import rows_of_m

        z, half = trained.vectors, trained.vectors.shape[1] // 2
        name, rows = (
            f"Where walks of up to {self.window} steps lead",
            partial(rows_of_m, transitions(trained.graph), self.window),
        )
        return TargetMatrix(name, rows, "Rebuilt from the features", z[:, :half], z[:, -half:].T)

    def seconds(self, graph: Graph) -> float:
        return costs.of_tadw(graph, self.dimensions, self.feature_dimensions).seconds(self.iterations, self.cost)

    def memory(self, graph: Graph) -> float:
        return costs.of_tadw(graph, self.dimensions, self.feature_dimensions).memory(self.cost)

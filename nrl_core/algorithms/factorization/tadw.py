"""Text-associated DeepWalk."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import MADE_FEATURES, Cost
from nrl_core.algorithms.factorization.base import SPARE_COLUMNS, Factorisation
from nrl_core.method import Info, Inputs, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    import numpy as np

    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Graph


class TADW(Factorisation):
    """DeepWalk as a factorisation in which one factor must be made from the node features.

    A vector is a column of W beside the same column of HT. T is the features (as TF-IDF, for a bag of words) reduced
    by SVD; a graph without features gets some made from its structure. Each factor is solved for exactly in turn,
    over all pairs, and M is never built. The loss leaves out the part of M that no use of the features can reach.

    λ is `penalty` times the second singular value of MTᵀ (the first often belongs to a constant), because a fixed λ
    shrinks everything to zero on a dense graph. The defaults look farther and prune harder than the paper, which did
    better on validation labels; the preset `paper` is close to its settings. The preset `broad-topics` keeps only the
    32 strongest directions of the features, which gave cleaner clusters on CiteSeer and PubMed.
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
            "paper": {"window": 2, "penalty": 0.2, "feature_dimensions": 200},
            "broad-topics": {"penalty": 1.1, "feature_dimensions": 32},
        },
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
        from nrl_core.algorithms.factorization.shared.frames import as_steps, lowered
        from nrl_core.backends.features import has_features

        graph = inputs.graph
        dimensions, notes = lowered(self.dimensions, 2 * graph.nodes)
        if not has_features(graph):
            notes.append("There are no node features, so TADW used ones made from the graph's structure.")
        yield from as_steps(self._alternate(graph, dimensions, seed), self.iterations, notes)

    def size(self, graph: Graph) -> tuple[float, float]:
        """The reduced features are a further factor."""
        columns = MADE_FEATURES if graph.features is None else graph.features.shape[1]
        more = min(self.feature_dimensions, columns) / (self.dimensions + SPARE_COLUMNS)
        return graph.nodes * (1 + more) + columns * more, graph.adjacency.nnz

    def text(self, graph: Graph, seed: int) -> np.ndarray:
        """Tᵀ: the features' leading singular vectors, a row per node. Its columns are orthonormal."""
        from nrl_core.algorithms.factorization.shared.subspaces import truncated_svd
        from nrl_core.algorithms.factorization.shared.tables import weighted_terms
        from nrl_core.backends.features import has_features, node_features

        known = graph.features is not None and has_features(graph)
        table = weighted_terms(graph.features) if known else node_features(graph, seed)
        return truncated_svd(table, min(self.feature_dimensions, *table.shape), seed, sweeps=5)[0]

    def _alternate(self, graph: Graph, dimensions: int, seed: int) -> Iterator[State]:
        import numpy as np

        from nrl_core.algorithms.factorization.shared.frames import untrained
        from nrl_core.algorithms.factorization.shared.tables import squared_norm, transitions

        yield untrained(graph.nodes, dimensions, seed), None
        text, step = self.text(graph, seed), transitions(graph)
        walked = np.zeros_like(text)
        for _ in range(self.window):
            walked = step @ (walked + text / self.window)
        # With B = MTᵀ the loss is |B - WᵀH|² plus a constant, and Wᵀ = BG for a small G: M itself is never needed.
        gram = (walked.T @ walked).astype(np.float64)
        rank = (dimensions + 1) // 2
        penalty = self.penalty * max(np.linalg.eigvalsh(gram)[-2:][0], 1e-12) ** 0.5
        ridge = penalty / 2 * np.eye(rank)
        h = np.random.default_rng(seed).standard_normal((rank, len(gram))) * (penalty / len(gram)) ** 0.5
        while True:
            g = np.linalg.solve(h @ h.T + ridge, h).T
            wb = g.T @ gram
            ww = wb @ g
            h = np.linalg.solve(ww + ridge, wb)
            misfit = np.trace(gram) - 2 * np.vdot(wb, h) + np.vdot(ww, h @ h.T)
            vectors = np.hstack([walked @ g.astype(np.float32), text @ h.T.astype(np.float32)])
            yield vectors[:, :dimensions], float(misfit + penalty / 2 * (np.trace(ww) + squared_norm(h)))

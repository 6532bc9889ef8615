"""Uniform manifold approximation and projection."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.method import MAX_STEPS, Info, Projection, Step
from nrl_core.parameters import number
from nrl_core.projections.shared.costs import EXACT_ROWS, most_neighbours, search_seconds

if TYPE_CHECKING:
    import numpy as np


class UMAP(Projection):
    """Like t-SNE it keeps neighbours together, and it draws groups tighter and farther apart.

    This is umap-learn's graph and Adam optimiser, for 300 epochs from the PCA picture. Neighbours are exact up to
    10,000 rows and approximate above. The first use after installing compiles for about 15 seconds.
    """

    info = Info(
        title="UMAP",
        idea="Join each vector to its nearest ones, then draw that graph so that joined points lie close.",
        paper="McInnes, Healy and Melville, UMAP: Uniform Manifold Approximation and Projection (2018)",
        equation=r"\min_Y -\sum_{i \ne j} v_{ij} \log w_{ij} + (1 - v_{ij}) \log (1 - w_{ij}), \quad "
        r"w_{ij} = \frac{1}{1 + a \lVert y_i - y_j \rVert^{2b}}",
    )

    neighbours: int = number(
        15, 3, 200, "Few neighbours show fine detail; many show the overall shape.", main=True, log=True
    )
    min_distance: float = number(
        0.1, 0, 1, "How closely points may crowd together.", main=True, label="Minimum distance"
    )

    def seconds(self, rows: int) -> float:
        return search_seconds(rows) + rows * 2.5e-5 * math.log2(self.neighbours)

    def steps(self, vectors: np.ndarray, seed: int) -> Iterator[Step]:
        from nrl_core.projections.shared.affinity import pca_initialisation, standardised

        vectors = standardised(vectors)
        start = 3 * pca_initialisation(vectors, self.dimensions, seed)
        if len(vectors) < 4:
            yield Step(1.0, start, notes=("UMAP needs four points or more, so this is the PCA picture.",))
            return
        yield Step(0.0, start)

        from nrl_core.projections.umap.model import fuzzy_graph, optimise

        neighbours = min(self.neighbours, most_neighbours(len(vectors)))
        notes: tuple[str, ...] = ()
        if neighbours < self.neighbours:
            notes = (f"Neighbours was lowered to {neighbours}, the most that {len(vectors):,} points allow.",)
        frames = MAX_STEPS
        if len(vectors) > EXACT_ROWS:
            frames = MAX_STEPS // 3
            notes += ("With so many points, UMAP finds their neighbours approximately.",)

        graph = fuzzy_graph(vectors, neighbours)
        for done, points in enumerate(optimise(graph, start, self.min_distance, frames, seed), 1):
            yield Step(done / frames, points, notes=notes)

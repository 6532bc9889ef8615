"""t-distributed stochastic neighbour embedding."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.method import MAX_STEPS, Info, Projection, Step
from nrl_core.parameters import number
from nrl_core.projections.shared.costs import EXACT_ROWS, most_neighbours, search_seconds

if TYPE_CHECKING:
    import numpy as np


class TSNE(Projection):
    """Keeps each vector's neighbours near it. The sizes of groups and the gaps between them mean little.

    It starts from the PCA picture and takes 360 steps, easing the exaggeration from 12 to 1 over the first hundred.
    Every point takes part, in 2-D and in 3-D. Repulsion comes from a Barnes-Hut tree or, for thousands of points in the
    plane, from a grid. Affinities cover three times `perplexity` exact neighbours up to 10,000 rows, and half as many
    approximate ones above.
    """

    info = Info(
        title="t-SNE",
        idea="Pull each point towards its nearest vectors while all points push each other apart.",
        paper="van der Maaten and Hinton, Visualizing Data using t-SNE (2008)",
        equation=r"\min_Y \sum_{i \ne j} p_{ij} \log \frac{p_{ij}}{q_{ij}}, \quad "
        r"q_{ij} \propto \frac{1}{1 + \lVert y_i - y_j \rVert^2}",
    )

    perplexity: float = number(30, 2, 100, "About how many neighbours each point tries to keep.", main=True, log=True)

    def seconds(self, rows: int) -> float:
        attracting, repelling = (
            6e-7 * self._perplexity_and_neighbours(rows)[1],
            1e-5 if self.dimensions == 2 else 2.5e-4,
        )
        return search_seconds(rows) + rows * (attracting + repelling)

    def _perplexity_and_neighbours(self, rows: int) -> tuple[float, int]:
        """The perplexity that so many points allow, and the number of neighbours that it is spread over."""
        spread = 3 if rows <= EXACT_ROWS else 1.5
        perplexity = min(self.perplexity, most_neighbours(rows) / spread)
        return perplexity, round(spread * perplexity)

    def steps(self, vectors: np.ndarray, seed: int) -> Iterator[Step]:
        from nrl_core.projections.shared.affinity import gaussian_affinities, pca_initialisation, standardised
        from nrl_core.projections.tsne.model import Descent, exaggerations

        vectors = standardised(vectors)
        start = pca_initialisation(vectors, self.dimensions, seed)
        if len(vectors) < 4:
            yield Step(1.0, start, notes=("t-SNE needs four points or more, so this is the PCA picture.",))
            return
        yield Step(0.0, start)

        perplexity, neighbours = self._perplexity_and_neighbours(len(vectors))
        notes: tuple[str, ...] = ()
        if perplexity < self.perplexity:
            notes = (f"Perplexity was lowered to {perplexity:.3g}, the most that {len(vectors):,} points allow.",)
        if len(vectors) > EXACT_ROWS:
            notes += (f"With so many points, t-SNE pulls each towards {neighbours} neighbours, found approximately.",)

        descent = Descent(gaussian_affinities(vectors, perplexity, neighbours), start)
        schedule = exaggerations(40, 60, 260)
        for done, exaggeration in enumerate(schedule, 1):
            descent.advance(exaggeration)
            if done % (len(schedule) // MAX_STEPS) == 0:
                yield Step(done / len(schedule), descent.points, notes=notes)

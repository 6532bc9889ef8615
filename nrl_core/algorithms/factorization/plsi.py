"""Probabilistic latent semantic indexing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.table_method import BALANCED, EVERYTHING, WARM_START, TableMethod
from nrl_core.method import Departure, Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Matrix

UPDATES = 2
"""Of both factors, in a round."""


class PLSI(TableMethod):
    """A soft clustering: a node is a document whose words are its neighbours, and its vector is P(topic | node).

    The loss is the mean of -log P(word | node).
    """

    info = Info(
        title="PLSI",
        idea="Treat each node as a document made of its neighbours, and find the mix of topics that best explains it.",
        when="You want each node's share in each group as probabilities that sum to 1.",
        paper="Hofmann, Probabilistic Latent Semantic Indexing (1999)",
        equation=r"\max \sum_{d, w} X_{dw} \log \sum_z P(z \mid d)\, P(w \mid z)",
        uses=EVERYTHING,
        departures=(
            BALANCED,
            WARM_START,
            Departure(
                "Expectation maximisation is plain, and updates the two factors in turn. The paper tempers it against "
                "overfitting."
            ),
        ),
    )
    cost = Cost(time=3.5, memory=1.4)
    non_negative = True
    probabilistic = True

    dimensions: int = number(16, 2, 128, "How many topics to find.", main=True, log=True)

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        """Expectation maximisation. `left` holds P(z | d), and `right` P(w | z)."""
        import numpy as np

        from nrl_core.algorithms.factorization.shared.initialisation import rough_groups
        from nrl_core.algorithms.factorization.shared.topics import Counts, normalised

        counts = Counts(table)
        left = normalised(rough_groups(table, rank, seed).astype(np.float64) + 0.2 / rank, axis=1)
        right = normalised(counts.by_column @ left, axis=0)
        while True:
            # The E-step shares each count among the topics by P(z | d, w). The M-step normalises the totals.
            for _ in range(UPDATES):
                left = normalised(counts.of_rows(left, right), axis=1)
                right = normalised(counts.of_columns(left, right), axis=0)
            yield counts.factored(left, right)

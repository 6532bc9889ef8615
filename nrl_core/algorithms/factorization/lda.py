"""Latent Dirichlet allocation."""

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

UPDATES = 10
"""Of the mixtures, in a round."""


class LDA(TableMethod):
    """PLSI with priors: a node is a document whose words are its neighbours, and its vector is its mix of topics.

    This is batch variational Bayes. The loss is the mean of -log P(word | node).
    """

    info = Info(
        title="LDA",
        idea="Treat each node as a document made of its neighbours, and expect each to be about only a few topics.",
        when="Nodes belong to a few groups at once and have too few links or words for PLSI to judge them well.",
        paper="Blei, Ng and Jordan, Latent Dirichlet Allocation (2003)",
        equation=r"\theta_d \sim \mathrm{Dir}(\alpha), \quad z \sim \theta_d, \quad w \sim \beta_z",
        uses=EVERYTHING,
        departures=(
            BALANCED,
            WARM_START,
            Departure(
                "The priors are fixed: α is the concentration, and each topic's is 1 over the number of topics. The "
                "paper estimates them from the data."
            ),
            Departure("Entries are scaled so that the average one counts as one word. The paper has whole counts."),
        ),
    )
    cost = Cost(time=9, memory=1.4)
    non_negative = True
    probabilistic = True

    dimensions: int = number(16, 2, 128, "How many topics to find.", main=True, log=True)
    concentration: float = number(
        0.3, 0.01, 1, "Low values give each node one topic; high values give it a blend.", main=True, log=True
    )
    iterations: int = number(10, 1, 60, "How many passes to make over all the nodes.", log=True)

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        """Variational Bayes. γ and λ are the parameters of the Dirichlet posteriors of the mixtures and the topics."""
        import numpy as np
        from scipy.special import psi

        from nrl_core.algorithms.factorization.shared.initialisation import rough_groups
        from nrl_core.algorithms.factorization.shared.topics import TINY, Counts

        def geometric_mean(dirichlet: np.ndarray, axis: int) -> np.ndarray:
            """exp E[log p]."""
            return np.exp(psi(dirichlet) - psi(dirichlet.sum(axis=axis, keepdims=True))) + TINY

        counts, alpha, eta = Counts(table), self.concentration, 1 / rank
        gamma = np.ones((table.shape[0], rank))
        lambda_ = counts.by_column @ rough_groups(table, rank, seed) + eta
        while True:
            words, mixtures = geometric_mean(lambda_, axis=0), np.ones_like(gamma)
            for _ in range(UPDATES):
                gamma = counts.of_rows(mixtures, words) + alpha
                mixtures = geometric_mean(gamma, axis=1)
            lambda_ = counts.of_columns(mixtures, words) + eta
            yield counts.factored(gamma, lambda_)

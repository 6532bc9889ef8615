"""Latent Dirichlet allocation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.table_method import EVERYTHING, TableMethod
from nrl_core.method import Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Matrix


class LDA(TableMethod):
    """PLSI with priors: a node is a document whose words are its neighbours, and its vector is its mix of topics.

    This is batch variational Bayes, started from k-means on the leading singular vectors. Entries are
    scaled so that the average one counts as a word. The loss is the mean of -log P(word | node).
    """

    info = Info(
        title="LDA",
        idea="Treat each node as a document made of its neighbours, and expect each to be about only a few topics.",
        when="Nodes belong to a few groups at once and have too few links or words for PLSI to judge them well.",
        paper="Blei, Ng and Jordan, Latent Dirichlet Allocation (2003)",
        equation=r"\theta_d \sim \mathrm{Dir}(\alpha), \quad z \sim \theta_d, \quad w \sim \beta_z",
        uses=EVERYTHING,
    )
    cost = Cost(time=9, memory=1.4)
    non_negative = True

    dimensions: int = number(16, 2, 128, "How many topics to find.", main=True, log=True)
    concentration: float = number(
        0.3, 0.01, 1, "Low values give each node one topic; high values give it a blend.", main=True, log=True
    )
    iterations: int = number(10, 1, 60, "How many passes to make over all the nodes.", log=True)

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        from nrl_core.algorithms.factorization.shared.topics import lda_rounds

        yield from lda_rounds(table, rank, seed, self.concentration)

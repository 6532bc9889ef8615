"""k-means as a hard factorisation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.table_method import EVERYTHING, TableMethod
from nrl_core.method import Info
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Matrix


class KMeans(TableMethod):
    """A hard clustering seen as X ≈ GH: H holds the centres, and each row of G is a single 1 among zeros.

    So the picture has one point per cluster, unless `hard` is off. This is scikit-learn's Lloyd iteration, started
    from k-means on the leading singular vectors. With `balance` on, rows are compared at length 1.
    """

    info = Info(
        title="k-means",
        idea="Put nodes with similar rows in one cluster, and describe each node by its cluster alone.",
        when="Each node should belong to exactly one group, or you want a baseline for the soft memberships.",
        paper="Lloyd, Least Squares Quantization in PCM (1982)",
        equation=r"\min_{G, H} \lVert X - GH \rVert_F^2, \quad G_{ik} \in \{0, 1\}, \quad \sum_k G_{ik} = 1",
        uses=EVERYTHING,
    )
    cost = Cost(time=3, memory=1.3)

    dimensions: int = number(8, 2, 128, "How many clusters to find.", main=True, log=True)
    hard: bool = choice(True, "Give each node only its cluster; off gives its closeness to every centre.", main=True)

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        from nrl_core.algorithms.factorization.shared.groups import k_means_rounds
        from nrl_core.backends.linalg import unit_rows

        yield from k_means_rounds(unit_rows(table) if self.balance else table, rank, seed, hard=self.hard)

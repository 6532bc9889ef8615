"""Non-negative matrix factorisation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.table_method import EVERYTHING, TableMethod
from nrl_core.method import Info

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Matrix


class NMF(TableMethod):
    """Every row is a sum of parts, with no part subtracted, so each dimension can be read as a community or a topic.

    This is scikit-learn's coordinate descent, started from k-means on the leading singular vectors. The rows of H
    are scaled to length 1. Features that go below zero are shifted up.
    """

    info = Info(
        title="NMF",
        idea="Describe each node as a sum of a few parts, such as communities, with no negative amounts.",
        when="You want dimensions that can be read one by one, such as overlapping communities or topics.",
        paper="Lee and Seung, Learning the Parts of Objects by Non-negative Matrix Factorization (1999)",
        equation=r"\min_{G, H \ge 0} \lVert X - GH \rVert_F^2",
        uses=EVERYTHING,
    )
    cost = Cost(time=5, memory=1.1)
    non_negative = True

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        from nrl_core.algorithms.factorization.shared.groups import nmf_rounds

        yield from nmf_rounds(table, rank, seed)

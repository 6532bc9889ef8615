"""Truncated singular value decomposition."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.table_method import BALANCED, EVERYTHING, TableMethod
from nrl_core.method import Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Matrix


class SVD(TableMethod):
    """The best approximation of a given rank, found by randomised subspace iteration.

    The vectors are UΣ. With `balance` on, the adjacency becomes A + I with each entry divided by the square roots of
    its row's and its column's sum, each increased by the mean sum. On a directed graph a row holds a node's out-edges.
    """

    info = Info(
        title="SVD",
        idea="Keep only the few strongest patterns in the matrix, and describe each node by how much it has of each.",
        when="You want a quick linear baseline, or to see how much of a matrix a few dimensions can hold.",
        paper="Eckart and Young, The Approximation of One Matrix by Another of Lower Rank (1936)",
        equation=r"X \approx U_k \Sigma_k V_k^\top, \quad Z = U_k \Sigma_k",
        uses=EVERYTHING,
        departures=(BALANCED,),
    )
    views = ("matrices",)
    cost = Cost(time=1.3, memory=0.65)

    dimensions: int = number(32, 2, 256, "How many singular vectors to keep.", main=True, log=True)

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        from nrl_core.algorithms.factorization.shared.subspaces import singular_sweeps
        from nrl_core.algorithms.factorization.shared.tables import squared_norm

        whole = squared_norm(table)
        for left, values in singular_sweeps(table, rank, seed):
            yield left * values, max(whole - squared_norm(values), 0)

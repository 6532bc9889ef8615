"""Non-negative matrix factorisation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.table_method import BALANCED, EVERYTHING, WARM_START, TableMethod
from nrl_core.method import Departure, Info

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Matrix


class NMF(TableMethod):
    """Every row is a sum of parts, with no part subtracted, so each dimension can be read as a community or a topic.

    The solver is scikit-learn's. The rows of H are scaled to length 1.
    Features that go below zero are shifted up.
    """

    info = Info(
        title="NMF",
        idea="Describe each node as a sum of a few parts, such as communities, with no negative amounts.",
        when="You want dimensions that can be read one by one, such as overlapping communities or topics.",
        paper="Lee and Seung, Learning the Parts of Objects by Non-negative Matrix Factorization (1999)",
        equation=r"\min_{G, H \ge 0} \lVert X - GH \rVert_F^2",
        uses=EVERYTHING,
        departures=(
            BALANCED,
            WARM_START,
            Departure(
                "The squared error is minimised by coordinate descent. The paper maximises a Poisson likelihood by "
                "multiplicative updates."
            ),
        ),
    )
    cost = Cost(time=5, memory=1.1)
    non_negative = True

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        """G, the loss and H, where each row of H has length 1."""
        import numpy as np
        from sklearn import decomposition

        from nrl_core.algorithms.factorization.shared.initialisation import rough_groups
        from nrl_core.backends.fitting import quiet_fitting

        table = table.astype(np.float64)
        scale = table.max()  # scikit-learn's guards against zero are absolute.
        table = table / scale
        left = rough_groups(table, rank, seed) + 0.2 / rank
        right = np.ascontiguousarray((table.T @ left).T / left.sum(axis=0)[:, None]) + 1e-9
        left = left.astype(np.float64)
        model = decomposition.NMF(rank, init="custom", max_iter=2, tol=0, solver="cd")
        while True:
            # An exact fit can round to a squared error below zero, of which scikit-learn takes the root.
            with quiet_fitting(), np.errstate(invalid="ignore"):
                left = model.fit_transform(table, W=left, H=right)
            right = model.components_
            sizes = np.linalg.norm(right, axis=1)
            error = float(np.fmax(model.reconstruction_err_, 0)) ** 2
            yield left * (scale * sizes), error * scale**2, right / np.where(sizes > 0, sizes, 1)[:, None]

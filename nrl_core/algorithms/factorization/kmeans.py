"""k-means as a hard factorisation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.factorization.table_method import BALANCED, EVERYTHING, WARM_START, TableMethod
from nrl_core.method import Departure, Info, TargetMatrix, Trained
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.factorization.shared.frames import State
    from nrl_core.base.graph import Matrix


class KMeans(TableMethod):
    """A hard clustering seen as X ≈ GH: H holds the centres, and each row of G is a single 1 among zeros.

    So the picture has one point per cluster, unless `hard` is off. This is scikit-learn's Lloyd iteration.
    """

    info = Info(
        title="k-means",
        idea="Put nodes with similar rows in one cluster, and describe each node by its cluster alone.",
        when="Each node should belong to exactly one group, or you want a baseline for the soft memberships.",
        paper="Lloyd, Least Squares Quantization in PCM (1982)",
        equation=r"\min_{G, H} \lVert X - GH \rVert_F^2, \quad G_{ik} \in \{0, 1\}, \quad \sum_k G_{ik} = 1",
        uses=EVERYTHING,
        departures=(
            BALANCED,
            WARM_START,
            Departure(
                "Rows are compared at length 1, so that a hub can share a cluster with its neighbours.",
                off={"balance": False},
            ),
        ),
    )
    cost = Cost(time=3, memory=1.3)

    dimensions: int = number(8, 2, 128, "How many clusters to find.", main=True, log=True)
    hard: bool = choice(True, "Give each node only its cluster; off gives its closeness to every centre.", main=True)

    def factorise(self, table: Matrix, rank: int, seed: int) -> Iterator[State]:
        """Lloyd's rounds: each row's cluster, or how much nearer it is to each centre than to the average one."""
        import numpy as np
        from sklearn import cluster

        from nrl_core.algorithms.factorization.shared.initialisation import rough_groups
        from nrl_core.backends.fitting import one_fitting_thread, quiet_fitting
        from nrl_core.backends.linalg import unit_rows

        table = unit_rows(table) if self.balance else table
        members = rough_groups(table, rank, seed)
        table = table.astype(np.float64)  # In float32, scikit-learn takes wide rows in very many tiny batches.
        centres = (table.T @ members).T / np.maximum(members.sum(axis=0), 1)[:, None]
        loss = np.inf
        while True:
            with quiet_fitting(), one_fitting_thread():
                model = cluster.KMeans(rank, init=centres, max_iter=1).fit(table)
                distances = model.transform(table)
            centres = model.cluster_centers_
            yield (
                np.eye(rank)[model.labels_] if self.hard else distances.mean(axis=1, keepdims=True) - distances,
                model.inertia_,
                centres,
            )
            if model.inertia_ >= loss:
                return
            loss = model.inertia_

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix:
        import numpy as np

        from nrl_core.backends.linalg import unit_rows

        target, clusters = super().target(trained), trained.vectors.argmax(axis=1)
        table = unit_rows(self.table(trained.graph)[0]) if self.balance else target.matrix
        return replace(target, matrix=table, left=np.eye(trained.vectors.shape[1], dtype=np.float32)[clusters])

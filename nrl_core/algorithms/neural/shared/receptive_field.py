"""The part of a graph that some nodes' outputs depend on. Computing only that part is exact, and much less work."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from nrl_core.algorithms.neural.costs import MOST_FIXED_VALUES
from nrl_core.backends.sparse import Rows, Sparse, as_rows
from nrl_core.base.graph import Matrix


@dataclass(frozen=True, eq=False)
class Field:
    """A receptive field. Its nodes are ordered by distance, so that each layer's receivers are its first senders."""

    features: Rows
    blocks: list[Sparse]
    """For each layer in turn, the receivers × senders part of the operator."""

    @classmethod
    def of(cls, features: Matrix, blocks: list[Sparse]) -> Self:
        rows = as_rows(features)
        if isinstance(rows, Sparse) or not blocks or rows.numel() > MOST_FIXED_VALUES:
            return cls(rows, blocks)
        return cls(rows, [replace(blocks[0], features=rows), *blocks[1:]])

    @classmethod
    def whole(cls, features: Matrix, operator: sparse.csr_array, hops: int) -> Self:
        return cls.of(features, [Sparse.of(operator)] * hops)

    @classmethod
    def around(cls, nodes: np.ndarray, features: Matrix, operator: sparse.csr_array, hops: int) -> Self:
        """The field whose last layer gives a row for each of these distinct nodes, in their order."""
        blocks: list[Sparse] = []
        while len(blocks) < hops:
            heard = operator[nodes]
            further = np.setdiff1d(heard.indices, nodes)
            nodes = np.concatenate([nodes, further])
            blocks += [Sparse.of(heard[:, nodes])] * (1 if len(further) else hops - len(blocks))
        return cls.of(features[nodes], blocks[::-1])

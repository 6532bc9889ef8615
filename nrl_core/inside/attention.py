"""A trained GAT's attention, as it was saved with the run."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from nrl_core.inside.nodes import EASY_DEGREE
from nrl_core.runs.run import Run


@dataclass(frozen=True, eq=False)
class TrainedAttention:
    """One layer's. Every node attends to itself too."""

    pairs: np.ndarray
    """Rows of (the node that attends, the node attended to)."""
    shares: np.ndarray
    """Pairs × heads."""

    def of(self, node: int) -> "TrainedAttention":
        own = self.pairs[:, 0] == node
        return TrainedAttention(self.pairs[own], self.shares[own])

    @property
    def entropies(self) -> np.ndarray:
        """Each head's entropy in bits: the mean over the nodes that attend."""
        return special.entr(self.shares.astype(np.float64)).sum(axis=0) / np.log(2) / len(np.unique(self.pairs[:, 0]))

    @property
    def choosiest(self) -> int:
        """Of the nodes with an easy number of neighbours, the one whose attention is furthest from even."""
        heard = np.bincount(self.pairs[:, 0])
        shortfall = np.log(heard) - np.bincount(self.pairs[:, 0], special.entr(self.shares).mean(axis=1))
        return int(np.lexsort((shortfall, np.abs(heard - EASY_DEGREE) <= EASY_DEGREE // 2))[-1])

    @property
    def operator(self) -> sparse.csr_array:
        """The mean of the heads, with a row for each node that attends."""
        return sparse.csr_array((self.shares.mean(axis=1), tuple(self.pairs.T)))


def attention_layers(run: Run) -> list[TrainedAttention]:
    inside = run.inside
    found: list[TrainedAttention] = []
    while (shares := inside.get(f"attention_{len(found) + 1}")) is not None:
        found.append(TrainedAttention(inside["attention_edges"][::-1].T, shares))
    return found

"""A trained GAT's attention, as it was saved with the run."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from nrl_core.base.dataset import Labels
from nrl_core.inside.nodes import EASY_DEGREE
from nrl_core.runs.run import Run

MOST_KINDS, CLEAR_GAP = 12, 0.5
"""Two heads clearly differ where one gives a kind this much more of its attention than the other does."""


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
        """Of the nodes with an easy number of neighbours, the one that weighs them most unevenly."""
        nodes, is_edge = self.pairs[:, 0].max() + 1, self.pairs[:, 0] != self.pairs[:, 1]
        attending, shares = self.pairs[is_edge, 0], self.shares[is_edge].astype(np.float64)
        degrees = np.bincount(attending, minlength=nodes)
        totals = np.column_stack([np.bincount(attending, head, nodes) for head in shares.T])
        from_even = special.rel_entr(shares, totals[attending] / degrees[attending, None]).mean(axis=1)
        is_easy = np.abs(degrees - EASY_DEGREE) <= EASY_DEGREE // 2
        return int(np.lexsort((np.bincount(attending, from_even, nodes), is_easy))[-1])

    def by_kind(self, kinds: Labels) -> np.ndarray:
        """Heads × kinds: the attention paid to each kind of node, as a mean over the nodes that attend."""
        is_kind = kinds.primary[self.pairs[:, 1], None] == np.arange(len(kinds.names))
        return self.shares.T @ is_kind / len(np.unique(self.pairs[:, 0]))

    def dividing_column(self, columns: Mapping[str, Labels | np.ndarray]) -> str | None:
        """The column of categories by which the heads most divide the neighbours among them, if any clearly does."""
        gaps = {
            name: float(np.ptp(self.by_kind(kinds), axis=0).max())
            for name, kinds in columns.items()
            if isinstance(kinds, Labels) and 1 < len(kinds.names) <= MOST_KINDS
        }
        return max((name for name in gaps if gaps[name] > CLEAR_GAP), key=gaps.__getitem__, default=None)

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

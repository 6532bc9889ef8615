"""Some graphs of a collection as one block-diagonal graph, with the sparse operators that layers need."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from nrl_core.backends.adjacency import normalised_adjacency
from nrl_core.backends.sparse import Sparse, tensor


@dataclass(frozen=True, eq=False)
class GraphBatch:
    """Each operator is built when it is first used and then kept, so later epochs only multiply."""

    adjacency: sparse.csr_array
    """Symmetric, without self-loops."""
    sizes: np.ndarray
    features: Tensor

    @cached_property
    def offsets(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self.sizes)])

    @cached_property
    def owners(self) -> np.ndarray:
        """The graph of each node."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def neighbour_sum(self) -> Sparse:
        return Sparse.of(self.adjacency)

    @cached_property
    def neighbour_mean(self) -> Sparse:
        """D⁻¹(A + I)."""
        return Sparse.of(normalised_adjacency(self.adjacency, loop=1, left=1))

    @cached_property
    def convolution(self) -> Sparse:
        """D^-½ (A + I) D^-½."""
        return Sparse.of(normalised_adjacency(self.adjacency, loop=1, left=0.5))

    @cached_property
    def self_weighted_convolution(self) -> Sparse:
        """D^-½ (A + 2I) D^-½."""
        return Sparse.of(normalised_adjacency(self.adjacency, loop=2, left=0.5))

    @cached_property
    def _members(self) -> Sparse:
        nodes = len(self.owners)
        return Sparse.of(sparse.csr_array((np.ones(nodes), np.arange(nodes), self.offsets)))

    @cached_property
    def _owner(self) -> Sparse:
        return Sparse.of(self._members.pattern.matrix.T.tocsr())

    def readout(self, states: Tensor, mode: str) -> Tensor:
        """The sum, mean or max of each graph's rows, or the mean and the max side by side."""
        if mode == "mean_and_max":
            return torch.cat([self.readout(states, "mean"), self.readout(states, "max")], dim=1)
        if mode == "max":
            return self._members.pattern.reduce(states, "max")
        sums = self._members @ states
        return sums / tensor(self.sizes[:, None].astype(np.float32)) if mode == "mean" else sums

    def graph_means(self, states: Tensor) -> Tensor:
        """For each node, the mean of its graph's rows."""
        return self.per_node(self.readout(states, "mean"))

    def per_node(self, rows: Tensor) -> Tensor:
        """For each node, its graph's row."""
        return self._owner @ rows

    def ranks(self, scores: Tensor) -> np.ndarray:
        """Each node's place in its graph, from 0 for the highest score."""
        order = np.lexsort((-scores.detach().cpu().numpy(), self.owners))
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order)) - self.offsets[self.owners]
        return ranks

    def keep(self, nodes: np.ndarray, features: Tensor, *, two_hops: bool = False) -> Self:
        """The graphs on some nodes, given in ascending order. `two_hops` also links those with a common neighbour."""
        from nrl_core.algorithms.pooling.shared.subgraphs import among  # Numba, which the other methods can do without

        return type(self)(among(self.adjacency, nodes, two_hops=two_hops), np.bincount(self.owners[nodes]), features)

    def products(self, left: Tensor, *factors: Tensor) -> Sequence[Tensor]:
        """For each R, Lᵀ R over each graph's own rows: graphs × columns of L × columns of R."""
        right = torch.cat(factors, dim=1)
        places, shapes, positions = self._size_groups
        counts = [graphs * size for graphs, size in shapes]
        # Padding on the left is a row of zeros, so on the right it can be any row.
        lefts = functional.pad(left, (0, 0, 0, 1)).index_select(0, places).split(counts)
        rights = right.index_select(0, places.clamp(max=len(right) - 1)).split(counts)
        blocks = [a.unflatten(0, s).mT @ b.unflatten(0, s) for a, b, s in zip(lefts, rights, shapes, strict=True)]
        return torch.cat(blocks).index_select(0, positions).split([each.shape[1] for each in factors], dim=2)

    @cached_property
    def _size_groups(self) -> tuple[Tensor, list[tuple[int, int]], Tensor]:
        """Graphs within a factor of two in size are padded together, so padding less than doubles the rows."""
        bands = np.log2(self.sizes.max() / self.sizes).astype(int)
        places, shapes = [], []
        for band in np.unique(bands):
            sizes, starts = self.sizes[bands == band, None], self.offsets[:-1][bands == band, None]
            slots = np.arange(sizes.max())
            places.append(np.where(slots < sizes, starts + slots, len(self.owners)).ravel())
            shapes.append((len(sizes), len(slots)))
        return tensor(np.concatenate(places)), shapes, tensor(np.argsort(np.argsort(bands, kind="stable")))

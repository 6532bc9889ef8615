"""The graph that methods see: structure and features, never labels."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

from nrl_core.base.pickling import Sendable

Matrix: TypeAlias = np.ndarray | sparse.csr_array


def as_csr(matrix: Matrix | sparse.sparray) -> sparse.csr_array:
    """A float32 CSR copy with sorted int32 indices and no repeated or zero entries, as the kernels expect."""
    result = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    result.sum_duplicates()
    result.eliminate_zeros()
    result.indices, result.indptr = result.indices.astype(np.int32), result.indptr.astype(np.int32)
    return result


@dataclass(frozen=True, eq=False)
class Graph(Sendable):
    """One graph, or a collection held as one block-diagonal graph."""

    adjacency: sparse.csr_array
    """In `as_csr` form, with positive weights; row u holds u's out-edges. Symmetric unless directed. May have loops."""
    directed: bool = False
    features: Matrix | None = None
    """Float32, a row per node."""
    graph_index: np.ndarray | None = None
    """For a collection, the graph of each node: ascending from 0, with no empty graph."""
    node_kinds: np.ndarray | None = None
    """For a collection with discrete node labels, such as atoms, the code of each node's. `features` has them too."""
    sides: np.ndarray | None = None
    """For a two-mode graph, such as users and films: True for each node of the second side. Edges join the sides."""

    @property
    def nodes(self) -> int:
        return int(self.adjacency.shape[0])

    @property
    def is_collection(self) -> bool:
        return self.graph_index is not None

    @cached_property
    def offsets(self) -> np.ndarray:
        """Graph g owns the nodes from offsets[g] up to offsets[g + 1]."""
        sizes = [self.nodes] if self.graph_index is None else np.bincount(self.graph_index)
        return np.concatenate([[0], np.cumsum(sizes)])

    @property
    def rows(self) -> int:
        """How many vectors an embedding has: one per node, or one per graph of a collection."""
        return len(self.offsets) - 1 if self.is_collection else self.nodes

    @cached_property
    def self_loops(self) -> int:
        return int(np.count_nonzero(self.adjacency.diagonal()))

    @property
    def edges(self) -> int:
        """Distinct pairs without self-loops: ordered if the graph is directed."""
        return int(self.adjacency.nnz - self.self_loops) // (1 if self.directed else 2)

    @cached_property
    def weighted(self) -> bool:
        weights = self.adjacency.data
        return bool(weights.size and weights.min() != weights.max())

    @cached_property
    def simple(self) -> sparse.csr_array:
        """The symmetric adjacency without self-loops. Two opposite edges keep the greater weight."""
        symmetric = self.adjacency.maximum(self.adjacency.T) if self.directed else self.adjacency
        return as_csr(symmetric - sparse.diags_array(symmetric.diagonal()))

    @cached_property
    def degrees(self) -> np.ndarray:
        """Each node's number of distinct neighbours, in either direction."""
        return np.diff(self.simple.indptr)

    @cached_property
    def pairs(self) -> np.ndarray:
        """Every linked pair once, as rows (u, v) with u < v, in ascending order."""
        upper = sparse.triu(self.simple, k=1, format="coo")
        return np.column_stack([upper.row, upper.col]).astype(np.int32)

    def neighbours(self, node: int) -> np.ndarray:
        return self.simple.indices[self.simple.indptr[node] : self.simple.indptr[node + 1]]

    def member(self, index: int) -> Self:
        """One graph of a collection, on its own."""
        nodes = slice(self.offsets[index], self.offsets[index + 1])
        return replace(
            self,
            adjacency=as_csr(self.adjacency[nodes, nodes]),
            features=None if self.features is None else self.features[nodes],
            node_kinds=None if self.node_kinds is None else self.node_kinds[nodes],
            graph_index=None,
        )

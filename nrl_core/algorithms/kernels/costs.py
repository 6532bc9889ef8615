"""Estimates of time and memory for the graph kernels. The factors were measured."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph

BYTES_PER_PAIR = 8 * 2.5
"""The Gram matrix, and the parts of it that two classifiers are fitted to at once."""
MOST_CLIQUE_VISITS, MOST_SEARCH_VISITS = 5e10, 2e10
"""About a minute's worth of the graphlet kernel's search for cliques, and of the searches for shortest paths."""
USUAL_KINDS = 20


@dataclass(frozen=True)
class Counting:
    """The work of computing a kernel's features."""

    tallies: float
    """About how many counts are made and kept."""
    visits: float
    """About how many times an edge is followed."""
    time_factor: float = 1
    memory_factor: float = 1

    def seconds(self, graph: Graph, dimensions: int) -> float:
        counting = self.time_factor * 2e-7 * self.tallies * (1 + dimensions / 64)
        return 0.01 + counting + 2e-9 * self.visits + 2e-8 * graph.rows**2

    def memory(self, graph: Graph) -> float:
        return 100 * self.memory_factor * self.tallies + 30 * graph.simple.nnz + BYTES_PER_PAIR * graph.rows**2


def weisfeiler_lehman(graph: Graph, rounds: int) -> Counting:
    return Counting(graph.nodes * (1 + rounds), graph.simple.nnz * (1 + rounds), 0.7, 1.25)


def propagation(graph: Graph, rounds: int) -> Counting:
    return Counting(graph.nodes * (1 + rounds), graph.simple.nnz * (1 + rounds), 2, 1.5)


def graphlets(graph: Graph) -> Counting:
    most_shared_neighbours = graph.degrees[graph.pairs].min(axis=1).astype(float)
    return Counting(graph.nodes, float(most_shared_neighbours @ most_shared_neighbours / 12), 2, 4)


def random_walks(graph: Graph, walk_length: int, *, labelled: bool) -> Counting:
    branching = max(graph.simple.nnz / graph.nodes - 1, 1) if labelled else 1
    sequences = graph.nodes * sum(branching**steps for steps in range(walk_length))
    return Counting(min(sequences, 2e7 + 3 * graph.nodes), graph.simple.nnz, 0.5, 0.6)


def shortest_paths(graph: Graph, max_distance: int, *, labelled: bool) -> Counting:
    """A graph has no more than a count for each pair of nodes, or for each two labels at each usual distance."""
    sizes = (graph.offsets[1:] - graph.offsets[:-1]).astype(float)
    entries = graph.simple.indptr[graph.offsets].astype(float)
    kinds = USUAL_KINDS if labelled else 1
    tallies = (sizes**2).clip(max=kinds**2 * (sizes**0.5).clip(max=max_distance)).sum()
    return Counting(float(tallies), float(sizes @ (entries[1:] - entries[:-1])))


def anonymous_walks(graph: Graph, walk_length: int, walks_per_graph: int, *, learnt: bool) -> Counting:
    """A step of a walk costs as much as ten edges followed in order, and learning from it three times that."""
    steps = graph.rows * walks_per_graph * walk_length
    return Counting(graph.rows * 3.4 ** (walk_length - 2), steps * (30 if learnt else 10))

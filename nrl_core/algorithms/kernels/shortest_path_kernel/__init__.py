"""The shortest path kernel: count the pairs of nodes by their labels and their distance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.kernels.kernel_method import (
    KernelMethod,
    LabelSource,
    labels_field,
)
from nrl_core.method import Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.picture import Stage
    from nrl_core.base.graph import Graph


MOST_WORK = 2e10
"""Edges that the searches may visit: about a minute's worth."""
USUAL_KINDS = 20


class ShortestPath(KernelMethod):
    """The paper's kernel with exact matching of end labels and of lengths, which count edges and ignore weights.

    Pairs further apart than `max_distance`, or not connected, are left out. It searches from every node, so it refuses
    collections of very large graphs.
    """

    info = Info(
        title="Shortest path kernel",
        idea="Graphs are similar if the same kinds of nodes lie the same distances apart in them.",
        when="The graphs are small, and distances across them matter more than local detail.",
        paper="Borgwardt and Kriegel, Shortest-Path Kernels on Graphs, ICDM 2005",
        equation=r"k(G, H) = \sum_{u \ne v \in G} \sum_{x \ne y \in H}"
        r" \big[\ell(u) = \ell(x),\ \ell(v) = \ell(y),\ d(u, v) = d(x, y)\big]",
        level="graph",
        uses=frozenset({"features"}),
    )

    max_distance: int = number(30, 1, 200, "Nodes further apart than this are not counted.", main=True, log=True)
    node_labels: LabelSource = labels_field()

    def visits(self, graph: Graph) -> float:
        offsets = graph.offsets
        entries = graph.simple.indptr[offsets].astype(float)
        return float((offsets[1:] - offsets[:-1]) @ (entries[1:] - entries[:-1]))

    def tallies(self, graph: Graph) -> float:
        """A graph has no more than a count for each pair of nodes, or for each two labels at each usual distance."""
        sizes = (graph.offsets[1:] - graph.offsets[:-1]).astype(float)
        kinds = 1 if self.node_labels == "none" else USUAL_KINDS
        return float((sizes**2).clip(max=kinds**2 * (sizes**0.5).clip(max=self.max_distance)).sum())

    def unfit(self, graph: Graph) -> str | None:
        if self.visits(graph) > MOST_WORK:
            return "The shortest path kernel searches from every node, and these graphs are too large for that."
        return super().unfit(graph)

    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        from nrl_core.algorithms.kernels.shared.counts import histograms, node_labels
        from nrl_core.algorithms.kernels.shared.picture import Stage
        from nrl_core.algorithms.kernels.shortest_path_kernel.shortest_paths import path_counts

        labels = node_labels(graph, self.node_labels)
        yield Stage(0.0, histograms(graph, labels))
        yield Stage(1.0, path_counts(graph, labels, self.max_distance))

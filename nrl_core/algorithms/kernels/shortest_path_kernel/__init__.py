"""The shortest path kernel: count the pairs of nodes by their labels and their distance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.algorithms.kernels import costs
from nrl_core.algorithms.kernels.base import COSINE, VECTORS, KernelMethod, LabelSource, labels_field
from nrl_core.method import Departure, Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
    from nrl_core.base.graph import Graph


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
        r" \big[\ell(u) = \ell(x),\ \ell(v) = \ell(y),\ d(u, v) = d(x, y)\big], \quad"
        r" \hat k = k(G, H) / \sqrt{k(G, G)\, k(H, H)}",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "A path's length is its number of edges, and two lengths must be equal to match. The paper allows "
                "edge weights, and any kernel on lengths."
            ),
            Departure("Pairs more than 30 edges apart are left out by default. The paper counts every connected pair."),
            COSINE,
            VECTORS,
        ),
    )

    max_distance: int = number(30, 1, 200, "Nodes further apart than this are not counted.", main=True, log=True)
    node_labels: LabelSource = labels_field()

    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        from nrl_core.algorithms.kernels.shared.counts import histograms, node_labels
        from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
        from nrl_core.algorithms.kernels.shortest_path_kernel.model import path_counts

        labels = node_labels(graph, self.node_labels)
        yield Stage(0.0, histograms(graph, labels))
        yield Stage(1.0, path_counts(graph, labels, self.max_distance))

    def counting(self, graph: Graph) -> costs.Counting:
        return costs.shortest_paths(graph, self.max_distance, labelled=self.node_labels != "none")

    def unfit(self, graph: Graph) -> str | None:
        if self.counting(graph).visits > costs.MOST_SEARCH_VISITS:
            return "The shortest path kernel searches from every node, and these graphs are too large for that."
        return super().unfit(graph)

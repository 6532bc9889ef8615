"""DiffPool: learn to merge nodes into clusters, level by level."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Info, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph

MAX_CLUSTERS = 100


class DiffPool(base.GraphNetwork):
    """At each level one network embeds the nodes and another assigns them to clusters, the next level's nodes.

    Every graph gets the same number of clusters: `ratio` times the median graph's nodes, and at most 100. The input
    graphs stay sparse and are padded only in groups of similar size, so no graph is too large to take part.

    Four changes to the paper keep the clusters from collapsing. The link loss compares SSᵀ with A + I, relative to
    that matrix's norm, and at every level it is measured on the original graph. The logits are batch-normalised. They
    are averaged over three hops. At the first level, a cluster's logits are lowered by how much the graph already uses
    it. Also, every level is read out, not only the last.

    Nodes whose surroundings look alike get the same cluster, so two nitro groups of one molecule share a colour,
    and a cluster can end part of the way round a ring. A graph seldom uses all the clusters of a high ratio.

    DiffPool, SortPool, SAGPool, gPool, GIN and the structure-blind baseline are trained alike. A graph's vector is the
    hidden layer of a classifier. Results come from a running average of the weights, at the best epoch on validation
    graphs after the first third. Nodes without features get their degrees; edge weights and directions are ignored.
    """

    info = Info(
        title="DiffPool",
        idea="Learn which nodes belong together, merge them, and repeat until the graph is one vector.",
        when="Labelled graphs are built from parts, such as a molecule's groups, and you want to see those parts.",
        paper="Ying, You, Morris, Ren, Hamilton and Leskovec, "
        "Hierarchical Graph Representation Learning with Differentiable Pooling, NeurIPS 2018",
        equation=r"S = \mathrm{softmax}(\mathrm{GNN}_{pool}(A, X)),\quad "
        r"X' = S^\top \mathrm{GNN}_{embed}(A, X),\quad A' = S^\top A S",
        level="graph",
        uses=frozenset({"features"}),
    )

    ratio: float = number(0.25, 0.1, 0.75, "Clusters per node of a typical graph, at each level.", main=True)
    levels: int = number(2, 1, 3, "How many times the graph is coarsened.", main=True)
    link_weight: float = number(3, 0, 10, "How strongly a cluster is made to be a linked part of the graph.", main=True)
    entropy_weight: float = number(0.5, 0, 2, "How strongly each node is made to choose a single cluster.")
    layers: int = base.layers(3)
    readout: base.Readout = base.readout("sum")

    def clusters(self, median_size: int) -> list[int]:
        counts = [median_size]
        for _ in range(self.levels):
            counts.append(min(math.ceil(self.ratio * counts[-1]), MAX_CLUSTERS))
        return counts[1:]

    def encoder(self, collection: Collection) -> GraphEncoder:
        from nrl_core.algorithms.pooling.diffpool.model import DiffPoolEncoder

        clusters = self.clusters(collection.median_size)
        return DiffPoolEncoder(
            collection.width,
            self.dimensions,
            self.layers,
            clusters,
            self.readout,
            self.link_weight,
            self.entropy_weight,
        )

    def notes(self, collection: Collection, last: Step) -> tuple[str, ...]:
        import numpy as np

        clusters = self.clusters(collection.median_size)
        chosen = np.eye(clusters[0], dtype=bool)[last.inside["assignment_1"].argmax(axis=1)]
        used = np.logical_or.reduceat(chosen, collection.offsets[:-1]).sum(axis=1).mean()
        counts = ", then ".join(map(str, clusters))
        notes = [
            f"The median graph's {collection.median_size} nodes are pooled into {counts} clusters; "
            f"on average a graph uses {used:.1f} of the first {clusters[0]}."
        ]
        if self.ratio * collection.median_size > MAX_CLUSTERS:
            notes.append(f"The first level was lowered to {MAX_CLUSTERS} clusters, the most that DiffPool takes.")
        return tuple(notes)

    def workload(self, graph: Graph) -> costs.Workload:
        return costs.diffpool(graph, self.layers, self.dimensions, self.clusters(base.median_size(graph)))

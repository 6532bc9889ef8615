"""DiffPool: learn to merge nodes into clusters, level by level."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Demo, Departure, Info, Step
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph

MAX_CLUSTERS = 100


class DiffPool(base.GraphNetwork):
    """At each level one network embeds the nodes and another assigns them to clusters, the next level's nodes.

    Every graph is offered the same number of clusters: `ratio` times the median graph's nodes, and at most 100. The
    input graphs stay sparse and are padded only in groups of similar size, so no graph is too large to take part.

    Nodes whose surroundings look alike get the same cluster, so two nitro groups of one molecule share a colour, and a
    small or symmetric graph fills fewer clusters than it is offered. Nodes without features get their degrees, as in
    all the networks for whole graphs; edge weights and directions are ignored.
    """

    info = Info(
        title="DiffPool",
        idea="Learn which nodes belong together, merge them, and repeat until the graph is one vector.",
        when="Labelled graphs are built from parts, such as a molecule's groups, and you want to see those parts.",
        paper="Ying, You, Morris, Ren, Hamilton and Leskovec, "
        "Hierarchical Graph Representation Learning with Differentiable Pooling, NeurIPS 2018",
        equation=r"S = \mathrm{softmax}(\mathrm{balance}(\hat A\, \mathrm{GNN}_{pool}(A, X))),\quad "
        r"X' = S^\top \mathrm{GNN}_{embed}(A, X),\quad A' = S^\top A S",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "Eight rounds of Sinkhorn's iteration move nodes into the clusters that a graph hardly uses, so that "
                "the ratio sets the pooled size. The paper takes the plain softmax, which leaves many clusters empty.",
                off={"balance": False},
            ),
            Departure(
                "A node's logits are averaged with its neighbours' and multiplied by 6, so that linked nodes choose "
                "the same cluster. The paper uses them as they are.",
                off={"smooth": False},
            ),
            Departure(
                "The link loss has weight 3 and the entropy loss 0.5. The paper adds both without weights.",
                off={"link_weight": 1, "entropy_weight": 1},
            ),
            Departure(
                "The link loss compares SSᵀ with the input graph's A + I at every level, relative to that matrix's "
                "norm. The paper compares it with each level's own A."
            ),
            Departure(
                "A layer joins a node's vector to its neighbourhood's under Â, and coarsened graphs get one layer "
                "each. The paper uses GraphSAGE's mean and scales the vectors to length 1."
            ),
            Departure(
                "Every level is read out for the classifier. The paper pools on until one cluster is left, and "
                "classifies that."
            ),
            *base.SHARED_DEPARTURES,
        ),
        demos={
            "ratio": Demo(
                "mutag",
                "The ratio sets how many parts a molecule is cut into: 3 at 0.15, and up to 9 at 0.5.",
                values=(0.15, 0.5),
            )
        },
    )

    ratio: float = number(0.25, 0.1, 0.75, "Clusters per node of a typical graph, at each level.", main=True)
    levels: int = number(2, 1, 3, "How many times the graph is coarsened.", main=True)
    link_weight: float = number(3, 0, 10, "How strongly a cluster is made to be a linked part of the graph.", main=True)
    entropy_weight: float = number(0.5, 0, 2, "How strongly each node is made to choose a single cluster.")
    balance: bool = choice(True, "Move nodes into the clusters that a graph hardly uses, so that few stay empty.")
    smooth: bool = choice(True, "Average each node's choice of cluster with its neighbours'.")
    layers: int = number(3, 1, 6, "How many hops away a node gathers information from, before the first pooling.")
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
            link=self.link_weight,
            entropy=self.entropy_weight,
            smooth=self.smooth,
            balance=self.balance,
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

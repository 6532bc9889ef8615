"""The random walk kernel: count the walks that two graphs have in common."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from nrl_core.algorithms.kernels import costs
from nrl_core.algorithms.kernels.base import COSINE, VECTORS, KernelMethod, LabelSource, labels_field
from nrl_core.method import Departure, Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
    from nrl_core.base.graph import Graph


class RandomWalk(KernelMethod):
    """The geometric kernel on the direct product graph, cut off at walks of `walk_length` nodes.

    Every walk is counted, none sampled. Walks are tallied by their label sequences in each graph, which gives the same
    numbers as the product graph without visiting pairs of graphs. Where many labels meet high degrees the sequences
    can outgrow memory; the walks are then cut shorter, and a note says so.

    The `gaussian` preset keeps the graphs' sizes and puts a Gaussian on the walk counts, which the paper does not. It
    did best on validation graphs, averaged over MUTAG, PTC_MR and PROTEINS.
    """

    info = Info(
        title="Random walk kernel",
        idea="Graphs are similar if walks through them meet the same labels in the same order.",
        when="The graphs are small and labelled, and the order of labels along a chain matters.",
        paper="Gärtner, Flach and Wrobel, On Graph Kernels: Hardness Results and Efficient Alternatives, COLT 2003",
        equation=r"k(G, H) = \sum_{t=0}^{T} \lambda^t \, \mathbf{1}^\top A_{G \times H}^{\,t} \mathbf{1}, \quad"
        r" \hat k = k(G, H) / \sqrt{k(G, G)\, k(H, H)}",
        level="graph",
        uses=frozenset({"features"}),
        presets={"gaussian": {"decay": 0.5, "normalise": False, "gaussian": True}},
        departures=(
            Departure(
                "The sum stops at walks of 5 nodes by default, or sooner with a note if their labels are of too many "
                "kinds. The paper sums walks of every length, by inverting a matrix."
            ),
            COSINE,
            VECTORS,
        ),
    )

    walk_length: int = number(5, 1, 10, "How many nodes the longest walk visits.", main=True)
    decay: float = number(0.1, 0.001, 1, "Each further step multiplies a walk's weight by this.", main=True, log=True)
    node_labels: LabelSource = labels_field()

    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        from nrl_core.algorithms.kernels.random_walk_kernel.model import walk_counts
        from nrl_core.algorithms.kernels.shared.counts import node_labels
        from nrl_core.algorithms.kernels.shared.kernel_pca import accumulate

        longest = self.walk_length - 1
        counts = walk_counts(graph, node_labels(graph, self.node_labels), longest)
        for stage in accumulate((block * self.decay ** (t / 2) for t, block in enumerate(counts)), longest):
            yield stage
        if stage.progress < 1:
            reached = 1 + round(stage.progress * longest)
            note = f"walk_length was lowered from {self.walk_length} to {reached}: longer walks are of too many kinds."
            yield replace(stage, progress=1.0, notes=(note,))

    def counting(self, graph: Graph) -> costs.Counting:
        return costs.random_walks(graph, self.walk_length, labelled=self.node_labels != "none")

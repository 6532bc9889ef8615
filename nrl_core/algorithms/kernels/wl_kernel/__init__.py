"""The Weisfeiler–Lehman subtree kernel: recolour nodes by their neighbours, and count the colours."""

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


class WeisfeilerLehman(KernelMethod):
    """The paper's subtree kernel, summed over the starting colours and every round.

    The SVM sees the whole Gram matrix. The vectors are the leading principal components of the colour counts, so they
    depend on the rest of the collection, while the similarity of two graphs does not.

    The `gaussian` preset keeps the graphs' sizes and puts a Gaussian on the counts, which the paper does not. It did
    best on validation graphs, averaged over MUTAG, PTC_MR, PROTEINS and NCI1.
    """

    info = Info(
        title="Weisfeiler–Lehman kernel",
        idea="Each round recolours a node by the colours around it; graphs with the same colours are similar.",
        when="Nodes have discrete labels, such as atoms, and you want a quick baseline that is hard to beat.",
        paper="Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt,"
        " Weisfeiler-Lehman Graph Kernels, JMLR 2011",
        equation=r"c_{t+1}(v) = \operatorname{hash}\big(c_t(v), \{\!\{c_t(u) : u \sim v\}\!\}\big), \quad"
        r" k(G, H) = \sum_t \sum_c n_t(G, c)\, n_t(H, c), \quad"
        r" \hat k = k(G, H) / \sqrt{k(G, G)\, k(H, H)}",
        level="graph",
        uses=frozenset({"features"}),
        presets={"gaussian": {"rounds": 7, "normalise": False, "gaussian": True}},
        departures=(
            Departure(
                "The number of rounds is a setting, 5 by default. The paper chooses it from 0 to 10 by "
                "cross-validation."
            ),
            COSINE,
            VECTORS,
        ),
    )

    rounds: int = number(
        5, 0, 10, "After this many rounds a colour sums up everything this many steps away.", main=True
    )
    node_labels: LabelSource = labels_field()

    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        from nrl_core.algorithms.kernels.shared.counts import histograms, node_labels
        from nrl_core.algorithms.kernels.shared.kernel_pca import accumulate
        from nrl_core.algorithms.kernels.wl_kernel.model import colour_rounds

        colours = colour_rounds(graph.simple, node_labels(graph, self.node_labels), self.rounds)
        for stage in accumulate((histograms(graph, row) for row in colours), self.rounds):
            yield replace(stage, inside={"colours": colours})

    def counting(self, graph: Graph) -> costs.Counting:
        return costs.weisfeiler_lehman(graph, self.rounds)

"""The propagation kernel: let labels diffuse, and count the nodes whose mixtures fall in the same bin."""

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


class Propagation(KernelMethod):
    """Label diffusion with the paper's hash for total variation, drawn afresh in each round from the seed.

    A node without neighbours keeps its label.

    The `gaussian` preset keeps the graphs' sizes and puts a Gaussian on the bin counts. It did best on validation
    graphs, averaged over MUTAG, PTC_MR, PROTEINS and NCI1.
    """

    info = Info(
        title="Propagation kernel",
        idea="Node labels spread along the edges like ink; graphs whose nodes end up with the same shades are similar.",
        when="Node labels are noisy, so that exact matches of neighbourhoods would be too strict.",
        paper="Neumann, Garnett, Bauckhage and Kersting, Propagation Kernels: Efficient Graph Kernels from Propagated"
        " Information, Machine Learning 2016",
        equation=r"P_{t+1} = D^{-1} A P_t, \quad k(G, H) = \sum_t \sum_{u \in G} \sum_{v \in H}"
        r" \big[h_t(P_t[u]) = h_t(P_t[v])\big], \quad"
        r" \hat k = k(G, H) / \sqrt{k(G, G)\, k(H, H)}",
        level="graph",
        uses=frozenset({"features"}),
        presets={"gaussian": {"normalise": False, "gaussian": True}},
        departures=(
            Departure(
                "Only discrete labels diffuse. The paper also propagates continuous attributes, and has a scheme for "
                "partly labelled graphs."
            ),
            COSINE,
            VECTORS,
        ),
    )

    rounds: int = number(5, 0, 15, "How many steps the labels spread.", main=True)
    bin_width: float = number(
        1e-5, 1e-8, 1, "Wider bins treat more mixtures of labels as the same.", main=True, log=True
    )
    node_labels: LabelSource = labels_field()

    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        from nrl_core.algorithms.kernels.propagation_kernel.model import diffusion_bins
        from nrl_core.algorithms.kernels.shared.counts import histograms, node_labels
        from nrl_core.algorithms.kernels.shared.kernel_pca import accumulate

        bins = diffusion_bins(graph.simple, node_labels(graph, self.node_labels), self.rounds, self.bin_width, seed)
        return accumulate((histograms(graph, row) for row in bins), self.rounds)

    def counting(self, graph: Graph) -> costs.Counting:
        return costs.propagation(graph, self.rounds)

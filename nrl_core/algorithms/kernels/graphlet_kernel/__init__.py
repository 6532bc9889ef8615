"""The graphlet kernel: count every small subgraph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.kernels import costs
from nrl_core.algorithms.kernels.base import VECTORS, KernelMethod, dimensions_field, gaussian_field, normalise_field
from nrl_core.method import Departure, Info
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
    from nrl_core.base.graph import Graph


class Graphlet(KernelMethod):
    """Induced subgraphs of up to four nodes, connected or not.

    Node labels are ignored. It refuses graphs that are both large and dense, such as a clique of over a thousand nodes.
    """

    info = Info(
        title="Graphlet kernel",
        idea="Graphs are similar if they hold the same mix of small shapes, such as triangles, stars and squares.",
        when="The graphs are small and have no node labels, and local shapes such as triangles matter.",
        paper="Shervashidze, Vishwanathan, Petri, Mehlhorn and Borgwardt, Efficient Graphlet Kernels for Large Graph"
        " Similarity, AISTATS 2009",
        equation=r"f_G[g] = \log\big(1 + |\{S \subseteq V_G : G[S] \cong g\}|\big), \quad"
        r" k(G, H) = \exp\big({-\gamma} \lVert f_G - f_H \rVert^2\big)",
        level="graph",
        departures=(
            Departure(
                "The features are the logarithms of the counts, for every size of shape up to the largest. The paper "
                "takes each shape's share among the sets of one size, and in a sparse graph nearly all those sets "
                "have no edge.",
                off={"scale": "share"},
            ),
            Departure(
                "Graphs are compared by a Gaussian, whose γ is the sharpness over the mean squared distance. The "
                "paper takes the inner product.",
                off={"gaussian": False},
            ),
            Departure(
                "Shapes of up to four nodes are counted exactly. The paper also has shapes of five, and estimates "
                "counts by sampling."
            ),
            VECTORS,
        ),
    )

    size: int = number(4, 3, 4, "How many nodes the largest shape has.", main=True)
    scale: Literal["logarithm", "share"] = choice(
        "logarithm", "Logarithms let rare shapes matter; shares are ruled by the commonest.", main=True
    )
    dimensions: int = dimensions_field(8)
    normalise: bool = normalise_field(False)
    gaussian: bool = gaussian_field(True)

    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        import numpy as np

        from nrl_core.algorithms.kernels.graphlet_kernel.model import graphlet_counts
        from nrl_core.algorithms.kernels.shared.kernel_pca import Stage

        counts = graphlet_counts(graph)
        for size in range(2, self.size + 1):
            if self.scale == "share":
                table = np.column_stack([count for shape, count in counts.items() if len(shape) == size])
                features = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
            else:
                features = np.log1p(np.column_stack([count for shape, count in counts.items() if len(shape) <= size]))
            yield Stage((size - 2) / (self.size - 2), features)

    def counting(self, graph: Graph) -> costs.Counting:
        return costs.graphlets(graph)

    def unfit(self, graph: Graph) -> str | None:
        if self.counting(graph).visits > costs.MOST_CLIQUE_VISITS:
            return "The graphlet kernel counts every clique of four nodes, and these graphs are too dense for that."
        return super().unfit(graph)

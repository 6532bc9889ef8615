"""SortPool: put the nodes in order, and read them as a sequence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Info, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph


class SortPool(base.GraphNetwork):
    """The deep graph convolutional network (DGCNN).

    A last convolution with one output sorts the nodes. The first k are kept, and a smaller graph is padded with
    zeros. The paper sets k by a percentile of the graph sizes; here it is `ratio` times the median size. The paper
    breaks ties on earlier channels; here they keep the file's order, which matters only when nodes that differ get
    exactly the same value.
    """

    info = Info(
        title="SortPool",
        idea="Sort the nodes by their role in the graph, keep the first few, and read them like a sentence.",
        when="Labelled graphs differ much in size, and a plain sum over their nodes would lose the detail.",
        paper="Zhang, Cui, Neumann and Chen, An End-to-End Deep Learning Architecture for Graph Classification, "
        "AAAI 2018",
        equation=r"H^{(l+1)} = \tanh\left(\tilde D^{-1} (A + I) H^{(l)} W^{(l)}\right),\quad "
        r"H^{s} = \mathrm{top}_k\left[H^{(1)}, \dots, H^{(L)}\right]",
        level="graph",
        uses=frozenset({"features"}),
    )

    ratio: float = number(1, 0.1, 2, "How many nodes are kept, as a share of a typical graph's.", main=True)
    layers: int = base.layers(3, main=True)
    learning_rate: float = base.learning_rate(0.002)

    def kept(self, collection: Collection) -> int:
        return max(round(self.ratio * collection.median_size), 1)

    def encoder(self, collection: Collection) -> GraphEncoder:
        from nrl_core.algorithms.pooling.sortpool.model import SortPoolEncoder

        return SortPoolEncoder(collection.width, self.dimensions, self.layers, self.kept(collection))

    def notes(self, collection: Collection, last: Step) -> tuple[str, ...]:
        return (f"Nodes kept of each graph: {self.kept(collection)}; the median graph has {collection.median_size}.",)

    def workload(self, graph: Graph) -> costs.Workload:
        return costs.sortpool(self.layers)

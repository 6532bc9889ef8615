"""SortPool: put the nodes in order, and read them as a sequence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Departure, Info, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph


class SortPool(base.GraphNetwork):
    """The deep graph convolutional network (DGCNN).

    A last convolution with one output sorts the nodes. The first k are kept, and a smaller graph is padded with zeros.
    """

    info = Info(
        title="SortPool",
        idea="Sort the nodes by their role in the graph, keep the first few, and read them like a sentence.",
        when="Labelled graphs differ much in size, and a plain sum over their nodes would lose the detail.",
        paper="Zhang, Cui, Neumann and Chen, An End-to-End Deep Learning Architecture for Graph Classification, "
        "AAAI 2018",
        equation=r"Z^{t+1} = \tanh\left(\tilde D^{-1} (A + I) Z^t W^t\right),\quad "
        r"Z^{sp} = \mathrm{top}_k\left[Z^1, \dots, Z^h\right]",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "k is the ratio times the median graph's size. The paper chooses k so that 60% of the graphs have "
                "more nodes."
            ),
            Departure(
                "Nodes that tie on the last channel keep the file's order. The paper breaks ties on the earlier "
                "channels."
            ),
            Departure("The convolution along the sorted nodes is padded, so that any k works. The paper's is not."),
            *base.SHARED_DEPARTURES,
        ),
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

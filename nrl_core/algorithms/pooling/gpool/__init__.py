"""gPool: keep the nodes that reach furthest along a learnt direction."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from nrl_core.algorithms.pooling import base, costs
from nrl_core.method import Departure, Info
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import GraphEncoder
    from nrl_core.base.graph import Graph


class GPool(base.GraphNetwork):
    """The pooling of Graph U-Nets, with its convolution on A + 2I and its squared adjacency.

    The scores shown are the gates, from 0 to 1. Nodes with equal scores are kept in the file's order. Squaring is slow
    around hubs, so a large collection with many has `two_hops` off by default.
    """

    info = Info(
        title="gPool",
        idea="Keep the nodes whose vectors point furthest along a learnt direction, and link those that were near.",
        when="A few nodes decide a graph's class, and you want pooling that adds very few weights.",
        paper="Gao and Ji, Graph U-Nets, ICML 2019",
        equation=r"y = Xp / \lVert p \rVert,\quad i = \mathrm{top}_k(y),\quad "
        r"X' = X_i \odot \sigma(y_i),\quad A' = \big[(A + I)^2 > 0\big]_{i,i}",
        level="graph",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "Only the U-Net's way down is used: each level is read out and the readouts are added, as in Cangea "
                "et al. (2018). The paper also unpools, back to the whole graph."
            ),
            Departure(
                "Kept nodes are linked, without weights, if they were neighbours or shared one. The paper takes A², "
                "which counts the shared neighbours."
            ),
            Departure("Every level keeps the same share of the nodes. The paper sets a share for each."),
            Departure("Each convolution is followed by batch normalisation, which the paper does not have."),
            *base.SHARED_DEPARTURES,
        ),
    )

    ratio: float = base.kept_ratio(0.7)
    levels: int = number(3, 1, 4, "How many times nodes are dropped.", main=True)
    two_hops: bool = choice(
        True, "Link kept nodes that shared a neighbour, so that the graph holds together.", main=True
    )
    readout: base.PairedReadout = base.readout("sum")

    def encoder(self, collection: Collection) -> GraphEncoder:
        from nrl_core.algorithms.pooling.gpool.model import GPoolEncoder

        return GPoolEncoder(collection.width, self.dimensions, self.levels, self.ratio, self.readout, self.two_hops)

    @property
    def squarings(self) -> int:
        return self.levels - 1 if self.two_hops else 0

    def workload(self, graph: Graph) -> costs.Workload:
        return costs.gpool(graph, self.levels, self.squarings, self.ratio)

    @classmethod
    def lighter(cls, graph: Graph) -> Mapping[str, Value]:
        return {**super().lighter(graph), **({"two_hops": False} if costs.is_slow_to_square(graph) else {})}

    def unfit(self, graph: Graph) -> str | None:
        if costs.is_too_large_to_square(graph, self.squarings):
            return "gPool's two-hop links would fill the memory on the largest graph here, unless two_hops is off."
        return super().unfit(graph)

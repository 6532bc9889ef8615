"""gPool: keep the nodes that reach furthest along a learnt direction."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import Cost
from nrl_core.algorithms.pooling import base
from nrl_core.method import Info
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.backends.pooling.collection import Collection
    from nrl_core.backends.pooling.layers import Encoder
    from nrl_core.graph import Graph

MAX_TWO_HOP_PAIRS = 20_000_000


class GPool(base.SupervisedNetwork):
    """The pooling of Graph U-Nets, with its convolution on A + 2I and its squared adjacency.

    Only the U-Net's way down is used: each level is read out and the readouts are added, as in Cangea et al. (2018).
    Each convolution is followed by batch normalisation. The square is that of A + I, so that kept neighbours stay
    linked, and it is unweighted. The scores shown are the gates, from 0 to 1. Nodes with equal scores are kept in the
    file's order.
    """

    info = Info(
        title="gPool",
        idea="Keep the nodes whose vectors point furthest along a learnt direction, and link those that were near.",
        when="A few nodes decide a graph's class, and you want pooling that adds very few weights.",
        paper="Gao and Ji, Graph U-Nets, ICML 2019",
        equation=r"s = Xp / \lVert p \rVert,\quad i = \mathrm{top}_k(s),\quad "
        r"X' = X_i \odot \sigma(s_i),\quad A' = (A^2)_{i,i}",
        level="graph",
        uses=frozenset({"features"}),
    )
    cost = Cost(time=1.5)

    ratio: float = base.kept_ratio(0.7)
    levels: int = number(3, 1, 4, "How many times nodes are dropped.", main=True)
    two_hops: bool = choice(
        True, "Link kept nodes that shared a neighbour, so that the graph holds together.", main=True
    )
    readout: base.PairedReadout = base.readout("sum")

    def unfit(self, graph: Graph) -> str | None:
        import numpy as np

        if not self.two_hops or self.levels == 1:
            return super().unfit(graph)
        # Each squaring doubles the reach, and a node cannot reach more nodes than its graph has.
        sizes = np.diff(graph.offsets)
        limit, reach, links = np.repeat(sizes, sizes), np.ones(graph.nodes), graph.simple.sign()
        for _ in range(2 ** (self.levels - 1)):
            reach = np.minimum(1 + links @ reach, limit)
        if np.add.reduceat(reach, graph.offsets[:-1]).max() > MAX_TWO_HOP_PAIRS:
            return "gPool's two-hop links would fill the memory on the largest graph here, unless two_hops is off."
        return super().unfit(graph)

    def encoder(self, collection: Collection) -> Encoder:
        from nrl_core.backends.pooling.top_pooling import Projection, TopPooling

        return TopPooling(
            Projection,
            collection.width,
            self.dimensions,
            layers=1,
            levels=self.levels,
            ratio=self.ratio,
            readout=self.readout,
            loop=2,
            two_hops=self.two_hops,
        )

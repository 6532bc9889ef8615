"""gPool: keep the nodes that reach furthest along a learnt direction."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from nrl_core.algorithms.costs import LARGE_NODES, Cost
from nrl_core.algorithms.pooling import base
from nrl_core.method import Info
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    import numpy as np

    from nrl_core.algorithms.pooling.shared.collection import Collection
    from nrl_core.algorithms.pooling.shared.layers import Encoder
    from nrl_core.base.graph import Graph

MAX_TWO_HOP_PAIRS = 20_000_000
MANY_FOUR_HOP_WALKS = 1e10


def _reach(graph: Graph, hops: int) -> np.ndarray:
    """At most how many nodes lie within so many hops of each: no more than its walks reach, or than its graph has."""
    import numpy as np

    sizes = np.diff(graph.offsets)
    limit, reach, links = np.repeat(sizes, sizes), np.ones(graph.nodes), graph.simple.sign()
    for _ in range(hops):
        reach = np.minimum(1 + links @ reach, limit)
    return reach


class GPool(base.SupervisedNetwork):
    """The pooling of Graph U-Nets, with its convolution on A + 2I and its squared adjacency.

    Only the U-Net's way down is used: each level is read out and the readouts are added, as in Cangea et al. (2018).
    Each convolution is followed by batch normalisation. The square is that of A + I, so that kept neighbours stay
    linked, and it is unweighted. The scores shown are the gates, from 0 to 1. Nodes with equal scores are kept in the
    file's order. Squaring is slow around hubs, so a large collection with many has `two_hops` off by default.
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

    @classmethod
    def lighter(cls, graph: Graph) -> Mapping[str, Value]:
        is_slow = graph.nodes > LARGE_NODES and (_reach(graph, 2) ** 2).sum() > MANY_FOUR_HOP_WALKS
        return {**super().lighter(graph), **({"two_hops": False} if is_slow else {})}

    @property
    def squarings(self) -> int:
        return self.levels - 1 if self.two_hops else 0

    def extra_values(self, graph: Graph) -> float:
        return 5 * float(_reach(graph, 2).mean()) if self.squarings else 0

    def seconds(self, graph: Graph) -> float:
        walks = float((_reach(graph, 2) ** 2).sum()) * self.ratio**3 if self.squarings > 1 else 0
        return super().seconds(graph) + 2e-9 * self.epochs * walks

    def unfit(self, graph: Graph) -> str | None:
        import numpy as np

        pairs = np.add.reduceat(_reach(graph, 2**self.squarings), graph.offsets[:-1]).max() if self.squarings else 0
        if pairs > MAX_TWO_HOP_PAIRS:
            return "gPool's two-hop links would fill the memory on the largest graph here, unless two_hops is off."
        return super().unfit(graph)

    def encoder(self, collection: Collection) -> Encoder:
        from nrl_core.algorithms.pooling.shared.top_k import ProjectionScore, TopPooling

        return TopPooling(
            ProjectionScore,
            collection.width,
            self.dimensions,
            layers=1,
            levels=self.levels,
            ratio=self.ratio,
            readout=self.readout,
            loop=2,
            two_hops=self.two_hops,
        )

"""GATv2, on PyTorch Geometric's own layer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import departures, pyg
from nrl_core.method import Info

if TYPE_CHECKING:
    from torch.nn import Module


class GATv2(pyg.PygAttention):
    """GAT applies its non-linearity after the attention vector, so all nodes rank their neighbours alike. GATv2 applies
    it before, and each node can prefer its own. Input and training are as for GCN.
    """

    info = Info(
        title="GATv2",
        idea="Attention in which the best neighbour depends on who is asking.",
        when="Which neighbour matters depends on the node itself, as when it must find one that matches it.",
        paper="Brody, Alon and Yahav, How Attentive are Graph Attention Networks?, ICLR 2022",
        equation=r"\alpha_{vu} = \operatorname{softmax}_u\, a^\top "
        r"\operatorname{LeakyReLU}\left(W_1 h_v + W_2 h_u\right), "
        r"\quad h_v' = \operatorname{ReLU}\Big(\Big\Vert_{k} \sum_u \alpha^k_{vu} W_2^k h_u + b\Big)",
        uses=frozenset({"features"}),
        departures=(pyg.PROJECTED, *departures.OF_CLASSIFIERS),
    )

    def model(self, features: int) -> list[Module]:
        from torch_geometric.nn import GATv2Conv

        width = self.width // self.heads
        return [GATv2Conv(features, width, self.heads, add_self_loops=False) for _ in range(self.layers)]

"""The graph transformer, on PyTorch Geometric's own layer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import departures, pyg
from nrl_core.method import Departure, Info

if TYPE_CHECKING:
    from torch.nn import Module


class GraphTransformer(pyg.PygAttention):
    """A transformer's scaled dot-product attention, taken over each node's neighbours only. Input and training are as
    for GCN.
    """

    info = Info(
        title="Graph transformer",
        idea="Each node matches its query against its neighbours' keys, and takes the values of those that fit.",
        when="Neighbours differ in how much they tell, and a node's own features should count beside theirs.",
        paper="Shi et al., Masked Label Prediction: Unified Message Passing Model for Semi-Supervised Classification, "
        "IJCAI 2021",
        equation=r"\alpha_{vu} = \operatorname{softmax}_u \frac{(W_Q h_v)^\top W_K h_u}{\sqrt d}, "
        r"\quad h_v' = \operatorname{ReLU}\Big(W h_v + \Big\Vert_{k} \sum_u \alpha^k_{vu} W_V^k h_u\Big)",
        uses=frozenset({"features"}),
        departures=(
            Departure(
                "This is the paper's layer alone: labels are not fed in as features, and its residual has no gate."
            ),
            Departure("Each node attends to itself too, beside the residual."),
            pyg.PROJECTED,
            *departures.OF_CLASSIFIERS,
        ),
    )

    def model(self, features: int) -> list[Module]:
        from torch_geometric.nn import TransformerConv

        return [TransformerConv(features, self.width // self.heads, self.heads) for _ in range(self.layers)]

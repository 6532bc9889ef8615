"""Veličković et al.'s graph attention layer, and the network made of it. Each head takes these steps:

1. W h_u is node u's message.
2. e_vu = LeakyReLU(aᵀ [W h_v ‖ W h_u]) scores each edge (their Eq. 1 and 3).
3. α_vu = softmax of e_vu over v's neighbours and v itself (Eq. 2).
4. h'_v = ELU(Σ_u α_vu W h_u) (Eq. 4), and the heads are laid side by side (Eq. 5).

On a CPU, `kernels.attend_fused` takes steps 2 to 4 in kernels; `attend` below is the same thing written out.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.neural.gat.kernels import attend_fused, coefficients_fused
from nrl_core.algorithms.neural.shared.layers import Layer, glorot
from nrl_core.algorithms.neural.shared.network import BasicGNN, Stacking
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import Pattern, Rows, Sparse, dropout, dropout_mask

SLOPE = 0.2


class GATLayer(Layer):
    def __init__(self, inputs: int, outputs: int, heads: int, rate: float) -> None:
        super().__init__(inputs, outputs)
        self.heads, self.rate = heads, rate
        self.a = glorot(outputs, 2)  # Its half for the sender, and its half for the receiver.
        self.own_head = nn.Buffer(torch.eye(heads).repeat_interleave(outputs // heads, dim=0), persistent=False)

    def forward(self, H: Rows, edges: Sparse) -> Tensor:
        Wh = H @ self.weight
        aWh, mask = self.scores(Wh), None
        if self.training and self.rate:
            mask = dropout_mask(edges.values.unsqueeze(1).expand(-1, self.heads), self.rate)
            Wh = dropout(Wh, self.rate)
        given = Wh.unflatten(1, (self.heads, -1)), aWh, mask, edges.pattern
        return (attend_fused(*given, SLOPE) if Wh.is_cpu else attend(*given)).flatten(1) + self.bias

    def scores(self, Wh: Tensor) -> Tensor:
        """aᵀ [W h_v ‖ W h_u] is a term for u plus a term for v, so both are found per node: nodes × 2 × heads."""
        block_diagonal = (self.a.unsqueeze(2) * self.own_head.unsqueeze(1)).flatten(1)
        return (Wh @ block_diagonal).unflatten(1, (2, self.heads))

    def attention(self, H: Rows, edges: Sparse) -> Tensor:
        aWh = self.scores(H @ self.weight)
        return coefficients_fused(edges.pattern, aWh, SLOPE) if aWh.is_cpu else coefficients(edges.pattern, aWh)

    def aggregated(self, H: Tensor, edges: Sparse) -> Tensor:
        return Sparse(edges.pattern, self.attention(H, edges).mean(dim=1)) @ H


def coefficients(edges: Pattern, aWh: Tensor) -> Tensor:
    """Steps 2 and 3: α, as edges × heads. Each edge leads from a sender u to a receiver v."""
    u, v = edges.columns, edges.rows
    as_sender, as_receiver = aWh[:, 0], aWh[: len(edges.starts) - 1, 1]
    e = functional.leaky_relu(as_sender.index_select(0, u) + as_receiver.index_select(0, v), SLOPE)
    highest = functional.leaky_relu(edges.reduce(as_sender.detach(), "max") + as_receiver.detach(), SLOPE)
    exp_e = (e - highest.index_select(0, v)).exp()
    return exp_e / _sum_per_receiver(edges, exp_e).index_select(0, v)


def attend(Wh: Tensor, aWh: Tensor, mask: Tensor | None, edges: Pattern) -> Tensor:
    """Steps 2 to 4: Σ_u α_vu W h_u, as nodes × heads × width. `mask` is dropout's, on α."""
    alpha = coefficients(edges, aWh) * (1 if mask is None else mask)
    return _sum_per_receiver(edges, Wh.index_select(0, edges.columns) * alpha.unsqueeze(2))


def _sum_per_receiver(edges: Pattern, per_edge: Tensor) -> Tensor:
    return per_edge.new_zeros(len(edges.starts) - 1, *per_edge.shape[1:]).index_add(0, edges.rows, per_edge)


class GATNetwork(BasicGNN):
    def __init__(
        self, inputs: int, width: int, outputs: int, depth: int, stacking: Stacking, heads: int, rate: float
    ) -> None:
        self.heads, self.attention_rate = heads, rate
        super().__init__(inputs, width, outputs, depth, stacking)

    def layer(self, inputs: int, outputs: int, *, last: bool) -> Layer:
        return GATLayer(inputs, outputs, 1 if last else self.heads, self.attention_rate)

    def activation(self, H: Tensor) -> Tensor:
        return functional.elu(H)

    def workings(self, field: Field) -> dict[str, Tensor]:
        edges = field.blocks[0]
        found = {"attention_edges": torch.stack([edges.pattern.columns, edges.pattern.rows])}
        given = [field.features, *self.states(field)]
        for number, (layer, rows) in enumerate(zip([*self.layers, self.head], given, strict=True), start=1):
            if isinstance(layer, GATLayer):
                found[f"attention_{number}"] = layer.attention(rows, edges)
        return super().workings(field) | found

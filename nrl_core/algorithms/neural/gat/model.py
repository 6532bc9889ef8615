"""The graph attention layer and its network."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.neural.gat.kernels import attend_fused
from nrl_core.algorithms.neural.shared.layers import Layer, glorot
from nrl_core.algorithms.neural.shared.networks import Network, stack
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import Pattern, Rows, Sparse, dropout, dropout_mask

SLOPE = 0.2


def coefficients(pattern: Pattern, scores: Tensor) -> Tensor:
    """Edges × heads: the softmax, over each receiver's edges, of LeakyReLU(sender's score + receiver's score).

    `scores` is nodes × 2 × heads: each node's as a sender, then as a receiver.
    """
    rows, sending, receiving = pattern.rows, scores[:, 0], scores[: len(pattern.starts) - 1, 1]
    raw = functional.leaky_relu(sending.index_select(0, pattern.columns) + receiving.index_select(0, rows), SLOPE)
    highest = functional.leaky_relu(pattern.reduce(sending.detach(), "max") + receiving.detach(), SLOPE)
    weights = (raw - highest.index_select(0, rows)).exp()
    return weights / _add_up(pattern, weights).index_select(0, rows)


def attend(messages: Tensor, scores: Tensor, mask: Tensor, pattern: Pattern) -> Tensor:
    """Each head's attention-weighted sum of messages (nodes × heads × width), with dropout's mask on the edges."""
    shares = coefficients(pattern, scores) * mask
    return _add_up(pattern, messages.index_select(0, pattern.columns) * shares.unsqueeze(2))


def _add_up(pattern: Pattern, per_edge: Tensor) -> Tensor:
    return per_edge.new_zeros(len(pattern.starts) - 1, *per_edge.shape[1:]).index_add(0, pattern.rows, per_edge)


class GATLayer(Layer):
    """Each head averages the neighbours' H W with weights that it learns; the heads are laid side by side."""

    def __init__(self, inputs: int, outputs: int, heads: int, rate: float) -> None:
        super().__init__(inputs, outputs)
        self.heads, self.rate = heads, rate
        self.scoring = glorot(outputs, 2)
        self.own_head = nn.Buffer(torch.eye(heads).repeat_interleave(outputs // heads, dim=0), persistent=False)

    def forward(self, rows: Rows, edges: Sparse | None = None) -> Tensor:
        assert edges is not None
        messages = rows @ self.weight
        scores, mask = self._scores(messages), messages.new_ones(len(edges.values), self.heads)
        if self.training:
            mask, messages = dropout_mask(mask, self.rate), dropout(messages, self.rate)
        given = messages.unflatten(1, (self.heads, -1)), scores, mask, edges.pattern
        return (attend_fused(*given, SLOPE) if messages.is_cpu else attend(*given)).flatten(1) + self.bias

    def attention(self, rows: Rows, edges: Sparse) -> Tensor:
        return coefficients(edges.pattern, self._scores(rows @ self.weight))

    def gathered(self, hidden: Tensor, edges: Sparse) -> Tensor:
        return Sparse(edges.pattern, self.attention(hidden, edges).mean(dim=1)) @ hidden

    def _scores(self, messages: Tensor) -> Tensor:
        """Every head's two scores in one product, with a matrix that is zero outside each head's own columns."""
        blocks = (self.scoring.unsqueeze(2) * self.own_head.unsqueeze(1)).flatten(1)
        return (messages @ blocks).unflatten(1, (2, self.heads))


class AttentionNetwork(Network):
    def __init__(self, inputs: int, width: int, classes: int, depth: int, heads: int, rate: float) -> None:
        layers = stack(partial(GATLayer, heads=heads, rate=rate), inputs, width, max(depth - 1, 1))
        head = GATLayer(width, classes, 1, rate) if depth > 1 else Layer(width, classes)
        super().__init__(layers, head, rate, functional.elu)

    def workings(self, field: Field) -> dict[str, Tensor]:
        edges = field.blocks[0]
        found = {"attention_edges": torch.stack([edges.pattern.columns, edges.pattern.rows])}
        given = [field.features, *self.states(field)]
        for number, (layer, rows) in enumerate(zip([*self.layers, self.head], given, strict=True), start=1):
            if isinstance(layer, GATLayer):
                found[f"attention_{number}"] = layer.attention(rows, edges)
        return super().workings(field) | found

"""Message-passing layers. Each takes a row per sender and a receivers × senders matrix, and gives a row per receiver.

The receivers are the first of the senders.
"""

import torch
from torch import Tensor, nn

from nrl_core.backends.sparse import Rows, Sparse, affine


def glorot(inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))


def own_part(H: Rows, W: Tensor, b: Tensor, receivers: int) -> Tensor:
    """The receivers' rows of H W, plus b. Rows are best cut off where there is no gradient to pad again."""
    if isinstance(H, Tensor) and not H.requires_grad:
        return affine(H[:receivers], W, b)
    return affine(H, W, b) if H.shape[0] == receivers else (H @ W)[:receivers] + b


class Layer(nn.Module):
    """A weight matrix W and a bias b. A subclass says how they meet the edges."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.sizes, self.weight = (inputs, outputs), glorot(inputs, outputs)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def aggregated(self, H: Tensor, edges: Sparse, /) -> Tensor:
        """The input after its messages have been passed, and before W. A network's last layer gives its vectors so."""
        return H


class Dense(Layer):
    """H W + b, which ignores the edges."""

    def forward(self, H: Rows, edges: Sparse | None = None) -> Tensor:
        return affine(H, self.weight, self.bias)


class Skip(nn.Module):
    """LayerNorm(a layer's output + H W): a path for each node's own row around the aggregation."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight, self.norm = glorot(inputs, outputs), nn.LayerNorm(outputs)

    def forward(self, H: Rows, passed: Tensor) -> Tensor:
        return self.norm(own_part(H, self.weight, passed, len(passed)))

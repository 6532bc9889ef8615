"""Message-passing layers. Each takes a row per sender and a receivers × senders matrix, and gives a row per receiver.

The receivers are the first of the senders, and each hears from itself too.
"""

import torch
from torch import Tensor, nn

from nrl_core.backends.sparse import Rows, Sparse


def glorot(inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))


class Layer(nn.Module):
    """A weight matrix W and a bias b. A subclass says how they meet the edges."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = glorot(inputs, outputs)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def aggregated(self, H: Tensor, edges: Sparse, /) -> Tensor:
        """The rows that this layer's output is linear in. Those of a network's last layer are its vectors."""
        return H


class Dense(Layer):
    """H W + b, which ignores the edges."""

    def forward(self, H: Rows, edges: Sparse | None = None) -> Tensor:
        return H @ self.weight + self.bias

"""Message-passing layers. Each takes a row per sender and a receivers × senders matrix, and gives a row per receiver.

The receivers are the first of the senders, and each hears from itself too.
"""

import torch
from torch import Tensor, nn

from nrl_core.backends.sparse import Rows, Sparse


def glorot(inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))


class Layer(nn.Module):
    """H W + b. It ignores the edges; the layers that use them extend it."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = glorot(inputs, outputs)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, rows: Rows, edges: Sparse | None = None) -> Tensor:
        return rows @ self.weight + self.bias

    def gathered(self, hidden: Tensor, edges: Sparse) -> Tensor:
        """The hidden rows as this layer's weights see them: after its messages have been passed."""
        return hidden


class Convolution(Layer):
    """Â H W + b."""

    def forward(self, rows: Rows, edges: Sparse | None = None) -> Tensor:
        assert edges is not None
        return edges @ (rows @ self.weight) + self.bias

    def gathered(self, hidden: Tensor, edges: Sparse) -> Tensor:
        return edges @ hidden

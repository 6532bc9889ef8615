"""The stack of layers that every message-passing model extends. It holds weights and no data."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from nrl_core.algorithms.neural.shared.layers import Dense, Layer
from nrl_core.algorithms.neural.shared.portrait import portrait
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import dropout
from nrl_core.backends.training import Output


class Network(nn.Module):
    """Hidden layers, each with dropout before it and an activation after, and a head that scores the classes."""

    def __init__(self, layers: Sequence[Layer], head: Layer, rate: float) -> None:
        super().__init__()
        self.layers, self.head, self.rate = nn.ModuleList(layers), head, rate
        self.hops = len(layers) + (not isinstance(head, Dense))
        self.local = True  # Whether a node's output depends only on the nodes within that many hops.

    def activation(self, H: Tensor) -> Tensor:
        return H.relu()

    def drop(self, hidden: Tensor) -> Tensor:
        """Dropout compounds with depth, so the hidden layers of a deep stack share the dose of two."""
        return dropout(hidden, self.rate * 2 / max(self.hops - 1, 2) if self.training else 0)

    def states(self, field: Field) -> list[Tensor]:
        """The output of each hidden layer."""
        states: list[Tensor] = []
        for layer, edges in zip(self.layers, field.blocks, strict=False):
            rows = self.drop(states[-1]) if states else dropout(field.features, self.rate if self.training else 0)
            states.append(self.activation(layer(rows, edges)))
        return states

    def hidden(self, field: Field) -> Tensor:
        """What the head is given."""
        return self.states(field)[-1]

    def forward(self, field: Field) -> Tensor:
        return self.head(self.drop(self.hidden(field)), field.blocks[-1])

    def output(self, field: Field, inside: bool) -> Output:
        hidden, edges = self.hidden(field), field.blocks[-1]
        return Output(
            self.head.aggregated(hidden, edges), self.head(hidden, edges), self.workings(field) if inside else {}
        )

    def workings(self, field: Field) -> dict[str, Tensor]:
        """A picture of each hidden layer's output, and how alike its rows are."""
        points, likeness = zip(*(portrait(state.numpy(force=True)) for state in self.states(field)), strict=True)
        return {"layer_points": torch.from_numpy(np.stack(points)), "layer_likeness": torch.tensor(likeness)}


def stack(layer: Callable[[int, int], Layer], inputs: int, width: int, depth: int) -> list[Layer]:
    return [layer(*sizes) for sizes in pairwise([inputs] + [width] * depth)]


class BasicGNN(Network):
    """`depth` layers of one kind, of which the last gives the outputs. A subclass supplies `layer`.

    A lone layer is a hidden one under a dense head, so that there are vectors.
    """

    def __init__(self, inputs: int, width: int, outputs: int, depth: int, rate: float) -> None:
        layers = stack(partial(self.layer, last=False), inputs, width, max(depth - 1, 1))
        head = self.layer(width, outputs, last=True) if depth > 1 else Dense(width, outputs)
        super().__init__(layers, head, rate)

    def layer(self, inputs: int, outputs: int, *, last: bool) -> Layer:
        raise NotImplementedError

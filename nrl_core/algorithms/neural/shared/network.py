"""The stack of layers that every message-passing model extends. It holds weights and no data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from nrl_core.algorithms.neural.shared.layers import Dense, Layer, Skip
from nrl_core.algorithms.neural.shared.portrait import portrait
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import dropout
from nrl_core.backends.training import Output


@dataclass(frozen=True)
class Stacking:
    """What goes between the layers."""

    dropout: float = 0
    input_dropout: float = 0
    skip: bool = False
    """Add a linear map of each layer's input to its output, and normalise each hidden layer's rows."""


class Network(nn.Module):
    """Hidden layers, each with dropout before it and an activation after, and a head that scores the classes."""

    def __init__(self, layers: Sequence[Layer], head: Layer, stacking: Stacking) -> None:
        super().__init__()
        self.layers, self.head, self.stacking = nn.ModuleList(layers), head, stacking
        self.skips = nn.ModuleList(Skip(*layer.sizes) for layer in layers if stacking.skip)
        self.hops = len(layers) + (not isinstance(head, Dense))
        self.local = True  # Whether a node's output depends only on the nodes within that many hops.

    def activation(self, H: Tensor) -> Tensor:
        return H.relu_()

    def drop(self, H: Tensor) -> Tensor:
        return dropout(H, self.stacking.dropout if self.training else 0)

    def states(self, field: Field) -> list[Tensor]:
        """The output of each hidden layer."""
        states: list[Tensor] = []
        X = dropout(field.features, self.stacking.input_dropout if self.training else 0)
        for number, (layer, edges) in enumerate(zip(self.layers, field.blocks, strict=False)):
            H = self.drop(states[-1]) if states else X
            passed = layer(H, edges)
            states.append(self.activation(self.skips[number](H, passed) if self.skips else passed))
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

    A lone layer is a hidden one under a dense head, so that there are vectors. With skip connections every layer is,
    so that the vectors hold a node's own row as well as its neighbours'.
    """

    def __init__(self, inputs: int, width: int, outputs: int, depth: int, stacking: Stacking) -> None:
        all_hidden = depth == 1 or stacking.skip
        layers = stack(partial(self.layer, last=False), inputs, width, depth if all_hidden else depth - 1)
        super().__init__(
            layers, Dense(width, outputs) if all_hidden else self.layer(width, outputs, last=True), stacking
        )

    def layer(self, inputs: int, outputs: int, *, last: bool) -> Layer:
        raise NotImplementedError

"""A graph convolutional network small enough to print."""

import torch
from torch import Tensor

from nrl_core.algorithms.neural.shared.layers import Convolution, Layer
from nrl_core.algorithms.neural.shared.networks import Network, stack
from nrl_core.algorithms.neural.shared.receptive_field import Field


class TinyNetwork(Network):
    """Two numbers per node and no biases. It uses tanh, since at this width ReLU often switches a layer off."""

    def __init__(self, depth: int) -> None:
        super().__init__(stack(Convolution, 2, 2, depth), Layer(2, 2), 0, torch.tanh)
        for layer in self.layers:
            layer.get_parameter("bias").requires_grad_(False)

    def workings(self, field: Field) -> dict[str, Tensor]:
        weights = tuple(layer.get_parameter("weight") for layer in self.layers)
        return {"states": torch.stack(self.states(field)), "weights": torch.stack(weights)}

"""A graph convolutional network small enough to print."""

import torch
from torch import Tensor

from nrl_core.algorithms.neural.gcn.model import GCNLayer
from nrl_core.algorithms.neural.shared.layers import Dense
from nrl_core.algorithms.neural.shared.network import Network, Stacking, stack
from nrl_core.algorithms.neural.shared.receptive_field import Field


class TinyNetwork(Network):
    """Two numbers per node and no biases. It uses tanh, since at this width ReLU often switches a layer off."""

    def __init__(self, depth: int) -> None:
        super().__init__(stack(GCNLayer, 2, 2, depth), Dense(2, 2), Stacking())
        for layer in self.layers:
            layer.get_parameter("bias").requires_grad_(False)

    def activation(self, H: Tensor) -> Tensor:
        return H.tanh()

    def workings(self, field: Field) -> dict[str, Tensor]:
        weights = tuple(layer.get_parameter("weight") for layer in self.layers)
        return {"states": torch.stack(self.states(field)), "weights": torch.stack(weights)}

"""The jumping knowledge network: the head sees every layer's output, not only the last one's."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.neural.gcn.model import GCNLayer
from nrl_core.algorithms.neural.shared.layers import Dense
from nrl_core.algorithms.neural.shared.network import Network, Stacking, stack
from nrl_core.algorithms.neural.shared.receptive_field import Field

MOST_MEMORY = 16
"""The width of the LSTM's state. It only has to score a few layers."""


class JumpingNetwork(Network):
    def __init__(self, inputs: int, width: int, classes: int, depth: int, combine: str, stacking: Stacking) -> None:
        head = Dense(width * depth if combine == "concat" else width, classes)
        super().__init__(stack(GCNLayer, inputs, width, depth), head, stacking)
        self.combine = combine
        if combine == "lstm":
            self.reader = nn.LSTM(width, min(width, MOST_MEMORY), bidirectional=True)
            self.scorer = nn.Linear(2 * self.reader.hidden_size, 1, bias=False)

    def forward(self, field: Field) -> Tensor:
        return self.head(self.hidden(field))

    def hidden(self, field: Field) -> Tensor:
        states = self._every_layer(field)
        match self.combine:
            case "concat":
                return states.transpose(0, 1).flatten(1)
            case "max":
                return states.amax(dim=0)
        return (self._attention(states) * states).sum(dim=0)

    def workings(self, field: Field) -> dict[str, Tensor]:
        return super().workings(field) | {"layer_attention": self._shares(self._every_layer(field)).T}

    def _shares(self, states: Tensor) -> Tensor:
        """Layers × nodes: the LSTM's attention, the share of values that a layer wins, or its pull on the scores."""
        match self.combine:
            case "concat":
                scores = states @ self.head.weight.unflatten(0, (len(states), -1))
                amounts = (scores - scores.mean(dim=2, keepdim=True)).norm(dim=2)
            case "max":
                amounts = ((states == states.amax(dim=0)) & (states > 0)).sum(dim=2)
            case _:
                return self._attention(states).squeeze(2)
        return functional.normalize(amounts + 1e-9, p=1, dim=0)

    def _every_layer(self, field: Field) -> Tensor:
        """Layers × nodes × width."""
        states = self.states(field)
        return torch.stack([state[: len(states[-1])] for state in states])

    def _attention(self, states: Tensor) -> Tensor:
        return self.scorer(self.reader(states)[0]).softmax(dim=0)

"""The graph isomorphism network, and the baseline that is left when its messages are taken away."""

import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, Encoder, Norm
from nrl_core.backends.sparse import Sparse


class IsomorphismLayer(nn.Module):
    """MLP((1 + ε) x + the sum of the neighbours' x)."""

    def __init__(self, inputs: int, width: int, learn_epsilon: bool) -> None:
        super().__init__()
        self.epsilon = nn.Parameter(torch.zeros(()), requires_grad=learn_epsilon)
        self.mlp = nn.Sequential(
            nn.Linear(inputs, width, bias=False),
            Norm(width),
            nn.ReLU(inplace=True),
            nn.Linear(width, width, bias=False),
            Norm(width),
            nn.ReLU(inplace=True),
        )

    def forward(self, operator: Sparse, states: Tensor) -> Tensor:
        return self.mlp(torch.addcmul(operator @ states, states, 1 + self.epsilon))


class Isomorphism(Encoder):
    """A summary is the readouts of the input and of every layer, side by side."""

    def __init__(
        self, inputs: int, width: int, layers: int, readout: str, aggregation: str = "sum", learn_epsilon: bool = True
    ) -> None:
        super().__init__()
        sizes = [inputs] + [width] * (layers - 1)
        self.layers = nn.ModuleList(IsomorphismLayer(size, width, learn_epsilon) for size in sizes)
        self.width, self.readout, self.aggregation = inputs + width * layers, readout, aggregation

    def node_states(self, batch: GraphBatch) -> list[Tensor]:
        operator = batch.neighbour_sum if self.aggregation == "sum" else batch.neighbour_mean
        states = batch.features
        return [states := layer(operator, states) for layer in self.layers]

    def forward(self, batch: GraphBatch) -> Encoded:
        layers = [batch.features, *self.node_states(batch)]
        return Encoded(torch.cat([batch.readout(states, self.readout) for states in layers], dim=1))


class BagOfNodes(Encoder):
    """One layer on each node alone, then the readout."""

    def __init__(self, inputs: int, width: int, readout: str) -> None:
        super().__init__()
        self.layer, self.width, self.readout = nn.Linear(inputs, width), width, readout

    def forward(self, batch: GraphBatch) -> Encoded:
        return Encoded(batch.readout(self.layer(batch.features).relu(), self.readout))

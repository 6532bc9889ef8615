"""GIN in the paper's symbols: the layer is its Eq. 4.1, and the readout its Eq. 4.2."""

import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import BatchNorm, Encoded, GraphEncoder
from nrl_core.backends.sparse import Sparse


class GINLayer(nn.Module):
    """h_v ← MLP((1 + ε) h_v + the sum of the neighbours' h_u)."""

    def __init__(self, inputs: int, width: int, learn_epsilon: bool) -> None:
        super().__init__()
        self.epsilon = nn.Parameter(torch.zeros(()), requires_grad=learn_epsilon)
        self.mlp = nn.Sequential(
            nn.Linear(inputs, width, bias=False),
            BatchNorm(width),
            nn.ReLU(inplace=True),
            nn.Linear(width, width, bias=False),
            BatchNorm(width),
            nn.ReLU(inplace=True),
        )

    def forward(self, A: Sparse, h: Tensor) -> Tensor:
        return self.mlp(torch.addcmul(A @ h, h, 1 + self.epsilon))


class GINEncoder(GraphEncoder):
    """h_G is the readouts of the input and of every layer, side by side."""

    def __init__(
        self, inputs: int, width: int, layers: int, readout: str, aggregation: str = "sum", learn_epsilon: bool = True
    ) -> None:
        super().__init__()
        sizes = [inputs] + [width] * (layers - 1)
        self.layers = nn.ModuleList(GINLayer(size, width, learn_epsilon) for size in sizes)
        self.width, self.readout, self.aggregation = inputs + width * layers, readout, aggregation

    def node_states(self, batch: GraphBatch) -> list[Tensor]:
        A = batch.neighbour_sum if self.aggregation == "sum" else batch.neighbour_mean
        h = batch.features
        return [h := layer(A, h) for layer in self.layers]

    def forward(self, batch: GraphBatch) -> Encoded:
        layers = [batch.features, *self.node_states(batch)]
        return Encoded(torch.cat([batch.readout(h, self.readout) for h in layers], dim=1))

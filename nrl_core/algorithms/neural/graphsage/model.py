"""Hamilton, Ying and Leskovec's GraphSAGE layer (their Algorithm 1), and the network made of it.

1. N(v) is a sample of v's neighbours, of at most a fixed size.
2. h_N(v) = AGGREGATE({h_u : u in N(v)}): the mean, the largest of each value (their Eq. 3), or an LSTM's reading.
3. h'_v = ReLU(W [h_v ‖ h_N(v)]).

Their GCN variant (Eq. 2) has no step 3: it averages v together with its neighbours.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from nrl_core.algorithms.neural.shared.layers import Dense, Layer, glorot
from nrl_core.algorithms.neural.shared.network import BasicGNN, Stacking
from nrl_core.algorithms.neural.shared.operators import sample
from nrl_core.backends.sparse import Rows, Sparse, tensor

LSTM_WIDTH = 32


class SageLayer(Layer):
    """W [h_v ‖ h_N(v)] + b, with W in two parts so that the concatenation is never formed."""

    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs)
        self.neighbours = neighbours

    def forward(self, H: Rows, edges: Sparse) -> Tensor:
        return (H @ self.weight)[: edges.shape[0]] + self.from_neighbours(H, edges) + self.bias

    def from_neighbours(self, H: Rows, edges: Sparse) -> Tensor:
        """h_N(v) times its part of W."""
        raise NotImplementedError

    def sampled(self, edges: Sparse) -> Sparse:
        """Step 1, as the matrix of the mean over N(v). After training every neighbour is heard."""
        if not self.training:
            return edges
        random = np.random.default_rng(int(torch.randint(2**62, ())))
        return Sparse.of(sample(edges.pattern.matrix, self.neighbours, random))

    def aggregated(self, H: Tensor, edges: Sparse) -> Tensor:
        return edges @ H


class MeanSage(SageLayer):
    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs, neighbours)
        self.neighbour_weight = glorot(inputs, outputs)

    def from_neighbours(self, H: Rows, edges: Sparse) -> Tensor:
        has_hubs = np.diff(edges.pattern.matrix.indptr).max() > self.neighbours
        return (self.sampled(edges) if has_hubs else edges) @ (H @ self.neighbour_weight)

    def aggregated(self, H: Tensor, edges: Sparse) -> Tensor:
        """The two halves of the concatenation are averaged, so that the vectors are as long as was asked."""
        return (H + edges @ H) / 2


class PoolingSage(SageLayer):
    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs, neighbours)
        width = max(outputs, LSTM_WIDTH)
        self.message, self.neighbour_weight = Dense(inputs, width), glorot(width, outputs)

    def from_neighbours(self, H: Rows, edges: Sparse) -> Tensor:
        return self.sampled(edges).pattern.reduce(self.message(H).relu(), "max") @ self.neighbour_weight


class LstmSage(SageLayer):
    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs, neighbours)
        self.message, self.neighbour_weight = Dense(inputs, LSTM_WIDTH), glorot(LSTM_WIDTH, outputs)
        self.reader = nn.LSTM(LSTM_WIDTH, LSTM_WIDTH, batch_first=True)

    def from_neighbours(self, H: Rows, edges: Sparse) -> Tensor:
        # A hub's neighbours are too many to read, so there is a sample after training too: always the same one.
        drawn = self.sampled(edges).pattern.matrix if self.training else sample(edges.pattern.matrix, self.neighbours)
        counts = np.diff(drawn.indptr)
        table = np.zeros((len(counts), counts.max()), np.int64)
        table[np.arange(counts.max()) < counts[:, None]] = drawn.indices
        order = pack_padded_sequence(tensor(table), torch.tensor(counts), batch_first=True, enforce_sorted=False)
        _, (last, _) = self.reader(order._replace(data=self.message(H).index_select(0, order.data)))
        return last[0] @ self.neighbour_weight


class ConvolutionalSage(SageLayer):
    """The GCN variant: W · mean(h_v and its neighbours' rows) + b."""

    def forward(self, H: Rows, edges: Sparse) -> Tensor:
        return self.sampled(edges) @ (H @ self.weight) + self.bias


AGGREGATORS = {"mean": MeanSage, "pool": PoolingSage, "lstm": LstmSage, "gcn": ConvolutionalSage}


class SageNetwork(BasicGNN):
    def __init__(
        self, inputs: int, width: int, outputs: int, depth: int, stacking: Stacking, aggregator: str, neighbours: int
    ) -> None:
        self.aggregator, self.neighbours = aggregator, neighbours
        super().__init__(inputs, width, outputs, depth, stacking)

    def layer(self, inputs: int, outputs: int, *, last: bool) -> Layer:
        return AGGREGATORS[self.aggregator](inputs, outputs, self.neighbours)

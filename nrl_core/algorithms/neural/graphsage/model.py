"""GraphSAGE's layer: sample some neighbours, aggregate them, and combine the result with the node's own row."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from nrl_core.algorithms.neural.shared.layers import Dense, Layer, glorot
from nrl_core.algorithms.neural.shared.network import BasicGNN
from nrl_core.algorithms.neural.shared.operators import sample
from nrl_core.backends.sparse import Rows, Sparse, tensor

MOST_MEMORY = 32
"""The width of the LSTM's state."""


class Sage(Layer):
    """The mean aggregator, over the node and its neighbours. Samples in training, and hears everyone afterwards."""

    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs)
        self.neighbours = neighbours

    def forward(self, rows: Rows, edges: Sparse) -> Tensor:
        return self.heard(edges) @ (rows @ self.weight) + self.bias

    def heard(self, edges: Sparse) -> Sparse:
        if not self.training:
            return edges
        random = np.random.default_rng(int(torch.randint(2**62, ())))
        return Sparse.of(sample(edges.pattern.matrix, self.neighbours, random))

    def aggregated(self, hidden: Tensor, edges: Sparse) -> Tensor:
        return edges @ hidden


class _Concatenating(Sage):
    """W [own row ‖ aggregate] + b, with W in two parts. Each neighbour's row first passes a dense layer."""

    def __init__(self, inputs: int, outputs: int, neighbours: int, width: int) -> None:
        super().__init__(inputs, outputs, neighbours)
        self.message, self.mixing = Dense(inputs, width), glorot(width, outputs)

    def forward(self, rows: Rows, edges: Sparse) -> Tensor:
        own = (rows @ self.weight)[: edges.shape[0]]
        return own + self.aggregate(self.message(rows), edges) @ self.mixing + self.bias

    def aggregate(self, messages: Tensor, edges: Sparse) -> Tensor:
        raise NotImplementedError


class PoolingSage(_Concatenating):
    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs, neighbours, max(outputs, MOST_MEMORY))

    def aggregate(self, messages: Tensor, edges: Sparse) -> Tensor:
        return self.heard(edges).pattern.reduce(messages.relu(), "max")


class LstmSage(_Concatenating):
    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs, neighbours, MOST_MEMORY)
        self.reader = nn.LSTM(MOST_MEMORY, MOST_MEMORY, batch_first=True)

    def aggregate(self, messages: Tensor, edges: Sparse) -> Tensor:
        # A hub's neighbours are too many to read, so there is a sample after training too: always the same one.
        drawn = self.heard(edges).pattern.matrix if self.training else sample(edges.pattern.matrix, self.neighbours)
        counts = np.diff(drawn.indptr)
        table = np.zeros((len(counts), counts.max()), np.int64)
        table[np.arange(counts.max()) < counts[:, None]] = drawn.indices
        order = pack_padded_sequence(tensor(table), torch.tensor(counts), batch_first=True, enforce_sorted=False)
        _, (last, _) = self.reader(order._replace(data=messages.index_select(0, order.data)))
        return last[0]


AGGREGATORS = {"mean": Sage, "pool": PoolingSage, "lstm": LstmSage}


class SageNetwork(BasicGNN):
    def __init__(
        self, inputs: int, width: int, outputs: int, depth: int, rate: float, aggregator: str, neighbours: int
    ) -> None:
        self.aggregator, self.neighbours = aggregator, neighbours
        super().__init__(inputs, width, outputs, depth, rate)

    def layer(self, inputs: int, outputs: int, *, last: bool) -> Layer:
        return AGGREGATORS[self.aggregator](inputs, outputs, self.neighbours)

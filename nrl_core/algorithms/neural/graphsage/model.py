"""Hamilton, Ying and Leskovec's GraphSAGE layer (their Algorithm 1), and the network made of it.

1. N(v) is a sample of v's neighbours, of at most a fixed size.
2. h_N(v) = AGGREGATE({h_u : u in N(v)}): the mean, the largest of each value (their Eq. 3), or an LSTM's reading.
3. h'_v = ReLU(W [h_v ‖ h_N(v)]).

Their GCN variant (Eq. 2) has no step 3: it averages v together with its neighbours.
"""

from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from nrl_core.algorithms.neural.shared.layers import Dense, Layer, glorot, own_part
from nrl_core.algorithms.neural.shared.network import BasicGNN, Stacking
from nrl_core.algorithms.neural.shared.operators import Sampler, partial_shuffle, sample
from nrl_core.backends.jit import njit
from nrl_core.backends.sparse import Rows, Sparse, affine, convolve, tensor

LSTM_WIDTH = 32

_shuffle = njit(cache=True)(partial_shuffle)


def _drawn(sampler: Sampler) -> Sparse:
    return Sparse.of(sampler.draw(np.random.default_rng(int(torch.randint(2**62, ()))), _shuffle))


class SageLayer(Layer):
    """W [h_v ‖ h_N(v)] + b, with W in two parts so that the concatenation need not be formed."""

    reads_in_order = False

    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs)
        self.neighbours = neighbours
        self.samplers: dict[Sparse, Sampler] = {}

    def forward(self, H: Rows, edges: Sparse) -> Tensor:
        return own_part(H, self.weight, self.from_neighbours(H, edges), edges.shape[0])

    def from_neighbours(self, H: Rows, edges: Sparse) -> Tensor:
        """h_N(v) times its part of W, plus b."""
        raise NotImplementedError

    def sampled(self, edges: Sparse) -> Sparse:
        """Step 1, as the matrix of the mean over N(v). After training every neighbour is heard."""
        if not self.training or not (sampler := self.sampler(edges)).swaps.size:
            return edges
        return _drawn(sampler)

    def sampler(self, edges: Sparse) -> Sampler:
        if edges not in self.samplers:
            self.samplers[edges] = Sampler(edges.pattern.matrix, self.neighbours, in_random_order=self.reads_in_order)
        return self.samplers[edges]

    def aggregated(self, H: Tensor, edges: Sparse) -> Tensor:
        return edges @ H


class JoinedFeatures:
    """[x_v ‖ x_N(v)] for features that never change. From one sample to the next, only the hubs' rows differ."""

    def __init__(self, edges: Sparse, most: int) -> None:
        assert edges.features is not None
        self.features, (receivers, _), matrix = edges.features, edges.shape, edges.pattern.matrix
        self.rows = torch.cat([self.features[:receivers], edges.pattern.reduce(self.features, "sum", edges.values)], 1)
        hubs = np.flatnonzero(np.diff(matrix.indptr) > most)
        self.hubs, self.sampler = tensor(hubs), Sampler(matrix[hubs], most)

    def drawn(self) -> Tensor:
        if len(self.hubs):
            self.rows[self.hubs, self.features.shape[1] :] = _drawn(self.sampler) @ self.features
        return self.rows


class MeanSage(SageLayer):
    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs, neighbours)
        self.neighbour_weight = glorot(inputs, outputs)
        self.inputs: WeakKeyDictionary[Sparse, dict[bool, JoinedFeatures]] = WeakKeyDictionary()

    def forward(self, H: Rows, edges: Sparse) -> Tensor:
        """Where it is cheaper, the two parts of W act in one product."""
        parts = self.weight, self.neighbour_weight
        if H is edges.features:
            return affine(self.joined(edges), torch.cat(parts), self.bias)
        if 4 * self.sizes[1] > self.sizes[0]:
            return super().forward(H, edges)
        own, messages = (H @ torch.cat(parts, dim=1)).chunk(2, dim=1)
        return own[: edges.shape[0]] + self.sampled(edges) @ messages + self.bias

    def joined(self, edges: Sparse) -> Tensor:
        by_mode = self.inputs.setdefault(edges, {})
        if self.training not in by_mode:
            by_mode[self.training] = JoinedFeatures(edges, self.neighbours)
        return by_mode[True].drawn() if self.training else by_mode[False].rows

    def from_neighbours(self, H: Rows, edges: Sparse) -> Tensor:
        return convolve(self.sampled(edges), H, self.neighbour_weight, self.bias)

    def aggregated(self, H: Tensor, edges: Sparse) -> Tensor:
        """The two halves of the concatenation are averaged, so that the vectors are as long as was asked."""
        return (H + edges @ H) / 2


class PoolingSage(SageLayer):
    def __init__(self, inputs: int, outputs: int, neighbours: int) -> None:
        super().__init__(inputs, outputs, neighbours)
        width = max(outputs, LSTM_WIDTH)
        self.message, self.neighbour_weight = Dense(inputs, width), glorot(width, outputs)

    def from_neighbours(self, H: Rows, edges: Sparse) -> Tensor:
        largest = self.sampled(edges).pattern.reduce(self.message(H).relu(), "max")
        return affine(largest, self.neighbour_weight, self.bias)


class LstmSage(SageLayer):
    reads_in_order = True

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
        return affine(last[0], self.neighbour_weight, self.bias)


class ConvolutionalSage(SageLayer):
    """The GCN variant: W · mean(h_v and its neighbours' rows) + b."""

    def forward(self, H: Rows, edges: Sparse) -> Tensor:
        return convolve(self.sampled(edges), H, self.weight, self.bias)


AGGREGATORS = {"mean": MeanSage, "pool": PoolingSage, "lstm": LstmSage, "gcn": ConvolutionalSage}


class SageNetwork(BasicGNN):
    def __init__(
        self, inputs: int, width: int, outputs: int, depth: int, stacking: Stacking, aggregator: str, neighbours: int
    ) -> None:
        self.aggregator, self.neighbours = aggregator, neighbours
        super().__init__(inputs, width, outputs, depth, stacking)

    def layer(self, inputs: int, outputs: int, *, last: bool) -> Layer:
        return AGGREGATORS[self.aggregator](inputs, outputs, self.neighbours)

"""SortPool's network: graph convolutions, a sort, and a 1-D convolution along the sorted nodes."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, GraphEncoder
from nrl_core.backends.sparse import tensor

CHANNELS = 16
WINDOW = 5


class SortPoolEncoder(GraphEncoder):
    def __init__(self, inputs: int, width: int, layers: int, k: int) -> None:
        super().__init__()
        sizes = [inputs, *[width] * layers, 1]
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        # The paper's first 1-D convolution steps from node to node, so it is one linear layer applied to each.
        self.describe = nn.Linear(sum(sizes[1:]), CHANNELS)
        self.scan = nn.Sequential(
            nn.MaxPool1d(2, ceil_mode=True), nn.Conv1d(CHANNELS, 2 * CHANNELS, WINDOW, padding="same"), nn.ReLU()
        )
        self.k, self.width = k, 2 * CHANNELS * ((k + 1) // 2)

    def forward(self, batch: GraphBatch) -> Encoded:
        # Graph convolutions: Z^(t+1) = tanh(D̃⁻¹ Ã Z^t W^t).
        Z = [batch.features]
        for layer in self.layers:
            Z.append((batch.neighbour_mean @ layer(Z[-1])).tanh())

        # SortPooling: order the rows of Z^(1:h) by the last channel, keep the first k, and pad with zeros.
        ranks = batch.ranks(Z[-1][:, 0])
        kept = np.flatnonzero(ranks < self.k)
        rows = self.describe(torch.cat(Z[1:], dim=1)).relu().index_select(0, tensor(kept))
        places = tensor(batch.owners[kept] * self.k + ranks[kept])
        sequences = rows.new_zeros(len(batch.sizes) * self.k, CHANNELS).index_copy(0, places, rows)

        # The remaining layers read the k rows as a sequence.
        summaries = self.scan(sequences.view(-1, self.k, CHANNELS).mT).flatten(1)
        return Encoded(summaries, inside={"order": tensor(ranks), "kept_1": tensor(ranks < self.k)})

"""SortPool's network: graph convolutions, a sort, and a 1-D convolution along the sorted nodes."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, Encoder
from nrl_core.backends.sparse import tensor

CHANNELS = 16
WINDOW = 5


class SortPooling(Encoder):
    def __init__(self, inputs: int, width: int, layers: int, kept: int) -> None:
        super().__init__()
        sizes = [inputs, *[width] * layers, 1]
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        # The paper's first 1-D convolution steps from node to node, so it is one linear layer applied to each.
        self.describe = nn.Linear(sum(sizes[1:]), CHANNELS)
        self.scan = nn.Sequential(
            nn.MaxPool1d(2, ceil_mode=True), nn.Conv1d(CHANNELS, 2 * CHANNELS, WINDOW, padding="same"), nn.ReLU()
        )
        self.kept, self.width = kept, 2 * CHANNELS * ((kept + 1) // 2)

    def forward(self, batch: GraphBatch) -> Encoded:
        colours = [batch.features]
        for layer in self.layers:
            colours.append((batch.neighbour_mean @ layer(colours[-1])).tanh())
        ranks = batch.ranks(colours[-1][:, 0])
        kept = np.flatnonzero(ranks < self.kept)
        rows = self.describe(torch.cat(colours[1:], dim=1)).relu().index_select(0, tensor(kept))
        places = tensor(batch.owners[kept] * self.kept + ranks[kept])
        sequences = rows.new_zeros(len(batch.sizes) * self.kept, CHANNELS).index_copy(0, places, rows)
        summaries = self.scan(sequences.view(-1, self.kept, CHANNELS).mT).flatten(1)
        return Encoded(summaries, inside={"order": tensor(ranks), "kept_1": tensor(ranks < self.kept)})

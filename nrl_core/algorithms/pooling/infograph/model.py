"""InfoGraph's training: a graph's vector learns to tell its own nodes from those of other graphs."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.pooling.gin.model import GINEncoder
from nrl_core.algorithms.pooling.shared.collection import Collection
from nrl_core.backends.sparse import tensor
from nrl_core.backends.training import Learner, Output


class Critic(nn.Module):
    """A small network with a linear shortcut. A node and a graph are compared by the product of two of these."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.shortcut = nn.Linear(inputs, width)
        self.block = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(inplace=True), nn.Linear(width, width))

    def forward(self, states: Tensor) -> Tensor:
        return self.shortcut(states) + self.block(states)


def jensen_shannon_loss(scores: Tensor, owners: Tensor) -> Tensor:
    """Minus the Jensen-Shannon bound on mutual information, from the scores of nodes × graphs. Chance gives 0."""
    own = scores.gather(1, owners[:, None])
    others = (functional.softplus(scores).sum() - functional.softplus(own).sum()) / max(scores.numel() - len(own), 1)
    return functional.softplus(-own).mean() + others - 2 * math.log(2)


class InfoGraphLearner(Learner):
    def __init__(self, collection: Collection, *, width: int, layers: int, readout: str, batch_size: int) -> None:
        super().__init__()
        self.encoder = GINEncoder(collection.width, width, layers, readout, learn_epsilon=False)
        self.node_critic, self.graph_critic = Critic(width * layers, width), Critic(width * layers, width)
        graphs = np.arange(len(collection.sizes))
        self.epoch_batches = collection.epochs(graphs, batch_size)
        self.sample, self.everything = collection.sample(graphs), collection.in_order(graphs)

    def losses(self) -> Iterator[Tensor]:
        for batch, _ in next(self.epoch_batches):
            states = torch.cat(self.encoder.node_states(batch), dim=1)
            graphs = self.graph_critic(batch.readout(states, self.encoder.readout))
            yield jensen_shannon_loss(self.node_critic(states) @ graphs.T / graphs.shape[1], tensor(batch.owners))
        with torch.no_grad():
            self.encoder.node_states(self.sample)

    def output(self, *, inside: bool = False) -> Output:
        summaries = torch.cat([self.encoder(batch).summaries for batch in self.everything])
        return Output(summaries[:, self.sample.features.shape[1] :])

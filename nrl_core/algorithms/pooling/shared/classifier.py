"""Training an encoder of whole graphs on their labels."""

import copy
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.collection import Collection
from nrl_core.algorithms.pooling.shared.layers import BatchNorm, GraphEncoder
from nrl_core.backends.sparse import dropout
from nrl_core.backends.training import Learner, Output, average_into, classification_loss
from nrl_core.method import Inputs

MEMORY = 0.8
"""How much of the averaged weights an epoch leaves in place."""


class ClassifiedEncoder(nn.Module):
    """An encoder, a hidden layer whose values are the graphs' vectors, and a linear classifier."""

    def __init__(self, encoder: GraphEncoder, dimensions: int, classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        # A large ε: an atom that the sample lacks has no variance, and would throw its graph far out of the picture.
        self.embed = nn.Sequential(BatchNorm(encoder.width, eps=0.02), nn.Linear(encoder.width, dimensions))
        self.classify = nn.Linear(dimensions, classes)

    def forward(self, batches: list[GraphBatch], inside: bool = False) -> Output:
        parts = [self.encoder(batch) for batch in batches]
        vectors = self.embed(torch.cat([part.summaries for part in parts]))
        workings = {name: torch.cat([part.inside[name] for part in parts]) for name in parts[0].inside if inside}
        return Output(vectors, self.classify(vectors.relu()), workings)


class GraphClassifier(Learner):
    """Results come from a running average of the weights, which is steadier than those after any one batch."""

    def __init__(
        self, network: ClassifiedEncoder, collection: Collection, inputs: Inputs, rate: float, batch_size: int
    ) -> None:
        super().__init__()
        assert inputs.train is not None
        self.network, self.collection, self.rate = network, collection, rate
        self.average, self.epochs = copy.deepcopy(network).requires_grad_(False), 0
        self.epoch_batches, self.targets = collection.epochs(inputs.train.rows, batch_size), inputs.train.targets
        self.sample = collection.sample(inputs.train.rows)
        self.batches: dict[bytes, list[GraphBatch]] = {}

    def losses(self) -> Iterator[Tensor]:
        for batch, rows in next(self.epoch_batches):
            encoded = self.network.encoder(batch)
            hidden = dropout(self.network.embed(encoded.summaries).relu(), self.rate)
            yield classification_loss(self.network.classify(hidden), self.targets[rows]) + encoded.penalty
        self._update_average()

    def _update_average(self) -> None:
        self.epochs += 1
        with torch.no_grad():
            average_into(self.average.parameters(), self.network.parameters(), self.epochs, MEMORY, span=2)
            self.average([self.sample])

    def output(self, *, inside: bool = False) -> Output:
        return self.average(self._batches(np.arange(len(self.collection.sizes))), inside)

    def class_scores(self, rows: np.ndarray) -> Tensor:
        return self.average(self._batches(rows)).class_scores

    def _batches(self, rows: np.ndarray) -> list[GraphBatch]:
        if (key := rows.tobytes()) not in self.batches:
            self.batches[key] = self.collection.in_order(rows)
        return self.batches[key]

"""The learner that trains a network on the labelled nodes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from nrl_core.algorithms.neural.shared.network import Network
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import tensor
from nrl_core.backends.training import Learner, Output, classification_loss
from nrl_core.base.graph import Matrix
from nrl_core.method import Examples

SHARPENING = 2
"""How much surer than the network itself its guesses at the missing labels are made."""
TRUST_EPOCHS = 80
"""Its guesses gain weight over this many epochs. Trusted at once, they can put every node in one class."""


class Classifier(Learner):
    """Trains a network on all the labelled nodes at once."""

    def __init__(
        self,
        network: Network,
        features: Matrix,
        operator: sparse.csr_array,
        train: Examples | None,
        self_training: float,
    ) -> None:
        super().__init__()
        self.network, self.examples, self.self_training = network, train, self_training
        self.features, self.operator = features, operator
        self.whole = Field.whole(features, operator, network.hops)
        self.trust = 0.0
        self.fields: dict[bytes, Field] = {}

    def losses(self) -> Iterator[Tensor]:
        assert self.examples is not None
        rows, targets = self.examples.rows, self.examples.targets
        if not self.self_training:
            yield classification_loss(self.class_scores(rows), targets)
            return
        chances = torch.sigmoid if targets.ndim == 2 else partial(torch.softmax, dim=1)
        with torch.no_grad():
            guesses = chances(self.network.eval()(self.whole) * SHARPENING)
        scores = self.network.train()(self.whole)
        disagreement = (chances(scores) - guesses).square().sum(dim=1).mean()
        self.trust = min(self.trust + 1 / TRUST_EPOCHS, 1)
        yield classification_loss(scores[tensor(rows)], targets) + self.self_training * self.trust**2 * disagreement

    def class_scores(self, rows: np.ndarray) -> Tensor:
        if not self.network.local:
            return self.network(self.whole)[tensor(rows)]
        if (key := rows.tobytes()) not in self.fields:
            self.fields[key] = Field.around(rows, self.features, self.operator, self.network.hops)
        return self.network(self.fields[key])

    def output(self, *, inside: bool = False) -> Output:
        return self.output_on(self.whole, inside)

    def output_on(self, field: Field, inside: bool = False) -> Output:
        output = self.network.output(field, inside)
        return output if self.examples else Output(output.vectors, inside=output.inside)

"""The stack of layers that every message-passing model extends, and the learner that trains one on labels."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from nrl_core.algorithms.neural.shared.layers import Layer
from nrl_core.algorithms.neural.shared.portrait import portrait
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import dropout, tensor
from nrl_core.backends.training import Learner, Output, classification_loss
from nrl_core.base.graph import Matrix
from nrl_core.method import Examples

SHARPENING = 2
"""How much surer than the network itself its guesses at the missing labels are made."""
TRUST_EPOCHS = 80
"""Its guesses gain weight over this many epochs. Trusted at once, they can put every node in one class."""


class Network(nn.Module):
    """Hidden layers, each with dropout before it and an activation after, and a head that scores the classes."""

    def __init__(
        self, layers: Sequence[Layer], head: Layer, rate: float, activation: Callable[[Tensor], Tensor] = torch.relu
    ) -> None:
        super().__init__()
        self.layers, self.head = nn.ModuleList(layers), head
        self.rate, self.activation = rate, activation
        self.hops = len(layers) + (type(head) is not Layer)
        self.local = True  # Whether a node's output depends only on the nodes within that many hops.

    def drop(self, hidden: Tensor) -> Tensor:
        """Dropout compounds with depth, so the hidden layers of a deep stack share the dose of two."""
        return dropout(hidden, self.rate * 2 / max(self.hops - 1, 2) if self.training else 0)

    def states(self, field: Field) -> list[Tensor]:
        """The output of each hidden layer."""
        states: list[Tensor] = []
        for layer, edges in zip(self.layers, field.blocks, strict=False):
            rows = self.drop(states[-1]) if states else dropout(field.features, self.rate if self.training else 0)
            states.append(self.activation(layer(rows, edges)))
        return states

    def hidden(self, field: Field) -> Tensor:
        """What the head is given."""
        return self.states(field)[-1]

    def forward(self, field: Field) -> Tensor:
        return self.head(self.drop(self.hidden(field)), field.blocks[-1])

    def output(self, field: Field, inside: bool) -> Output:
        hidden, edges = self.hidden(field), field.blocks[-1]
        return Output(
            self.head.gathered(hidden, edges), self.head(hidden, edges), self.workings(field) if inside else {}
        )

    def workings(self, field: Field) -> dict[str, Tensor]:
        """A picture of each hidden layer's output, and how alike its rows are."""
        points, likeness = zip(*(portrait(state.numpy(force=True)) for state in self.states(field)), strict=True)
        return {"layer_points": torch.from_numpy(np.stack(points)), "layer_likeness": torch.tensor(likeness)}


def stack(layer: Callable[[int, int], Layer], inputs: int, width: int, depth: int) -> list[Layer]:
    return [layer(*sizes) for sizes in pairwise([inputs] + [width] * depth)]


def classic(
    layer: Callable[[int, int], Layer], inputs: int, width: int, classes: int, depth: int
) -> tuple[list[Layer], Layer]:
    """`depth` layers, the last of which is the head. A lone layer is hidden, so that there are vectors."""
    return stack(layer, inputs, width, max(depth - 1, 1)), (layer if depth > 1 else Layer)(width, classes)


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

"""The two matrices of a skip-gram model."""

from typing import NamedTuple

import numpy as np

from nrl_core.backends.padding import padded_zeros
from nrl_core.backends.sampling import stream
from nrl_core.backends.skipgram.objectives import Objective
from nrl_core.backends.skipgram.update import learn

MEASURED_WINDOWS = 128
"""The loss of a batch is measured on about this many of its windows, each just before it is learnt."""


class WalkBatch(NamedTuple):
    """Walks, the objective's targets at each place in them, and the random state that draws the windows' sizes."""

    walks: np.ndarray
    targets: np.ndarray
    signs: np.ndarray
    state: np.uint64


class SkipGram:
    """A vector per node, trained to predict the nodes near it in a walk.

    With `cbow` the mean of a window predicts its centre, in place of each of its nodes. With `forward` a node predicts
    only those after it. With `tied` the node vectors also serve as the context vectors. With `summed` a node's
    embedding is the sum of its own vector and its context vector.
    """

    def __init__(
        self,
        nodes: int,
        dimensions: int,
        objective: Objective,
        seed: int,
        *,
        window: int,
        cbow: bool = False,
        forward: bool = False,
        tied: bool = False,
        summed: bool = False,
    ) -> None:
        self.objective, self.window, self.cbow, self.forward, self.summed = objective, window, cbow, forward, summed
        self._inputs = padded_zeros(nodes, dimensions)
        self._outputs = self._inputs if tied else padded_zeros(nodes, dimensions)
        self._repeats = np.zeros(nodes, np.int32)
        self.vectors, self.contexts = self._inputs[:nodes, :dimensions], self._outputs[:nodes, :dimensions]
        self.vectors[:] = untrained(nodes, dimensions, seed)

    def embedding(self) -> np.ndarray:
        """A fresh array with a row per node."""
        return self.vectors + self.contexts if self.summed else self.vectors.copy()

    def prepare(self, walks: np.ndarray, seed: int) -> WalkBatch:
        """This reads no vector, so it can go on while another batch is learnt."""
        return WalkBatch(walks, *self.objective.targets(walks.ravel(), stream(seed, 1)), stream(seed, 2))

    def learn(self, batch: WalkBatch, rate: float, last_rate: float) -> tuple[float, float]:
        """Pass once over the batch while the rate falls. Returns the summed loss of some pairs, and their number."""
        walks, targets, signs, state = batch
        return learn(
            self._inputs, self._outputs, walks, targets, signs, self._repeats, self.window, self.forward, self.cbow,
            False, float(rate), float(last_rate), 1 + walks.size // MEASURED_WINDOWS, state,
        )  # fmt: skip


def untrained(nodes: int, dimensions: int, seed: int) -> np.ndarray:
    """The vectors that training starts from: uniform within ±1 / dimensions."""
    return (np.random.default_rng(seed).random((nodes, dimensions), np.float32) - 0.5) * (2 / dimensions)

"""Training on part of a graph, and embedding the other nodes only afterwards."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from nrl_core.algorithms.neural.graphsage.unsupervised import WalkContrast
from nrl_core.algorithms.neural.shared.classifier import Classifier
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import tensor
from nrl_core.backends.training import Learner, Output
from nrl_core.base.graph import Graph, as_csr
from nrl_core.method import Examples, Inputs


def choose_seen(inputs: Inputs, unseen: int, seed: int) -> np.ndarray:
    """A bool per node. Up to `unseen` are left out, never one whose label is used, and never all."""
    seen = np.ones(inputs.graph.nodes, bool)
    labelled = [row for examples in (inputs.train, inputs.validation) if examples for row in examples.rows]
    free = np.setdiff1d(np.arange(len(seen)), labelled)
    seen[np.random.default_rng(seed).permutation(free)[: min(unseen, len(seen) - 1)]] = False
    return seen


def restricted(inputs: Inputs, seen: np.ndarray) -> Inputs:
    """The edges and labels of the seen nodes alone, numbered afresh."""
    numbers = np.cumsum(seen) - 1
    train, validation = (
        part and Examples(numbers[part.rows], part.targets) for part in (inputs.train, inputs.validation)
    )
    return Inputs(Graph(as_csr(inputs.graph.simple[seen][:, seen])), inputs.classes, train, validation)


class Inductive(Learner):
    """Wraps a learner of the seen nodes. The others wait at the centre until the last step runs on the whole graph."""

    def __init__(self, learner: Classifier | WalkContrast, seen: np.ndarray, whole: Field) -> None:
        super().__init__()
        self.learner, self.seen, self.whole = learner, tensor(seen), whole

    def losses(self) -> Iterator[Tensor]:
        return self.learner.losses()

    def class_scores(self, rows: np.ndarray) -> Tensor:
        return self.learner.class_scores(rows)

    def output(self, *, inside: bool = False) -> Output:
        if inside:
            output = self.learner.output_on(self.whole, inside)
            return Output(output.vectors, output.class_scores, output.inside | {"unseen": ~self.seen})
        known = self.learner.output().vectors
        vectors = known.mean(dim=0).repeat(len(self.seen), 1)
        vectors[self.seen] = known
        return Output(vectors)

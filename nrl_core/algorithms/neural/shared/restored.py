"""A trained node network, run again on other edges or features."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from nrl_core.algorithms.neural.shared.classifier import Classifier
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.training import evaluating, restored
from nrl_core.base.graph import Graph, Matrix
from nrl_core.method import Inputs, Step

if TYPE_CHECKING:
    from nrl_core.algorithms.neural.base import MessagePassing, Neural


class RestoredNetwork:
    """Its input is the one that it was trained on, even where that was made from the edges."""

    def __init__(self, method: Neural, inputs: Inputs, features: Matrix, weights: Mapping[str, np.ndarray]) -> None:
        self.method, self.inputs, self.features, self.weights = method, inputs, features, weights

    def forward(self, graph: Graph) -> Step:
        learner = restored(lambda: self.method.learner(replace(self.inputs, graph=graph), self.features), self.weights)
        with evaluating():
            output = learner.output()
        scores = None if output.class_scores is None else output.class_scores.numpy(force=True)
        return Step(1, output.vectors.numpy(force=True), class_scores=scores)


class RestoredClassifier(RestoredNetwork):
    def __init__(
        self,
        method: MessagePassing,
        inputs: Inputs,
        features: Matrix,
        weights: Mapping[str, np.ndarray],
        own_features: int,
    ) -> None:
        super().__init__(method, inputs, features, weights)
        learner = restored(lambda: method.learner(inputs, features), weights)
        assert isinstance(learner, Classifier)
        self.network, self.operator, self.own_features = learner.network, method.operator, own_features
        self.hops = self.network.hops if self.network.local else getattr(method, "layers", self.network.hops)

    def class_scores(self, graph: Graph, features: Matrix, node: int) -> np.ndarray:
        network, operator = self.network, self.operator(graph)
        with evaluating():
            if network.local:
                return network(Field.around(np.array([node]), features, operator, network.hops))[0].numpy(force=True)
            return network(Field.whole(features, operator, network.hops))[node].numpy(force=True)

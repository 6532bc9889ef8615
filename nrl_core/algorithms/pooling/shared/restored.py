"""A trained classifier of whole graphs, run again on parts of one graph."""

from collections.abc import Callable, Mapping

import numpy as np

from nrl_core.algorithms.pooling.shared.classifier import GraphClassifier
from nrl_core.algorithms.pooling.shared.collection import Collection
from nrl_core.backends.training import Learner, evaluating, restored


class RestoredGraphClassifier:
    def __init__(self, build: Callable[[], Learner], collection: Collection, weights: Mapping[str, np.ndarray]) -> None:
        learner = restored(build, weights)
        assert isinstance(learner, GraphClassifier)
        self.network, self.collection = learner.average, collection

    def class_scores_of(self, nodes: np.ndarray) -> np.ndarray:
        """Of the graph that these nodes of the collection make. They keep their features."""
        with evaluating():
            return (
                self.network([self.collection.subgraphs(nodes, np.array([len(nodes)]))])
                .class_scores[0]
                .numpy(force=True)
            )

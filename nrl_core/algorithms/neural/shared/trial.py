"""A short trial on validation labels of what the first layer should read."""

from collections.abc import Callable

from nrl_core.backends.features import beside, scaled, structural
from nrl_core.base.graph import Graph, Matrix


def best_input(graph: Graph, seed: int, validation_loss: Callable[[Matrix], float]) -> tuple[str, Matrix]:
    """The nodes' features, their spectral embedding, or both: the name and the matrix of the one that loses least."""
    assert graph.features is not None
    own, made = scaled(graph.features), structural(graph.simple, seed)
    candidates = {"features": own, "both": beside(own, made), "structure": made}
    return min(candidates.items(), key=lambda candidate: validation_loss(candidate[1]))

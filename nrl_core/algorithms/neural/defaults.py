"""Defaults that follow from the kind of features, the number of labels and the depth. Never from a data set's name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph

FeatureKind = Literal["none", "few", "many", "words"]
LEAST_WORDS = 200
"""A table this wide, and three quarters empty, holds words: each says little, and a row can spare most of them."""
FEW_VALUES = 32
"""With no more than this many values per node, the features may say less than the edges do."""
FEW_LABELS, FEW_LAYERS = 150, 3
TRIAL_EPOCHS = 40
PLENTIFUL_SHARE = 0.2
"""Of the nodes, with training labels."""

_kinds: WeakKeyDictionary[Graph, FeatureKind] = WeakKeyDictionary()


def feature_kind(graph: Graph) -> FeatureKind:
    """Remembered, since the page asks on every rerun."""
    if graph not in _kinds:
        _kinds[graph] = _feature_kind(graph)
    return _kinds[graph]


def _feature_kind(graph: Graph) -> FeatureKind:
    from nrl_core.backends.features import has_features

    if graph.features is None or not has_features(graph):
        return "none"
    columns, per_node = graph.features.shape[1], (graph.features != 0).sum() / graph.nodes
    if columns >= LEAST_WORDS and per_node <= columns / 4:
        return "words"
    return "few" if per_node <= FEW_VALUES else "many"


def start(graph: Graph, *, can_try: bool) -> str:
    """What the first layer reads. A few columns must not crowd out the edges, nor the reverse."""
    return {"none": "structure", "few": "trial" if can_try else "both"}.get(feature_kind(graph), "features")


def decay_factor(labels: int, layers: int) -> float:
    """Weight decay stands in for missing labels, and at full strength it would shrink a deep stack to nothing."""
    return FEW_LABELS / max(labels, FEW_LABELS) * (FEW_LAYERS / max(layers, FEW_LAYERS)) ** 4


def dropout_factor(layers: int) -> float:
    """Dropout compounds with depth, so the hidden layers of a deep stack share the dose of two."""
    return 2 / max(layers - 1, 2)


def is_former(parameters: Mapping[str, Any]) -> bool:
    """Whether a run was saved by release 0.2.0 or earlier, which had one rate of dropout."""
    return "dropout" in parameters and "input_dropout" not in parameters


def former_dropout(parameters: Mapping[str, Any]) -> dict[str, float]:
    """Up to release 0.2.0, one rate served the inputs in full and the hidden layers thinned by depth."""
    rate = parameters["dropout"]
    return {"input_dropout": rate, "dropout": rate * dropout_factor(parameters.get("layers", 2))}


def rounded(value: float) -> float:
    """To two significant digits, as a slider shows it."""
    return float(f"{value:.2g}")

"""The settings of a run that belong to no one method."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from nrl_core.parameters import Parameters, choice, number

TASKS = ("classify", "cluster", "links", "reconstruct", "outliers")
DEFAULT_TASKS = ("classify", "cluster", "links")
MAX_SEED = 2**31 - 1


class RunOptions(Parameters):
    seed: int = number(0, 0, MAX_SEED, "Fixes every random choice of the training.")
    split_seed: int = number(0, 0, MAX_SEED, "Fixes which labels and edges are held out for scoring.")
    standard_split: bool = choice(
        True, "Use the published split where there is one, and the first of ten folds for a collection."
    )
    labelled_share: float = number(
        0.5, 0.01, 0.95, "The share of labels that may be learned from; the rest are the test."
    )
    folds: int = number(1, 1, 20, "Cross-validate classification over this many folds; 1 uses a single split.")
    link_scorer: Literal["auto", "cosine", "dot", "hadamard", "average", "l1", "l2"] = choice(
        "auto", "How a pair of vectors becomes a link score; auto takes the best on validation edges."
    )
    hold_out: Literal["random", "latest"] = choice(
        "random", "Which edges are hidden to test predicted links; the latest, where edges have times."
    )

    @classmethod
    def given(cls, options: Mapping[str, Any]) -> Self:
        """From a caller's keywords. Naming a share of the labels asks for a split of that share."""
        options = {name: value for name, value in options.items() if value is not None}
        return cls.parse({"standard_split": "labelled_share" not in options} | options)

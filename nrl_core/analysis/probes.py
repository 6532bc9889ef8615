"""What the vectors know: how well they predict each column on held-out rows, beside degree alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nrl_core.analysis.columns import Column, described_by, size_column
from nrl_core.analysis.profile import ranks
from nrl_core.backends.fitting import one_fitting_thread, quiet_fitting
from nrl_core.base.dataset import UNLABELLED, Dataset, Labels, Split
from nrl_core.base.record import Record
from nrl_core.evaluation.geometry import centred, for_metric

FOLDS = 5
LEAST_ROWS, MOST_ROWS = 15, 4_000
MOST_COLUMNS, MOST_CATEGORIES = 30, 50
RIDGES = np.logspace(-3, 4, 15)

Predict = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From training rows and test rows to the targets expected of the test rows."""


def _targets(column: Column, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The rows to use, and their one-hot categories or their ranks; None if there is too little to predict."""
    known = column.primary != UNLABELLED if isinstance(column, Labels) else np.isfinite(column)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(known & allowed))[:MOST_ROWS]
    values = column.primary[rows] if isinstance(column, Labels) else column[rows]
    kinds, codes = np.unique(values, return_inverse=True)
    if len(rows) < LEAST_ROWS or len(kinds) < 2:
        return None
    if not isinstance(column, Labels):
        return rows, ranks(values)[:, None] / len(rows)
    return (rows, np.eye(len(kinds))[codes]) if len(kinds) <= min(MOST_CATEGORIES, len(rows) // 3) else None


def _held_out(targets: np.ndarray, predict: Predict) -> np.ndarray:
    """Each row's loss when its fold is held out: a wrong category, or a squared error."""
    expected, folds = np.empty_like(targets), np.arange(len(targets)) % FOLDS
    for fold in range(FOLDS):
        test = folds == fold
        expected[test] = np.reshape(predict(~test, test), (-1, targets.shape[1]))
    if targets.shape[1] > 1:
        return np.asarray(expected.argmax(axis=1) != targets.argmax(axis=1), float)
    return np.square(expected - targets)[:, 0]


def _probe(vectors: np.ndarray, sizes: np.ndarray, targets: np.ndarray) -> dict[str, Any]:
    from sklearn.linear_model import RidgeCV
    from sklearn.tree import DecisionTreeRegressor

    def by_size(train: np.ndarray) -> Any:
        """A small tree, since a column may be any function of degree."""
        leaf = int(np.sqrt(train.sum()))
        return DecisionTreeRegressor(min_samples_leaf=leaf, max_leaf_nodes=16, random_state=0).fit(
            sizes[train], targets[train]
        )

    def by_vectors(train: np.ndarray, wanted: np.ndarray) -> Any:
        return RidgeCV(RIDGES).fit(vectors[train], wanted)

    def by_both(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """The vectors predict what degree leaves unexplained."""
        first = by_size(train).predict(sizes).reshape(targets.shape)
        rest = by_vectors(train, (targets - first)[train]).predict(vectors[test])
        return np.asarray(first[test] + rest.reshape(-1, targets.shape[1]))

    predictors: dict[str, Predict] = {
        "vectors": lambda train, test: by_vectors(train, targets[train]).predict(vectors[test]),
        "degree": lambda train, test: by_size(train).predict(sizes[test]),
        "both": by_both,
    }
    losses = {name: _held_out(targets, predict) for name, predict in predictors.items()}
    is_category = targets.shape[1] > 1
    # Guessing is the commonest category, or the mean; so the scores are accuracy, or R².
    losses["guessing"] = (
        1 - targets[:, targets.sum(axis=0).argmax()] if is_category else np.square(targets - targets.mean())[:, 0]
    )
    scale = 1 if is_category else losses["guessing"].mean()

    def beats(one: str, other: str) -> bool:
        gains = losses[other] - losses[one]
        return bool(gains.mean() > 2 * gains.std() / np.sqrt(len(gains)))

    rival = min(("degree", "guessing"), key=lambda name: losses[name].mean())
    if beats("vectors", rival) or beats("both", rival):
        verdict = "more"
    else:
        verdict = "no more" if beats("vectors", "guessing") else "nothing"
    scores = {name: float(1 - loss.mean() / scale) for name, loss in losses.items()}
    return scores | {"measure": "accuracy" if is_category else "R²", "rows": len(targets), "knows": verdict}


def probes(data: Dataset, vectors: np.ndarray, metric: str, split: Split | None, supervised: bool) -> Record:
    """A fact per column. Rows whose labels the method saw are left out, since other columns may echo the label."""
    allowed = np.ones(len(vectors), bool)
    if supervised and split:
        allowed[split.train] = allowed[split.validation] = False
    sizes, found = size_column(data)[1][:, None], list[dict[str, Any]]()
    with quiet_fitting(), one_fitting_thread():
        for name, column in described_by(data).items():
            if len(found) < MOST_COLUMNS and (usable := _targets(column, allowed)):
                rows, targets = usable
                points = centred(for_metric(vectors[rows], metric)).astype(np.float64)
                found.append({"column": name} | _probe(points, sizes[rows], targets))
    return Record(facts={"probes": found})

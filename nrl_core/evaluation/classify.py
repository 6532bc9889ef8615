"""Classification: a supervised method's own answers, or a classifier fitted to its vectors or its kernel."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from nrl_core.backends.fitting import quiet_fitting
from nrl_core.backends.linalg import in_blocks, unit_rows
from nrl_core.base.cores import side_by_side
from nrl_core.base.dataset import Labels, Split
from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.geometry import centring
from nrl_core.method import Step

LOGISTIC_C = (10.0, 1.0, 100.0, 0.1, 1000.0)
SVM_C = (1.0, 10.0, 100.0, 0.1, 1000.0)
"""The first of each is the default, and wins ties."""
MOST_TRAINING_ROWS = 50_000
MANY_CLASSES, MOST_LOGITS = 100, 1_000_000
"""Beyond both, in classes and in training rows × classes, a logistic regression would take minutes."""
FEW_ROWS = 1_000
"""A fit to fewer spends its time in Python, so threads would only queue."""

Rows = Callable[[np.ndarray], np.ndarray]
"""Row numbers -> their features, or their class scores."""
Model = partial[Rows]
"""Training rows -> the fitted classifier."""


def fit_logistic(features: np.ndarray, targets: np.ndarray, strength: float) -> Any:
    from sklearn.linear_model import LogisticRegression

    # scikit-learn 1.10 warns of C, and has no release for Python 3.11.
    penalty = {"alpha": 1 / strength} if hasattr(LogisticRegression(), "alpha") else {"C": strength}
    return LogisticRegression(**penalty, max_iter=200).fit(features, targets)


def _logistic(features: Rows, labels: Labels, strength: float, rows: np.ndarray) -> Rows:
    if len(rows) > MOST_TRAINING_ROWS:
        rows = np.random.default_rng(0).choice(rows, MOST_TRAINING_ROWS, replace=False)
    known, targets = features(rows), labels.values[rows]
    if not labels.several:
        return _per_class(labels, rows, lambda: fit_logistic(known, targets, strength), features)
    weights = np.zeros((targets.shape[1], known.shape[1]), np.float32)
    biases = np.where(targets.all(axis=0), 30, -30).astype(np.float32)
    for label in np.flatnonzero(targets.any(axis=0) & ~targets.all(axis=0)):
        model = fit_logistic(known, targets[:, label], strength)
        weights[label], biases[label] = model.coef_[0], model.intercept_[0]
    return lambda asked: features(asked) @ weights.T + biases


def _nearest_centre(features: Rows, labels: Labels, rows: np.ndarray) -> Rows:
    """Each class scores by the nearness of its training rows' mean. It takes one pass, however many classes."""
    classes = labels.values[rows]
    members = sparse.csr_array((np.ones(len(rows), np.float32), (classes, np.arange(len(rows)))))
    seen = np.unique(classes)
    centres = np.zeros((len(labels.names), (known := features(rows)).shape[1]), np.float32)
    centres[seen] = (members @ known)[seen] / np.bincount(classes)[seen, None]
    biases = np.full(len(centres), -1e9, np.float32)
    biases[seen] = -np.square(centres[seen]).sum(axis=1) / 2
    return lambda asked: features(asked) @ centres.T + biases


def _has_too_many_classes(labels: Labels, split: Split) -> bool:
    classes = len(labels.names)
    return not labels.several and classes > MANY_CLASSES and classes * len(split.train) > MOST_LOGITS


def _svm(gram: np.ndarray, labels: Labels, strength: float, rows: np.ndarray) -> Rows:
    from sklearn.svm import SVC

    scale = max(float(gram.diagonal().mean()), 1e-12)

    def similarities(asked: np.ndarray) -> np.ndarray:
        block = gram[np.ix_(asked, rows)].astype(np.float64, copy=False)
        return np.divide(block, scale, out=block)

    def fit() -> Any:
        return SVC(C=strength, kernel="precomputed").fit(similarities(rows), labels.primary[rows])

    return _per_class(labels, rows, fit, similarities)


def _per_class(labels: Labels, rows: np.ndarray, fit: Callable[[], Any], features: Rows) -> Rows:
    """scikit-learn's decisions with a column for every class, including those that training lacked."""
    seen = np.unique(labels.primary[rows])
    model = fit() if len(seen) > 1 else None

    def decide(asked: np.ndarray) -> np.ndarray:
        decisions = model.decision_function(features(asked)) if model else np.zeros((len(asked), 1))
        scores = np.full((len(asked), len(labels.names)), -1e9, dtype=np.float32)
        scores[:, seen] = decisions if decisions.ndim == 2 else np.column_stack([-decisions, decisions]) / 2
        return scores

    return decide


def predict(class_scores: np.ndarray, labels: Labels, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """The top class of these rows; or, with several labels per row, as many as it has, as the literature does."""
    if not labels.several:
        return class_scores.argmax(axis=1).astype(np.int32)
    counts = labels.values[rows].sum(axis=1)
    counts = np.where(counts, counts, np.maximum((class_scores > 0).sum(axis=1), 1))
    ranks = np.argsort(np.argsort(-class_scores, axis=1, kind="stable"), axis=1)
    return ranks < counts[:, None]


def _predictions(decide: Rows, labels: Labels, rows: np.ndarray) -> np.ndarray:
    """Block by block, so that the scores of every row for every class are never held at once."""
    return in_blocks(lambda block: predict(decide(block), labels, block), rows)


def _validate(decide: Rows, labels: Labels, rows: np.ndarray) -> dict[str, float]:
    if not len(rows):
        return {}
    return metrics.classification(labels.values[rows], _predictions(decide, labels, rows))


@dataclass(frozen=True)
class _Trial:
    model: Model
    fitted: Rows
    validation: dict[str, float]


def _choose(step: Step, labels: Labels, split: Split) -> _Trial:
    """The model that does best on validation rows, fitted to the training rows."""

    def attempt(model: Model) -> _Trial:
        return _Trial(model, fitted := model(split.train), _validate(fitted, labels, split.validation))

    def best(models: list[Model], *earlier: _Trial) -> _Trial:
        trials = map(attempt, models) if len(split.train) < FEW_ROWS else side_by_side(attempt, models)
        return max([*earlier, *trials], key=lambda trial: trial.validation.get("micro_f1", 0))

    if step.gram is not None:
        return best([partial(_svm, step.gram, labels, strength) for strength in SVM_C])
    vectors = step.vectors
    by_position, by_direction = centring(vectors), centring(unit_rows(vectors))
    views: list[Rows] = [lambda rows: by_position(vectors[rows]), lambda rows: by_direction(unit_rows(vectors[rows]))]
    if _has_too_many_classes(labels, split):
        return best([partial(_nearest_centre, view, labels) for view in views])
    first = best([partial(_logistic, view, labels, LOGISTIC_C[0]) for view in views])
    others = LOGISTIC_C[1:3] if labels.several else LOGISTIC_C[1:]
    return best([partial(_logistic, first.model.args[0], labels, strength) for strength in others], first)


def classify(step: Step, labels: Labels, split: Split, *, refit: bool) -> Record:
    """Score on the test rows and predict every row. With `refit`, the final classifier learns from validation too."""
    with quiet_fitting() if step.class_scores is None else nullcontext():
        decide, validation = _classifier(step, labels, split, refit)
        truth, everyone = labels.values, np.arange(len(labels.values))
        predicted = top = _predictions(decide, labels, everyone)
        if labels.several:
            top = in_blocks(lambda block: decide(block).argmax(axis=1).astype(np.int32), everyone)
        scores = metrics.classification(truth[split.test], predicted[split.test]) | _roc_auc(decide, labels, split.test)
    scores |= metrics.prefixed("validation_", validation) | _majority(labels, split)
    by_centres = step.class_scores is None and step.gram is None and _has_too_many_classes(labels, split)
    note = f"With {len(labels.names):,} classes, each row is given the class whose centre is nearest."
    return Record(scores, arrays={"predicted": predicted, "predicted_top": top}, notes=(note,) if by_centres else ())


def class_scores(step: Step, labels: Labels, split: Split, *, refit: bool) -> np.ndarray:
    """Every row's logits, from the classifier that `classify` scores."""
    if step.class_scores is not None:
        return step.class_scores
    with quiet_fitting():
        return in_blocks(_classifier(step, labels, split, refit)[0], np.arange(len(labels.values)))


def _classifier(step: Step, labels: Labels, split: Split, refit: bool) -> tuple[Rows, dict[str, float]]:
    """The final classifier, and the validation scores of the one that was chosen."""
    if step.class_scores is not None:
        return step.class_scores.__getitem__, _validate(step.class_scores.__getitem__, labels, split.validation)
    chosen = _choose(step, labels, split)
    return chosen.model(_seen(split)) if refit else chosen.fitted, chosen.validation


def _seen(split: Split) -> np.ndarray:
    return np.sort(np.concatenate([split.train, split.validation]))


def _roc_auc(decide: Rows, labels: Labels, rows: np.ndarray) -> dict[str, float]:
    """For two classes that both occur among the rows. Unlike accuracy, it is 0.5 by chance however rare one is."""
    if labels.several or len(labels.names) != 2 or len(np.unique(labels.values[rows])) != 2:
        return {}
    scores = in_blocks(decide, rows)
    return {"roc_auc": metrics.ranking(labels.values[rows] == 1, scores[:, 1] - scores[:, 0])["auc"]}


def _majority(labels: Labels, split: Split) -> dict[str, float]:
    """The scores of always naming the commonest class among the known labels."""
    seen = labels.values[_seen(split)]
    counts = seen.sum(axis=0) if labels.several else np.bincount(seen, minlength=len(labels.names))
    said = _predictions(lambda block: np.broadcast_to(counts, (len(block), len(counts))), labels, split.test)
    found = metrics.classification(labels.values[split.test], said)
    return {"majority_accuracy": found["accuracy"], "majority_micro_f1": found["micro_f1"]}

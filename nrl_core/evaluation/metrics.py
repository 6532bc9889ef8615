"""The one set of metrics. scikit-learn is imported on use, because the dashboard's server needs only the tables.

F1, AUC and AP are counted here, and tested against scikit-learn's. Its input checks cost 5 to 7 ms a call on 200 rows,
about a hundred times the counting, and choosing a classifier and a link scorer calls them many times in every run.
"""

import numpy as np
from scipy import sparse


def prefixed(prefix: str, scores: dict[str, float]) -> dict[str, float]:
    return {prefix + name: value for name, value in scores.items()}


def contingency(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int] | None = None) -> np.ndarray:
    """How often each pair of codes occurs together."""
    return sparse.coo_array((np.ones(len(rows), dtype=np.int64), (rows, columns)), shape=shape).toarray()


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.maximum(bottom, 1)


def classification(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Precision, recall and macro-F1 average over the classes that occur in either array.

    With several labels per row (bool matrices), accuracy is the share of rows whose whole set is right.
    """
    if truth.ndim == 1:
        classes = max(truth.max(), predicted.max()) + 1
        hits, true, said = (
            np.bincount(each, minlength=classes) for each in (truth[truth == predicted], truth, predicted)
        )
        accuracy = (truth == predicted).mean()
    else:
        hits, true, said = (each.sum(axis=0) for each in (truth & predicted, truth, predicted))
        accuracy = (truth == predicted).all(axis=1).mean()
    hits, true, said = (each[true + said > 0] for each in (hits, true, said))
    return {
        "accuracy": float(accuracy),
        "micro_f1": float(2 * hits.sum() / (true.sum() + said.sum())),
        "macro_f1": float(_ratio(2 * hits, true + said).mean()),
        "precision": float(_ratio(hits, said).mean()),
        "recall": float(_ratio(hits, true).mean()),
    }


def purity(table: np.ndarray) -> float:
    """Of a clusters × classes table: the share of rows in their cluster's commonest class."""
    return float(table.max(axis=1).sum() / table.sum())


def clustering(classes: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    table = contingency(clusters, classes)
    return {
        "purity": purity(table),
        "nmi": float(normalized_mutual_info_score(classes, clusters)),
        "ari": float(adjusted_rand_score(classes, clusters)),
        "clustering_accuracy": float((matched_codes(table)[clusters] == classes).mean()),
    }


def matched_codes(table: np.ndarray) -> np.ndarray:
    """A distinct code per cluster: that of its class in the best one-to-one matching, or else a spare one."""
    from scipy.optimize import linear_sum_assignment

    square = np.pad(table, ((0, 0), (0, max(len(table) - table.shape[1], 0))))
    return np.asarray(linear_sum_assignment(square, maximize=True)[1])


def chance_purity(classes: np.ndarray, clusters: np.ndarray, shuffles: int = 20) -> float:
    """The mean purity of the same clusters when the classes are shuffled. It grows with k, as purity does."""
    random = np.random.default_rng(0)
    return float(np.mean([purity(contingency(clusters, random.permutation(classes))) for _ in range(shuffles)]))


def modularity(adjacency: sparse.csr_array, clusters: np.ndarray) -> float:
    """Newman's modularity on a symmetric, weighted adjacency."""
    entries = adjacency.tocoo()
    weights = entries.data.astype(np.float64) / entries.data.sum(dtype=np.float64)
    inside = weights[clusters[entries.row] == clusters[entries.col]].sum()
    return float(inside - np.square(np.bincount(clusters[entries.row], weights)).sum())


def _passing(truth: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many false and how many true rows pass, from none, as the threshold falls to each distinct score."""
    order = np.argsort(scores)[::-1]
    ranked = scores[order]
    ends = np.append(np.flatnonzero(ranked[1:] != ranked[:-1]), len(order) - 1)
    true = np.cumsum(truth[order])[ends]
    return np.append(0, ends + 1 - true), np.append(0, true)


def ranking(truth: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """The area under the ROC curve, and the average precision."""
    false, true = _passing(truth, scores)
    return {
        "auc": float(np.trapezoid(true, false) / (true[-1] * false[-1])),
        "ap": float(np.sum(np.diff(true) * (true[1:] / (true + false)[1:])) / true[-1]),
    }


def roc_points(truth: np.ndarray, scores: np.ndarray, most: int = 400) -> np.ndarray:
    """Rows of (false positive rate, true positive rate), thinned for drawing."""
    curve = np.column_stack(_passing(truth, scores))
    return (curve[np.unique(np.linspace(0, len(curve) - 1, most).round().astype(int))] / curve[-1]).astype(np.float32)


def running_precision(hits: np.ndarray) -> np.ndarray:
    """Precision@k for every k, along the last axis of a ranked array of hits."""
    return np.cumsum(hits, axis=-1) / np.arange(1, hits.shape[-1] + 1)

"""Clustering: k-means on the full vectors, scored against classes and against the graph."""

from functools import partial
from typing import Any

import numpy as np

from nrl_core.backends.fitting import one_fitting_thread, quiet_fitting
from nrl_core.backends.linalg import sample_rows
from nrl_core.base.cores import side_by_side
from nrl_core.base.dataset import Dataset, Split
from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.geometry import for_metric

MOST_FITTED_ROWS = 20_000
MOST_TRIAL_ROWS = 6_000
"""For the fits that only choose k."""
MOST_SILHOUETTE_ROWS = 1_500
MOST_DEFAULT_K = 500
"""k-means and the matching of clusters to classes would take minutes for thousands."""
UNLABELLED_K = (range(2, 11), (12, 15), (20, 25), (32, 40), (50, 64))
"""Each batch is tried only if the best k so far is one of the two largest."""


def by_size(groups: np.ndarray) -> np.ndarray:
    """The same groups, numbered from the largest."""
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[codes].astype(np.int32)


def k_means(vectors: np.ndarray, k: int, starts: int = 10, most_rows: int = MOST_FITTED_ROWS) -> np.ndarray:
    """Cluster numbers, the largest cluster first."""
    from sklearn.cluster import KMeans

    fitted = vectors[sample_rows(len(vectors), most_rows)]

    def fit(starts: int, seed: int) -> Any:
        with one_fitting_thread():
            return KMeans(k, n_init=starts, random_state=seed).fit(fitted)

    with quiet_fitting(), one_fitting_thread():
        models = side_by_side(partial(fit, 1), range(starts)) if len(fitted) < len(vectors) else [fit(starts, 0)]
        found = min(models, key=lambda model: model.inertia_).predict(vectors)
    return by_size(found)


def _silhouette(vectors: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    from sklearn.metrics import silhouette_score

    rows = sample_rows(len(vectors), MOST_SILHOUETTE_ROWS)
    if not 1 < len(np.unique(clusters[rows])) < len(rows):
        return {}
    return {"silhouette": float(silhouette_score(vectors[rows], clusters[rows]))}


def _default_k(data: Dataset, vectors: np.ndarray) -> int:
    """The number of classes or, without labels, the k with the best modularity (for a collection, silhouette)."""
    if data.labels and len(data.labels.names) > 1:
        return min(len(np.unique(data.labels.primary[data.labels.known])), MOST_DEFAULT_K)

    def merit(k: int) -> float:
        clusters = k_means(vectors, k, starts=1, most_rows=MOST_TRIAL_ROWS)
        if data.level == "node" and data.graph.edges:
            return metrics.modularity(data.graph.simple, clusters)
        return _silhouette(vectors, clusters).get("silhouette", -1)

    merits: dict[int, float] = {}
    with quiet_fitting():
        for batch in UNLABELLED_K:
            choices = [k for k in batch if k <= len(vectors)]
            merits |= zip(choices, side_by_side(merit, choices), strict=True)
            if (best := max(merits, key=merits.__getitem__, default=1)) not in list(merits)[-2:]:
                break
    return best


def scored_rows(data: Dataset, split: Split | None, supervised: bool) -> np.ndarray:
    """The rows whose classes judge the clusters: never those that the method learned from."""
    if data.labels is None:
        return np.empty(0, dtype=np.int64)
    return split.test if supervised and split else data.labels.known


def judged(data: Dataset, clusters: np.ndarray, split: Split | None, supervised: bool) -> Record:
    """Any grouping of the rows, scored against the edges and the classes."""
    found, arrays = int(clusters.max()) + 1, {"clusters": clusters}
    has_edges = data.level == "node" and data.graph.edges > 0
    scores = {"modularity": metrics.modularity(data.graph.simple, clusters)} if has_edges else {}
    if data.labels and len(rows := scored_rows(data, split, supervised)):
        classes = data.labels.primary
        scores |= metrics.clustering(classes[rows], clusters[rows])
        table = metrics.contingency(clusters[rows], classes[rows], (found, len(data.labels.names)))
        arrays |= {"cluster_table": table, "cluster_matches": metrics.matched_codes(table), "cluster_rows": rows}
        scores["chance_purity"] = metrics.chance_purity(classes[rows], clusters[rows])
        if split and len(rows := split.validation):
            scores |= metrics.prefixed("validation_", metrics.clustering(classes[rows], clusters[rows]))
    return Record(scores, {"k": found}, arrays)


def cluster(
    data: Dataset, vectors: np.ndarray, metric: str, split: Split | None, supervised: bool, k: int | None = None
) -> Record:
    vectors = for_metric(vectors, metric)
    wanted = k or _default_k(data, vectors)
    clusters = k_means(vectors, min(wanted, len(vectors)), starts=10 if wanted <= 20 else 2)
    record = judged(data, clusters, split, supervised)
    found = record.facts["k"]
    notes: tuple[str, ...] = ()
    if found < wanted:
        notes += (f"k was lowered from {wanted} to {found}, the number of distinct vectors.",)
    if not k and wanted == MOST_DEFAULT_K:
        notes += (f"There are too many classes for a cluster each, so there are {found} clusters.",)
    return Record.merge([record, Record(_silhouette(vectors, clusters), notes=notes)])

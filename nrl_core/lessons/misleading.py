"""Three ways to be fooled: by a projection, by purity, and by a link score whose test edges were trained on."""

from collections import deque

import numpy as np

from nrl_core import catalog
from nrl_core.backends.linalg import sample_rows
from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.cluster import cluster
from nrl_core.evaluation.geometry import centred, spread
from nrl_core.evaluation.links.scorers import make_scorer
from nrl_core.evaluation.splits import split_links
from nrl_core.evaluation.trustworthiness import trustworthiness
from nrl_core.lessons.study import WALKS, Recipe, Study, bundled, flat
from nrl_core.runs import experiment

PROJECTIONS = ("pca", "tsne", "umap")
DIGITS, GROUP_SIZE, WIDENING = 600, 120, 5
KS = (2, 4, 8, 16, 32, 64, 120)
SETTINGS = WALKS | {"p": 1, "q": 1, "dimensions": 32, "walk_length": 20, "window": 5}
PURITY = Recipe("communities", "node2vec", SETTINGS, {"size": 120, "communities": 4, "mixing": 0.25, "degree": 8})
LEAK = Recipe("communities", "node2vec", SETTINGS, {"size": 600, "communities": 4, "degree": 6})
NO_COMMUNITIES = 0.75
"""With four groups, this share of edges between groups is what a random graph has."""


def vectors_of(source: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Vectors and their classes: the digits' pixels, or two tight groups close together and a wide one far away."""
    if source == "digits":
        data = bundled("digits")
        assert data.labels
        rows = sample_rows(data.graph.nodes, DIGITS)
        return np.asarray(data.graph.features)[rows], data.labels.values[rows]
    classes = np.repeat(np.arange(3), GROUP_SIZE)
    vectors = np.random.default_rng(seed).standard_normal((len(classes), 10), dtype=np.float32)
    vectors[classes == 2] *= WIDENING
    vectors[:, :2] += np.array([[0, 0], [0, 12], [50, 30]])[classes]
    return vectors, classes


def widest_to_tightest(points: np.ndarray, classes: np.ndarray) -> float:
    spreads = [spread(points[classes == each]) for each in np.unique(classes)]
    return float(max(spreads) / min(spreads))


def project(source: str, neighbours: int, seed: int = 0) -> Record:
    vectors, classes = vectors_of(source, seed)
    settings = {"pca": {}, "tsne": {"perplexity": neighbours}, "umap": {"neighbours": neighbours}}
    scores, arrays = {"widths": widest_to_tightest(vectors, classes)}, {"classes": classes}
    for name in PROJECTIONS:
        points = deque(catalog.projection(name, settings[name]).steps(vectors, seed), maxlen=1)[0].vectors
        scores[f"{name}_trustworthiness"] = trustworthiness(vectors, points)
        scores[f"{name}_widths"] = widest_to_tightest(points, classes)
        arrays[name] = centred(points)
    return Record(scores, {"explore": Recipe("digits", "node2vec").address | {"view": "tsne"}}, arrays)


def split_finer(seed: int = 0) -> Record:
    """The same vectors cut into more and more clusters."""
    recipe = PURITY.using(seed=seed)
    vectors = recipe.train().vectors
    cuts = [cluster(recipe.dataset, vectors, "cosine", None, supervised=False, k=k) for k in KS]
    arrays = {name: np.array([cut.scores[name] for cut in cuts]) for name in ("purity", "chance_purity", "ari")}
    arrays |= {"clusters": np.stack([cut.arrays["clusters"] for cut in cuts]), "points": flat(vectors)}
    return Record(facts={"explore": recipe.address}, arrays=arrays)


def leak(mixing: float, seed: int = 0) -> Record:
    """The same test pairs, scored by vectors that were trained without them and, wrongly, with them."""
    recipe = LEAK.on(mixing=mixing).using(seed=seed)
    split, scores, arrays = split_links(recipe.dataset.graph, seed), {}, {}
    for name, graph in (("honest", split.graph), ("leaky", recipe.dataset.graph)):
        vectors = experiment.train(recipe.request, graph=graph).vectors
        arrays[name] = make_scorer("cosine", vectors, split.train).pairs(split.test.both)
        scores[name] = metrics.ranking(split.test.truth, arrays[name])["auc"]
    return Record(scores, {"explore": recipe.address}, arrays | {"is_edge": split.test.truth})


PROJECT = Study(project, {"source": ("groups", "digits"), "neighbours": (5, 15, 30, 100)}, quick=False)
SPLIT_FINER = Study(split_finer, {})
LEAKING = Study(leak, {"mixing": (0.05, 0.2, NO_COMMUNITIES)})

"""Four ways to be fooled: by a projection, by purity, by a link test that leaks, and by an honest AUC."""

from collections import deque
from functools import partial

import numpy as np

from nrl_core import catalog
from nrl_core.backends.linalg import sample_rows
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.evaluation import metrics
from nrl_core.evaluation.cluster import cluster
from nrl_core.evaluation.geometry import centred, spread
from nrl_core.evaluation.links.scorers import adamic_adar, cosine_scorer
from nrl_core.evaluation.splits import pair_keys, sample_unlinked, split_links, unlinked_count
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
HUB_NODES, HUB_GROUPS, HUB_EDGES, HUB_MIXING = 600, 12, 2_500, 0.05
LISTED = tuple(range(0, 101, 10))
FALSE_RATES = tuple(tenth / 10 for tenth in range(11))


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
        arrays[name] = cosine_scorer(vectors).pairs(split.test.both)
        scores[name] = metrics.ranking(split.test.truth, arrays[name])["auc"]
    return Record(scores, {"explore": recipe.address}, arrays | {"is_edge": split.test.truth})


def graph_with_hubs(skew: float, seed: int) -> Graph:
    """A degree-corrected planted partition: a group's i-th node draws edges in proportion to 1 / i ** skew."""
    random, size = np.random.default_rng(seed), HUB_NODES // HUB_GROUPS
    appeal = np.arange(1, size + 1) ** -float(skew)
    groups = random.integers(HUB_GROUPS, size=(HUB_EDGES, 2))
    groups[:, 1] = np.where(random.random(HUB_EDGES) < HUB_MIXING, groups[:, 1], groups[:, 0])
    pairs = groups * size + random.choice(size, groups.shape, p=appeal / appeal.sum())
    return Graph(simple_adjacency(pairs, HUB_NODES))


def top_of_list(skew: float, seed: int = 0) -> Record:
    """Cosine and Adamic–Adar, each judged by its AUC and by the hidden edges among its first pairs."""
    split = split_links(graph_with_hubs(skew, seed), seed)
    graph, test = split.graph, split.test
    vectors = experiment.train(LEAK.using(seed=seed).request, graph=graph).vectors
    pairs = sample_unlinked(graph, unlinked_count(graph), np.random.default_rng(seed))
    pairs = pairs[~np.isin(pair_keys(pairs, graph.nodes), pair_keys(split.validation.linked, graph.nodes))]
    is_hidden = np.isin(pair_keys(pairs, graph.nodes), pair_keys(test.linked, graph.nodes))
    scores, arrays = {}, {}
    for name, score in (("cosine", cosine_scorer(vectors).pairs), ("adamic_adar", partial(adamic_adar, graph))):
        scores[f"{name}_auc"] = metrics.ranking(test.truth, values := score(test.both))["auc"]
        arrays[f"{name}_roc"] = np.interp(FALSE_RATES, *metrics.roc_points(test.truth, values).T)
        top = np.argsort(-score(pairs), kind="stable")[: LISTED[-1]]
        arrays[f"{name}_hits"] = np.array([is_hidden[top[:count]].sum() for count in LISTED])
        scores[f"{name}_degree"] = float(np.median(graph.degrees[pairs[top]]))
    facts = {"hidden": len(test.linked), "explore": Recipe("les-miserables", "node2vec").address}
    return Record(scores, facts, arrays)


PROJECT = Study(project, {"source": ("groups", "digits"), "neighbours": (5, 15, 30, 100)}, quick=False)
SPLIT_FINER = Study(split_finer, {})
LEAKING = Study(leak, {"mixing": (0.05, 0.2, NO_COMMUNITIES)})
TOP_OF_LIST = Study(top_of_list, {"skew": (0, 0.8)})

"""What p and q do to the walks on Les Misérables, and to the vectors there and on data made for each."""

import numpy as np
from scipy.sparse import csgraph

from nrl_core.algorithms.walks.node2vec import Node2Vec
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.cluster import k_means
from nrl_core.evaluation.geometry import for_metric
from nrl_core.inside.walk_statistics import mean_distances, visit_shares
from nrl_core.lessons.study import WALKS, Recipe, Study, drawing, flat

STEPS, SAMPLE_WALKS, CLUSTERS = 10, 400, 6
STOPS = (0.0625, 0.25, 1, 4, 16)
RECIPE = Recipe("les-miserables", "node2vec", WALKS | {"dimensions": 16, "walk_length": 40, "window": 5})


def _walks(p: float, q: float, seed: int) -> np.ndarray:
    """Starts × walks × places."""
    from nrl_core.backends.random_walks import Walker

    graph = RECIPE.dataset.graph
    starts = np.repeat(np.arange(graph.nodes), SAMPLE_WALKS)
    return Walker(graph.adjacency, p, q).walks(starts, STEPS + 1, seed).reshape(graph.nodes, SAMPLE_WALKS, -1)


def walk(p: float, q: float, seed: int = 0) -> Record:
    """From every start: where the walks go, how far, and the shares of steps back, sideways and outward."""
    graph, walks = RECIPE.dataset.graph, _walks(p, q, seed)
    hops = csgraph.shortest_path(graph.simple, unweighted=True)
    gaps = hops[walks[..., :-2], walks[..., 2:]]
    return Record(
        {},
        {"explore": RECIPE.using(p=p, q=q, seed=seed).address},
        {
            "kinds": np.column_stack([np.mean(gaps == gap, axis=(1, 2)) for gap in range(3)]),
            "visits": np.array([visit_shares(each, graph.nodes) for each in walks]),
            "distances": np.array(list(map(mean_distances, walks, hops))),
            "plain_distances": np.array(list(map(mean_distances, _walks(1, 1, seed), hops))),
        },
    )


def _clusters(recipe: Recipe) -> np.ndarray:
    return k_means(for_metric(recipe.train().vectors, "cosine"), CLUSTERS)


def group(q: float, seed: int = 0) -> Record:
    """The clusters, beside those of plain walks with another seed, so that chance differences count too."""
    recipe, graph = RECIPE.using(p=1, q=q, seed=seed), RECIPE.dataset.graph
    plain, steered = _clusters(RECIPE.using(p=1, q=1, seed=seed + 1)), _clusters(recipe)
    steered = metrics.matched_codes(metrics.contingency(steered, plain))[steered]
    scores = {
        "modularity": metrics.modularity(graph.simple, steered),
        "plain_modularity": metrics.modularity(graph.simple, plain),
        "agreement": float(np.mean(steered == plain)),
    }
    address = recipe.address | {"view.k": str(CLUSTERS)}
    return Record(scores, {"explore": address}, {"clusters": steered, "plain_clusters": plain})


def demo_recipe(parameter: str) -> Recipe:
    demo = Node2Vec.info.demos[parameter]
    return Recipe(demo.data, "node2vec", demo.settings, demo.data_settings)


def groupings(data: Dataset) -> dict[str, Labels]:
    return {name: each for name, each in {"class": data.labels, **data.columns}.items() if isinstance(each, Labels)}


def turn(parameter: str, value: float, seed: int = 0) -> Record:
    """The picture on the parameter's demo, and how well k-means finds each of the data's groupings (NMI)."""
    recipe = demo_recipe(parameter).using(**{parameter: value}, seed=seed)
    data, vectors, scores = recipe.dataset, recipe.train().vectors, {}
    for name, labels in groupings(data).items():
        clusters = k_means(for_metric(vectors, "cosine"), len(labels.names))
        scores[name] = metrics.clustering(labels.values, clusters)["nmi"]
    return Record(scores, {"explore": recipe.address}, {"points": flat(vectors, drawing(data))})


TURN = Study(turn, {"parameter": ("p", "q"), "value": STOPS})
WALK = Study(walk, {"p": STOPS, "q": STOPS})
GROUP = Study(group, {"q": (0.0625, 0.5, 1, 2, 16)})

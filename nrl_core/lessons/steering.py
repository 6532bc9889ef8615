"""What p and q do to the walks on Les Misérables, and to the clusters of the vectors."""

import numpy as np
from scipy.sparse import csgraph

from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.cluster import k_means
from nrl_core.evaluation.geometry import for_metric
from nrl_core.inside.walk_statistics import mean_distances, visit_shares
from nrl_core.lessons.study import WALKS, Recipe, Study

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
    """From every start: where the walks go, and how far. Over all of them: the share of each kind of step."""
    graph, walks = RECIPE.dataset.graph, _walks(p, q, seed)
    hops = csgraph.shortest_path(graph.simple, unweighted=True)
    gaps = hops[walks[..., :-2], walks[..., 2:]]
    return Record(
        {kind: float(np.mean(gaps == gap)) for gap, kind in enumerate(("back", "around", "outward"))},
        {"explore": RECIPE.using(p=p, q=q, seed=seed).address},
        {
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


WALK = Study(walk, {"p": STOPS, "q": STOPS})
GROUP = Study(group, {"q": (0.0625, 0.5, 1, 2, 16)})

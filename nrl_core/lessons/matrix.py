"""How much of the karate club's adjacency matrix a few dimensions give back."""

import numpy as np

from nrl_core.base.record import Record
from nrl_core.lessons.study import Recipe, Study, drawing
from nrl_core.runs.replay import turned_towards

RECIPE = Recipe("karate", "adjacency", {"epochs": 120, "learning_rate": 0.3})


def factorise(dimensions: int, seed: int = 0) -> Record:
    recipe = RECIPE.using(dimensions=dimensions, seed=seed)
    data, vectors = recipe.dataset, recipe.train().vectors
    graph, products = data.graph, vectors @ vectors.T
    assert data.labels
    adjacency, pairs = graph.simple.toarray(), np.triu_indices(graph.nodes, k=1)
    best = np.argsort(-products[pairs])[: graph.edges]
    # Not centred, unlike PCA: a dot product depends on where the origin is.
    left, lengths, _ = np.linalg.svd(vectors, full_matrices=False)
    return Record(
        {"edges_found": float(adjacency[pairs][best].sum()), "numbers": float(vectors.size)},
        {"explore": recipe.address},
        {
            "adjacency": adjacency,
            "products": products,
            "points": turned_towards(left[:, :2] * lengths[:2], drawing(data)),
            "order": np.argsort(data.labels.values, kind="stable"),
        },
    )


FACTORISE = Study(factorise, {"dimensions": (2, 3, 4, 8)})

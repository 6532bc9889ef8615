"""DeepWalk on the karate club: some of its sentences, and the training to replay."""

import numpy as np

from nrl_core.base.record import Record
from nrl_core.evaluation.cluster import cluster
from nrl_core.lessons.study import WALKS, Recipe, Study
from nrl_core.runs import experiment
from nrl_core.runs.replay import ignore

WALK_LENGTH, SAMPLE_WALKS = 14, 40
RECIPE = Recipe("karate", "deepwalk", WALKS | {"dimensions": 16, "walk_length": WALK_LENGTH, "walks_per_node": 20})


def learn(window: int, seed: int = 0) -> Record:
    from nrl_core.backends.random_walks import Walker

    recipe = RECIPE.using(window=window, seed=seed)
    data, trained = recipe.dataset, experiment.whole_graph_part(recipe.request, ignore)
    starts = np.random.default_rng(seed).integers(data.graph.nodes, size=SAMPLE_WALKS)
    walks = Walker(data.graph.adjacency).walks(starts, WALK_LENGTH, seed)
    walks = np.array(sorted(walks, key=lambda walk: -len(set(walk))))  # The most varied make the clearest examples.
    clusters = cluster(data, trained.arrays["vectors"], "cosine", None, supervised=False)
    return Record.merge([trained, clusters, Record(facts={"explore": recipe.address}, arrays={"walks": walks})])


LEARN = Study(learn, {"window": (1, 2, 3, 5)})

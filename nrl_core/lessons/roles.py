"""node2vec and struc2vec on a graph whose roles repeat in neighbourhoods far apart."""

from nrl_core.backends.linalg import unit_rows
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.cluster import k_means
from nrl_core.lessons.study import WALKS, Recipe, Study, drawing, flat

METHODS = ("node2vec", "struc2vec")
SETTINGS = WALKS | {"dimensions": 16, "walk_length": 40, "window": 5}


def recipe(algorithm: str, noise: float) -> Recipe:
    own = {"layers": 5, "learning_rate": 0.0125} if algorithm == "struc2vec" else {"p": 1, "q": 1}
    return Recipe("mirrored-roles", algorithm, SETTINGS | own, {"copies": 4, "group_size": 6, "noise": noise})


def groupings(data: Dataset) -> dict[str, Labels]:
    copies = data.columns["copy"]
    assert data.labels and isinstance(copies, Labels)
    return {"role": data.labels, "copy": copies}


def compare(noise: float, seed: int = 0) -> Record:
    """How well k-means on each method's vectors recovers the roles, and how well the neighbourhoods (NMI)."""
    scores, arrays = {}, {}
    for name in METHODS:
        training = recipe(name, noise).using(seed=seed)
        data, vectors = training.dataset, unit_rows(training.train().vectors)
        for grouping, labels in groupings(data).items():
            clusters = k_means(vectors, len(labels.names))
            scores[f"{name}_{grouping}"] = metrics.clustering(labels.values, clusters)["nmi"]
        arrays[name] = flat(vectors, drawing(recipe(name, 0).dataset))
    return Record(scores, {"explore": training.address}, arrays)


COMPARE = Study(compare, {"noise": (0, 0.05, 0.1, 0.3)})

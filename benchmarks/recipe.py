"""The notebook that people write today for one picture of a graph, as the page benchmark's peer."""

import random
import time
from dataclasses import dataclass

import networkx as nx
import numpy as np
from gensim.models import Word2Vec
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.metrics import roc_auc_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import normalize

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph
from nrl_core.evaluation.splits import split_links


@dataclass(frozen=True)
class Notebook:
    seconds: float
    drawing_seconds: float
    """The part of `seconds` that NetworkX's spring layout took."""
    scores: dict[str, float]


def _network(graph: Graph) -> nx.Graph:
    return nx.from_scipy_sparse_array(graph.simple)


def _node2vec(network: nx.Graph) -> np.ndarray:
    """With p = q = 1, so the walks can be plain ones."""
    choose, neighbours = random.Random(0), {node: list(network[node]) for node in network}
    walks = []
    for _ in range(10):
        for start in choose.sample(list(network), len(network)):
            walk = [start]
            while len(walk) < 80 and neighbours[walk[-1]]:
                walk.append(choose.choice(neighbours[walk[-1]]))
            walks.append([str(node) for node in walk])
    model = Word2Vec(walks, vector_size=128, window=10, negative=5, epochs=1, sg=1, min_count=0, workers=2, seed=0)
    return model.wv[[str(node) for node in range(len(network))]]


def notebook(data: Dataset) -> Notebook:
    """It has the page's splits, and like the page it clusters and scores links by angle."""
    assert data.labels and data.split
    labels, split, held_out = data.labels.primary, data.split, split_links(data.graph, 0)
    start = time.perf_counter()
    network = _network(data.graph)
    vectors = _node2vec(network)
    TSNE(random_state=0).fit_transform(vectors)
    clusters = KMeans(len(data.labels.names), n_init=10, random_state=0).fit_predict(normalize(vectors))
    classifier = LogisticRegression().fit(vectors[split.train], labels[split.train])
    blind = normalize(_node2vec(_network(held_out.graph)))
    one_end, other_end = blind[held_out.test.both.T]
    scores = {
        "purity": contingency_matrix(labels, clusters).max(axis=0).sum() / len(labels),
        "accuracy": classifier.score(vectors[split.test], labels[split.test]),
        "link_auc": roc_auc_score(held_out.test.truth, (one_end * other_end).sum(axis=1)),
    }
    scored = time.perf_counter()
    nx.spring_layout(network, seed=0)
    end = time.perf_counter()
    return Notebook(end - start, end - scored, scores)

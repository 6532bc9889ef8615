"""Classifies edges by their edge vectors, where edges carry a class."""

import numpy as np

from nrl_core.base.dataset import Labels
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.classify import classify
from nrl_core.evaluation.geometry import centred
from nrl_core.evaluation.links.scorers import EDGE_OPERATORS, edge_vectors
from nrl_core.evaluation.splits import split_labels
from nrl_core.method import Step

MOST_EDGES = 10_000


def classify_edges(graph: Graph, labels: Labels, vectors: np.ndarray, seed: int) -> Record:
    """Learn from half of the labelled edges, with the operator that does best on validation edges."""
    edges = np.sort(np.random.default_rng(seed).permutation(labels.known)[:MOST_EDGES])
    sample = Labels(labels.names, labels.values[edges])
    split = split_labels(sample, 0.5, seed)
    if not len(split.test):
        return Record(notes=("Edge classes were not scored, because no class has two edges.",))
    vectors = centred(vectors)
    scores = {
        name: classify(Step(1, edge_vectors(name, vectors, graph.pairs[edges])), sample, split, refit=True).scores
        for name in EDGE_OPERATORS
    }
    chosen = max(scores, key=lambda name: scores[name].get("validation_accuracy", 0))
    named = metrics.prefixed("edge_", scores[chosen])
    named = {name.replace("edge_validation_", "validation_edge_"): value for name, value in named.items()}
    return Record(named, {"edge_operator": chosen})

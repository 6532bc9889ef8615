"""What the factorisations make of kinds of data that the inherited suite does not try."""

import networkx as nx
import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.backends.linalg import unit_rows
from nrl_core.base.graph import as_csr
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.classify import fit_logistic
from nrl_core.method import Inputs
from tests.support.graphs import communities, dataset

OF_TABLES = ["svd", "nmf", "kmeans", "lda", "plsi"]
WITH_FRAGMENTS = nx.disjoint_union_all([nx.planted_partition_graph(3, 60, 0.12, 0.005, 1), *[nx.path_graph(2)] * 40])
GRAPHS = {
    "sparse": communities([100] * 3, 0.035, 0.002),
    "dense": communities([40] * 3, 0.6, 0.25),
    "small": communities([15] * 3, 0.5, 0.05),
    "unequal": communities([90, 40, 30], 0.15, 0.01),
    "with fragments": dataset(WITH_FRAGMENTS, [*np.repeat([0, 1, 2], 60), *[-1] * 80]),
}
RANDOM = np.random.default_rng(0)
CLASSES = np.arange(90) // 30
WORDS = RANDOM.random((90, 60)) < np.where(np.arange(60) // 20 == CLASSES[:, None], 0.3, 0.02)
FEATURES = {
    "words, some rows empty": as_csr(WORDS * (np.arange(90)[:, None] % 29 > 0)),
    "signed words": as_csr(WORDS * RANDOM.choice([-1, 1], 60)),
    "mixed units": ((np.eye(3)[CLASSES] + RANDOM.normal(0, 0.2, (90, 3))) * [1e-3, -1, 1e8]).astype(np.float32),
}


def lead_over_majority(vectors, classes):
    known = np.flatnonzero(classes >= 0)
    train, test = known[::2], known[1::2]
    model = fit_logistic(unit_rows(vectors)[train], classes[train], 10)
    return model.score(unit_rows(vectors)[test], classes[test]) - np.bincount(classes[test]).max() / len(test)


@pytest.mark.parametrize("name", [*OF_TABLES, "adjacency", "spectral", "tadw", "grarep"])
def test_defaults_find_communities_of_every_kind(name):
    for kind, data in GRAPHS.items():
        assert lead_over_majority(nrl.embed(data, name).vectors, data.labels.values) > 0.2, kind


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", OF_TABLES)
def test_the_feature_matrix_gives_the_classes_where_the_edges_say_nothing(name):
    for kind, features in FEATURES.items():
        data = dataset(nx.empty_graph(90), features=features)
        assert lead_over_majority(nrl.embed(data, name, matrix="features", dimensions=4).vectors, CLASSES) > 0.4, kind
        assert np.isfinite(nrl.embed(data, name, matrix="features", balance=False).vectors).all(), kind


def test_a_missing_matrix_is_refused():
    with pytest.raises(NotApplicableError, match="no node features"):
        nrl.embed(GRAPHS["small"], "nmf", matrix="features")
    with pytest.raises(NotApplicableError, match="no edges"):
        nrl.embed(dataset(nx.empty_graph(4)), "nmf", balance=False)


def test_what_was_changed_is_told():
    graph = dataset(nx.path_graph(90), features=FEATURES["mixed units"]).graph
    *_, last = catalog.algorithm("nmf", {"matrix": "features"}).steps(Inputs(graph), 0)
    assert last.vectors.shape == (90, 3)
    assert "lowered from 16 to 3" in last.notes[0] and "shifted to start at zero" in last.notes[1]


@pytest.mark.filterwarnings("error")
def test_an_exact_fit_is_not_taken_for_a_failure():
    graph = nrl.load("friends").graph
    for seed in range(5):
        *_, last = catalog.algorithm("nmf").steps(Inputs(graph), seed)
        assert 0 <= last.loss < 0.01

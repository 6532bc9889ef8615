"""What every network of whole graphs must do."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from scipy import sparse

from nrl_core import catalog
from nrl_core.algorithms.pooling.shared.collection import Collection
from nrl_core.backends.device import device
from nrl_core.base.graph import as_csr
from nrl_core.method import Examples, Inputs

NETWORKS = [
    ("diffpool", {}),
    ("diffpool", {"levels": 3, "ratio": 0.6, "readout": "max"}),
    ("sortpool", {}),
    ("sagpool", {}),
    ("sagpool", {"architecture": "global", "readout": "mean_and_max"}),
    ("gpool", {}),
    ("gin", {}),
    ("infograph", {"readout": "mean"}),
    ("graph_mlp", {}),
]


def train(graph, name, **settings):
    """The last step, with the graphs' classes alternating."""
    rows = np.arange(graph.rows)
    *_, last = catalog.algorithm(name, {"epochs": 3} | settings).steps(Inputs(graph, 2, Examples(rows, rows % 2)), 0)
    return last


def summaries(encoder, batch):
    with torch.no_grad():
        return encoder.to(device()).eval()(batch).summaries.cpu().numpy()


@pytest.mark.parametrize(("name", "settings"), NETWORKS)
def test_a_graph_gets_one_vector_whatever_its_batch_and_node_order(mixed, name, settings):
    rows, collection = np.arange(mixed.rows), Collection(mixed)
    method, inputs = catalog.algorithm(name, settings), Inputs(mixed, 2, Examples(rows, rows % 2))
    learner = method.learner(collection, inputs) if method.supervised else method.learner(collection)
    list(learner.to(device()).losses())  # Gives the normalisation its statistics.
    model = getattr(learner, "average", learner)
    together = summaries(model.encoder, collection.batch(rows))
    assert len(np.unique(together.round(3), axis=0)) == len(rows)

    alone = np.vstack([summaries(model.encoder, collection.batch(rows[[row]])) for row in rows])
    np.testing.assert_allclose(alone, together, atol=1e-3, rtol=1e-3)

    order = np.lexsort((np.random.default_rng(1).random(mixed.nodes), mixed.graph_index))
    shuffled = replace(mixed, adjacency=as_csr(mixed.adjacency[order][:, order]), features=mixed.features[order])
    reordered = summaries(model.encoder, Collection(shuffled).batch(rows[::-1]))[::-1]
    np.testing.assert_allclose(reordered, together, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(("name", "settings"), NETWORKS)
@pytest.mark.parametrize("batch_size", [4, 64])
def test_awkward_members_train_to_finite_vectors(collect, name, settings, batch_size):
    members = [nx.empty_graph(1), nx.empty_graph(5), nx.star_graph(600), nx.cycle_graph(6), nx.path_graph(6)]
    last = train(collect(members), name, batch_size=batch_size, **settings)
    assert np.isfinite(last.vectors).all()
    assert len(np.unique(last.vectors, axis=0)) >= 3
    assert any("degrees" in note for note in last.notes)


@pytest.mark.parametrize(("name", "settings"), NETWORKS)
def test_a_collection_of_one_node_trains(collect, name, settings):
    assert np.isfinite(train(collect([nx.empty_graph(1)]), name, **settings).vectors).all()


def test_sparse_features_give_the_same_vectors_as_dense_ones(mixed):
    one_hot = np.eye(4, dtype=np.float32)[mixed.features.argmax(axis=1)]
    dense, stored = (train(replace(mixed, features=rows), "gin") for rows in (one_hot, sparse.csr_array(one_hot)))
    np.testing.assert_array_equal(dense.vectors, stored.vectors)


def test_gin_separates_a_pair_that_a_mean_cannot(collect):
    # Six like nodes each, with two neighbours or three. The last graph keeps the features from being constant.
    features = np.eye(2, dtype=np.float32)[[0] * 12 + [1]]
    graph = collect([nx.cycle_graph(6), nx.complete_bipartite_graph(3, 3), nx.empty_graph(1)], features)
    summed, averaged = (train(graph, "gin", aggregation=mode, epochs=30) for mode in ("sum", "mean"))
    assert summed.class_scores.argmax(axis=1).tolist() == [0, 1, 0]
    np.testing.assert_allclose(averaged.vectors[0], averaged.vectors[1], atol=1e-3)


def test_an_atom_unseen_in_training_does_not_throw_its_graph_out_of_the_picture(collect):
    members = [nx.path_graph(size) for size in range(4, 24)]
    kinds = np.random.default_rng(0).integers(2, size=sum(map(len, members)))
    kinds[-1] = 2
    graph, rows = collect(members, np.eye(3, dtype=np.float32)[kinds]), np.arange(19)
    *_, last = catalog.algorithm("gin", {"epochs": 3}).steps(Inputs(graph, 2, Examples(rows, rows % 2)), 0)
    lengths = np.linalg.norm(last.vectors, axis=1)
    assert lengths[-1] < 4 * lengths[:-1].max()


def test_the_baseline_ignores_the_edges(mixed):
    edgeless = replace(mixed, adjacency=as_csr(mixed.adjacency * 0))
    np.testing.assert_array_equal(train(mixed, "graph_mlp").vectors, train(edgeless, "graph_mlp").vectors)


@pytest.mark.parametrize("name", ["sagpool", "gpool"])
@pytest.mark.parametrize("ratio", [0.25, 0.75])
def test_each_level_keeps_the_best_share_of_what_was_left(mixed, name, ratio):
    inside, alive = train(mixed, name, ratio=ratio, levels=3).inside, np.ones(mixed.nodes, bool)
    for level in (1, 2, 3):
        scores, kept = inside[f"score_{level}"], inside[f"kept_{level}"]
        np.testing.assert_array_equal(np.isfinite(scores), alive)
        for member in range(mixed.rows):
            here = mixed.graph_index == member
            assert (kept & here).sum() == np.ceil(ratio * (alive & here).sum())
            assert (scores[alive & here & ~kept] <= scores[kept & here].min()).all()
        alive = kept


def test_sortpool_ranks_each_graph_and_keeps_its_first_nodes(mixed):
    inside = train(mixed, "sortpool", ratio=0.5).inside
    for ranks in np.split(inside["order"], mixed.offsets[1:-1]):
        assert sorted(ranks) == list(range(len(ranks)))
    np.testing.assert_array_equal(inside["kept_1"], inside["order"] < 5)


def test_gpool_declines_to_square_a_huge_star(collect):
    graph = collect([nx.star_graph(6000), nx.path_graph(4)])
    assert "two_hops" in catalog.algorithm("gpool").unfit(graph)
    assert catalog.algorithm("gpool", {"two_hops": False}).unfit(graph) is None
    assert catalog.algorithm("gpool").unfit(collect([nx.path_graph(6000)])) is None


@pytest.mark.parametrize("readout", ["sum", "mean", "max"])
def test_mean_node2vec_reads_out_node2vec(mixed, readout):
    settings = {"dimensions": 16, "walk_length": 10, "walks_per_node": 4, "window": 3, "epochs": 1}
    members = np.split(train(mixed, "node2vec", **settings).vectors, mixed.offsets[1:-1])
    expected = [getattr(nodes, readout)(axis=0) for nodes in members]
    np.testing.assert_allclose(train(mixed, "mean_node2vec", readout=readout, **settings).vectors, expected, atol=1e-5)

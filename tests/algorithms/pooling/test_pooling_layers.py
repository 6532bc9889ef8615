"""The sparse layers against PyTorch Geometric's, or against the same sums done densely."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close
from torch_geometric import nn as pyg
from torch_geometric.utils import to_dense_adj, to_dense_batch

from nrl_core.algorithms.pooling.diffpool.model import DiffPoolEncoder
from nrl_core.algorithms.pooling.gin.model import GINLayer
from nrl_core.algorithms.pooling.gpool.model import ProjectionScore
from nrl_core.algorithms.pooling.infograph.model import jensen_shannon_loss
from nrl_core.algorithms.pooling.sagpool.model import SelfAttentionScore
from nrl_core.algorithms.pooling.shared.collection import DEGREES, Collection, degree_features
from nrl_core.algorithms.pooling.shared.top_k import top_rank
from nrl_core.algorithms.pooling.sortpool.model import SortPoolEncoder


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@pytest.fixture
def batch(mixed):
    return Collection(mixed).batch(np.arange(mixed.rows))


def edges(batch):
    return torch.tensor(np.array(batch.adjacency.nonzero())).long()


def owners(batch):
    return torch.tensor(batch.owners)


def assert_same_with_gradient(ours, theirs, states):
    assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    weights = torch.randn_like(ours)
    gradients = [torch.autograd.grad(result, states, weights, retain_graph=True)[0] for result in (ours, theirs)]
    assert_close(*gradients, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("mode", "pool"), [("sum", pyg.global_add_pool), ("mean", pyg.global_mean_pool), ("max", pyg.global_max_pool)]
)
def test_readouts_match_pyg(batch, mode, pool):
    states = batch.features.requires_grad_()
    assert_same_with_gradient(batch.readout(states, mode), pool(states, owners(batch)), states)


@pytest.mark.parametrize(
    ("name", "loop", "left"), [("convolution", 1, 0.5), ("self_weighted_convolution", 2, 0.5), ("neighbour_mean", 1, 1)]
)
def test_operators_match_their_formulas(batch, name, loop, left):
    states = batch.features.requires_grad_()
    looped = torch.tensor(batch.adjacency.toarray()) + loop * torch.eye(len(states))
    degrees = looped.sum(dim=1)
    dense = (degrees**-left).diag() @ looped @ (degrees ** (left - 1)).diag()
    assert_same_with_gradient(getattr(batch, name) @ states, dense @ states, states)


def test_products_grouped_by_size_match_one_padded_block(batch):
    states = batch.features.requires_grad_()
    left = states[:, :3].sin()
    padded_left, padded_right = (to_dense_batch(rows, owners(batch))[0] for rows in (left, states))
    assert_same_with_gradient(batch.products(left, states)[0], padded_left.mT @ padded_right, states)


def test_one_large_graph_does_not_pad_the_others(collect):
    batch = Collection(collect([nx.path_graph(size) for size in [5, 6, 7, 9, 3000, 14] * 2])).batch(np.arange(12))
    places, _, _ = batch._size_groups
    assert len(places) < 1.1 * len(batch.owners)


def test_gin_layer_matches_pyg(batch):
    ours = GINLayer(4, 8, learn_epsilon=True)
    ours.epsilon.data.fill_(0.3)
    theirs = pyg.GINConv(ours.mlp, eps=0.3)
    states = batch.features.requires_grad_()
    assert_same_with_gradient(ours(batch.neighbour_sum, states), theirs(states, edges(batch)), states)


def test_sagpool_keeps_the_nodes_and_edges_that_pyg_keeps(batch):
    ours, theirs = SelfAttentionScore(4), pyg.SAGPooling(4, 0.5, GNN=pyg.GCNConv)
    theirs.gnn.lin.weight.data, theirs.select.weight.data = ours.theta.weight.data, torch.ones(1, 1)
    scores = ours(batch.convolution, batch.features)
    gates = scores.tanh()
    kept = top_rank(batch, scores, 0.5)
    features, links, _, _, nodes, _ = theirs(batch.features, edges(batch), batch=owners(batch))
    assert kept.tolist() == sorted(nodes.tolist())
    assert_close((batch.features * gates)[nodes], features)
    our_links = kept[edges(batch.keep(kept, features)).numpy()]
    assert sorted(our_links.T.tolist()) == sorted(nodes[links].T.tolist())


def test_gpool_keeps_the_nodes_that_pyg_keeps(batch):
    ours, theirs = ProjectionScore(4), pyg.TopKPooling(4, 0.5, nonlinearity="sigmoid")
    theirs.select.weight.data = ours.p.data.T
    scores = ours(batch.features)
    gates = scores.sigmoid()
    features, *_, nodes, _ = theirs(batch.features, edges(batch), batch=owners(batch))
    assert top_rank(batch, scores, 0.5).tolist() == sorted(nodes.tolist())
    assert_close((batch.features * gates)[nodes], features)


def test_squaring_links_the_kept_nodes_within_two_hops(batch):
    kept = np.flatnonzero(batch.ranks(batch.features[:, 0]) % 2 == 0)
    squared = nx.power(nx.from_scipy_sparse_array(batch.adjacency), 2)
    result = batch.keep(kept, batch.features[kept], two_hops=True).adjacency.toarray()
    np.testing.assert_array_equal(result, nx.to_numpy_array(squared, kept.tolist()))


def test_sortpool_reads_the_sequence_that_pyg_sorts(batch):
    encoder, colours = SortPoolEncoder(4, 8, layers=2, k=9), [batch.features]
    for layer in encoder.layers:
        colours.append((batch.neighbour_mean @ layer(colours[-1])).tanh())
    rows = pyg.SortAggregation(9)(torch.cat(colours[1:], dim=1), owners(batch)).view(len(batch.sizes), 9, -1)
    sequences = encoder.describe(rows).relu() * rows.any(dim=2, keepdim=True)
    assert_close(encoder(batch).summaries, encoder.scan(sequences.mT).flatten(1))


def test_diffpool_coarsens_as_pyg_does_and_its_losses_match_dense_ones(batch):
    encoded = DiffPoolEncoder(4, 8, 2, [5, 2], "sum", link=2, entropy=0.5, smooth=True, balance=True)(batch)
    first, second = encoded.inside["assignment_1"], encoded.inside["assignment_2"]
    shares, mask = to_dense_batch(first, owners(batch))
    adjacency = to_dense_adj(edges(batch), owners(batch))
    coarse = pyg.dense_diff_pool(shares, adjacency, (shares + 1e-20).log(), mask)[1]
    assert_close(encoded.inside["coarse_1"], coarse, atol=1e-4, rtol=1e-4)
    assert_close(encoded.inside["coarse_2"], second.mT @ coarse @ second, atol=1e-4, rtol=1e-4)

    target, norm = adjacency + torch.diag_embed(mask.float()), torch.linalg.matrix_norm
    links = sum((norm(target - s @ s.mT) / norm(target)).mean() for s in (shares, shares @ second))
    entropies = sum(torch.special.entr(s).sum(dim=-1).mean() for s in (first, second))
    assert_close(encoded.penalty, 2 * links + 0.5 * entropies, atol=1e-4, rtol=1e-4)


def test_infograph_loss_matches_the_masked_formula(batch):
    own = functional.one_hot(owners(batch)).bool()
    scores = torch.randn(own.shape)
    bound = (2 * scores[own].sigmoid()).log().mean() + (2 - 2 * scores[~own].sigmoid()).log().mean()
    assert_close(jensen_shannon_loss(scores, owners(batch)), -bound)


def test_degree_features_stay_narrow_and_tell_all_degrees_apart():
    features = degree_features(np.arange(5000))
    assert features.shape[1] == DEGREES + 1
    assert len(np.unique(features, axis=0)) == 5000

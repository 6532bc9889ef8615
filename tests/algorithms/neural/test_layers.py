"""Each layer, and its gradients, against a dense computation or against PyTorch Geometric's."""

from collections import Counter
from copy import deepcopy
from functools import partial
from itertools import permutations

import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn import functional
from torch_geometric.nn import GATConv, GCNConv, SAGEConv

from nrl_core.algorithms.neural.autoencoder.model import RowAutoencoder
from nrl_core.algorithms.neural.dgi.model import Infomax
from nrl_core.algorithms.neural.gae.model import EdgeAutoencoder
from nrl_core.algorithms.neural.gat.kernels import attend_fused
from nrl_core.algorithms.neural.gat.model import SLOPE, GATLayer, attend
from nrl_core.algorithms.neural.gcn.model import GCNLayer, GCNNetwork
from nrl_core.algorithms.neural.graph_unet.model import Coarse
from nrl_core.algorithms.neural.graphsage.model import ConvolutionalSage, LstmSage, MeanSage, PoolingSage
from nrl_core.algorithms.neural.jknet.model import JumpingNetwork
from nrl_core.algorithms.neural.shared.network import Stacking
from nrl_core.algorithms.neural.shared.operators import Sampler, averaging, neighbour_mean, normalised, sample
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import Sparse, dropout_mask
from nrl_core.base.graph import as_csr

NODES = 12


@pytest.fixture(autouse=True)
def seeded_on_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    torch.manual_seed(0)


@pytest.fixture
def adjacency():
    """Weighted and symmetric, and the last node is isolated."""
    random = np.random.default_rng(0)
    upper = np.triu(random.uniform(1, 5, (NODES, NODES)) * (random.random((NODES, NODES)) < 0.3), 1)
    upper[:, -1] = 0
    return as_csr(upper + upper.T)


@pytest.fixture
def rows():
    return torch.randn(NODES, 5, requires_grad=True)


def dense(matrix):
    return torch.tensor(matrix.toarray())


def assert_same_with_gradients(ours, expected, inputs):
    torch.testing.assert_close(ours, expected, atol=1e-5, rtol=1e-4)
    direction = torch.randn_like(ours)
    gradients = [torch.autograd.grad(result, inputs, direction, retain_graph=True) for result in (ours, expected)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_sparse_product(rows):
    matrix = as_csr(sparse.random_array((7, NODES), density=0.2, rng=0))
    assert_same_with_gradients(Sparse.of(matrix) @ rows, dense(matrix) @ rows, [rows])


@pytest.mark.parametrize("rate", [0, 0.1, 0.6, 0.9])
def test_dropout_hides_its_share_and_keeps_the_mean(rate):
    mask = dropout_mask(torch.empty(40_001, 8), rate)
    np.testing.assert_allclose((mask == 0).float().mean(dim=0), rate, atol=0.012)
    assert mask.mean() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
def test_convolution_whatever_the_unit_of_weight(adjacency, rows, unit):
    layer = GCNLayer(5, 3)
    looped = dense(adjacency) / adjacency.data.mean() + torch.eye(NODES)
    scale = looped.sum(dim=1).rsqrt().diag()
    expected = scale @ looped @ scale @ rows @ layer.weight + layer.bias
    ours = layer(rows, Sparse.of(normalised(adjacency * unit)))
    assert_same_with_gradients(ours, expected, [rows, *layer.parameters()])


@pytest.mark.parametrize("heads", [1, 3])
def test_attention(adjacency, rows, heads):
    layer, operator = GATLayer(5, 6, heads, 0.5).eval(), normalised(adjacency)
    edges, outputs = Sparse.of(operator), []
    for head, own in enumerate(torch.arange(6).chunk(heads)):
        messages = rows @ layer.weight[:, own]
        sending, receiving = (messages @ layer.a[own]).T
        scores = functional.leaky_relu(receiving[:, None] + sending[None, :], 0.2)
        attention = scores.masked_fill(dense(operator) == 0, -torch.inf).softmax(dim=1)
        torch.testing.assert_close(layer.attention(rows, edges)[:, head], attention[operator.nonzero()])
        outputs.append(attention @ messages)
    expected = torch.cat(outputs, dim=1) + layer.bias
    assert_same_with_gradients(layer(rows, edges), expected, [rows, *layer.parameters()])


@pytest.mark.parametrize("size", [1, 200])
@pytest.mark.parametrize(("heads", "width"), [(3, 4), (8, 8), (1, 17), (2, 24), (32, 1)])
def test_fused_attention_equals_the_one_for_any_device(adjacency, size, heads, width):
    pattern = Sparse.of(normalised(adjacency)[:7]).pattern
    messages = torch.randn(NODES, heads, width).requires_grad_()
    scores = (size * torch.randn(NODES, 2, heads)).requires_grad_()
    given = messages, scores, dropout_mask(torch.empty(len(pattern.columns), heads), 0.4), pattern
    assert_same_with_gradients(attend_fused(*given, SLOPE), attend(*given), [messages, scores])


def assert_same_as_pyg(ours, theirs, shared, rows, operator, *edges):
    """`shared` gives each of PyG's weights as a view of ours, so that the gradients of both reach ours."""
    torch.nn.init.normal_(ours.bias)
    assert shared.keys() == dict(theirs.named_parameters()).keys()
    expected = torch.func.functional_call(theirs.eval(), shared, (rows, *edges))
    assert_same_with_gradients(ours.eval()(rows, Sparse.of(operator)), expected, [rows, *ours.parameters()])


def edge_index(adjacency):
    return torch.tensor(np.array(adjacency.nonzero())).long()


def test_gcn_equals_pygs(adjacency, rows):
    ours, weights = GCNLayer(5, 3), torch.tensor(adjacency.data / adjacency.data.mean())
    shared = {"lin.weight": ours.weight.T, "bias": ours.bias}
    assert_same_as_pyg(ours, GCNConv(5, 3), shared, rows, normalised(adjacency), edge_index(adjacency), weights)


@pytest.mark.parametrize("heads", [1, 3])
def test_gat_equals_pygs(adjacency, rows, heads):
    ours, theirs = GATLayer(5, 6, heads, 0.5), GATConv(5, 6 // heads, heads, dropout=0.5)
    sending, receiving = ours.a.T.reshape(2, 1, heads, -1)
    shared = {"lin.weight": ours.weight.T, "att_src": sending, "att_dst": receiving, "bias": ours.bias}
    assert_same_as_pyg(ours, theirs, shared, rows, normalised(adjacency), edge_index(adjacency))


def test_graphsage_equals_pygs(adjacency, rows):
    ours = MeanSage(5, 3, 2)
    shared = {"lin_r.weight": ours.weight.T, "lin_l.weight": ours.neighbour_weight.T, "lin_l.bias": ours.bias}
    assert_same_as_pyg(ours, SAGEConv(5, 3), shared, rows, neighbour_mean(adjacency), edge_index(adjacency))


def test_skip_connections_add_the_input_and_normalise(adjacency, rows):
    network, operator = GCNNetwork(5, 4, 2, 2, Stacking(skip=True)), normalised(adjacency)
    expected = rows.detach()
    for layer, skip in zip(network.layers, network.skips, strict=True):
        passed = dense(operator) @ expected @ layer.weight + layer.bias
        expected = functional.layer_norm(passed + expected @ skip.weight, [4]).relu()
    torch.testing.assert_close(network.output(Field.whole(rows.detach().numpy(), operator, 2), False).vectors, expected)


def test_gcn_aggregator(adjacency, rows):
    layer, heard = ConvolutionalSage(5, 3, 2).eval(), dense(adjacency.sign()) + torch.eye(NODES)
    expected = (heard / heard.sum(dim=1, keepdim=True)) @ rows @ layer.weight + layer.bias
    assert_same_with_gradients(layer(rows, Sparse.of(averaging(adjacency.sign()))), expected, [rows, layer.weight])


@pytest.mark.parametrize("kind", [PoolingSage, LstmSage])
def test_pooling_and_lstm_aggregators(adjacency, rows, kind):
    layer, edges = kind(5, 3, NODES).eval(), Sparse.of(averaging(adjacency))
    drawn = sample(edges.pattern.matrix, NODES)
    heard = [layer.message(rows[nodes]) for nodes in np.split(drawn.indices, drawn.indptr[1:-1])]
    summaries = [layer.reader(each)[0][-1] if kind is LstmSage else each.relu().amax(dim=0) for each in heard]
    expected = (
        torch.cat([rows, torch.stack(summaries)], dim=1) @ torch.cat([layer.weight, layer.neighbour_weight])
        + layer.bias
    )
    assert_same_with_gradients(layer(rows, edges), expected, [rows, *layer.parameters()])


def test_neighbours_are_sampled_evenly_without_replacement(adjacency):
    operator, random = averaging(adjacency.sign()), np.random.default_rng(0)
    sampler = Sampler(operator, 3)
    samples = np.array([sampler.draw(random).toarray() for _ in range(600)])
    assert ((samples > 0).sum(axis=2) == np.minimum(np.diff(operator.indptr), 3)).all()
    np.testing.assert_allclose(samples.mean(axis=0), operator.toarray(), atol=0.03)


@pytest.mark.parametrize("combine", ["concat", "max", "lstm"])
def test_jumping_knowledge(adjacency, rows, combine):
    network, operator = JumpingNetwork(5, 4, 2, 3, combine, Stacking(0.5, 0.5)).eval(), normalised(adjacency)
    states = [rows.detach()]
    for layer in network.layers:
        states.append((dense(operator) @ states[-1] @ layer.weight + layer.bias).relu())
    output = network.output(Field.whole(states.pop(0).numpy(), operator, 3), inside=True)
    if combine == "lstm":
        shares = output.inside["layer_attention"]
        torch.testing.assert_close(shares.sum(dim=1), torch.ones(NODES))
        expected = sum(share[:, None] * state for share, state in zip(shares.T, states, strict=True))
    else:
        expected = torch.cat(states, dim=1) if combine == "concat" else torch.stack(states).amax(dim=0)
    torch.testing.assert_close(output.vectors, expected)


def test_coarse_graphs_are_normalised_squares(adjacency):
    graph, expected = Sparse.of(normalised(adjacency)), dense(normalised(adjacency))
    for kept in torch.tensor([11, 0, 3, 4, 7, 9, 2]), torch.tensor([5, 1, 0, 3]):
        graph, square = Coarse(graph.__matmul__, len(expected), kept), (expected @ expected)[kept][:, kept]
        expected = square / torch.outer(square.sum(dim=1), square.sum(dim=1)).sqrt()
        rows = torch.randn(len(kept), 3, requires_grad=True)
        assert_same_with_gradients(graph @ rows, expected @ rows, [rows])


@pytest.mark.parametrize("judged", [NODES, 3])
def test_infomax_loss(adjacency, rows, judged):
    features, operator = rows.detach(), normalised(adjacency)
    model = Infomax(features.numpy(), operator, 4, hops=1, rate=0, judged_share=judged / NODES)
    with torch.random.fork_rng():
        nodes = torch.randperm(NODES)[:judged] if judged < NODES else torch.arange(NODES)
        order = torch.randperm(NODES)
    real, fake = (
        functional.prelu(dense(operator) @ given @ model.weight + model.bias, model.slope)[nodes]
        for given in (features, features[order])
    )
    chances = (torch.cat([real, fake]) @ model.discriminator @ real.mean(dim=0).sigmoid()).sigmoid()
    expected = functional.binary_cross_entropy(chances, (torch.arange(2 * judged) < judged).float())
    assert_same_with_gradients(next(model.losses()), expected, list(model.parameters()))


@pytest.mark.parametrize("variational", [False, True])
def test_graph_autoencoder_loss_on_average(adjacency, rows, variational):
    network = GCNNetwork(5, 4, 6, 2, Stacking())
    field, (first, second) = Field.whole(rows.detach().numpy(), normalised(adjacency), 2), adjacency.nonzero()
    codes, divergence = network(field).detach().expand(4000, -1, -1), 0
    if variational:
        cloud = torch.distributions.Normal(codes[..., :3], codes[..., 3:].exp())
        each = torch.distributions.kl_divergence(cloud, torch.distributions.Normal(0, 1))
        codes, divergence = cloud.sample(), each.sum(dim=2).mean() / NODES
    products = codes @ codes.mT
    near, far = functional.logsigmoid(products[:, first, second]), functional.logsigmoid(-products[:, first])
    model = EdgeAutoencoder(network, field, np.column_stack([first, second]), variational)
    with torch.no_grad():
        ours = np.mean([next(model.losses()) for _ in range(600)])
    assert ours == pytest.approx(float(divergence - near.mean() - far.mean()), rel=0.025)


def test_autoencoder_error_equals_that_of_the_dense_reconstruction(adjacency):
    model, code = RowAutoencoder(adjacency, 3, 2, 0, 0), torch.randn(NODES, 3, requires_grad=True)
    torch.nn.init.normal_(model.last)
    rebuilt = model.decoder[0](code).tanh() @ model.last[:, :-1].T + model.last[:, -1]
    assert_same_with_gradients(
        model.squared_error(code), (rebuilt - dense(adjacency)).square().sum(), [code, model.last]
    )


@pytest.mark.parametrize("kind", [GCNLayer, partial(MeanSage, neighbours=3)])
@pytest.mark.parametrize("training", [False, True])
def test_fixed_features_give_what_any_others_do(adjacency, kind, training):
    layer = kind(8, 2).train(training)
    field = Field.around(np.array([3, 0, 5]), torch.randn(NODES, 8).numpy(), neighbour_mean(adjacency), 2)
    edges, found = field.blocks[0], []
    for rows in (field.features, field.features.clone().requires_grad_()):
        with torch.random.fork_rng():
            found.append(deepcopy(layer)(rows, edges).detach())
    torch.testing.assert_close(*found)
    assert edges.features is field.features and np.diff(edges.pattern.matrix.indptr).max() > 3


def test_every_order_of_a_sample_is_as_likely():
    sampler, random = Sampler(as_csr(np.ones((1, 3))), 2, in_random_order=True), np.random.default_rng(0)
    counts = Counter(tuple(sampler.draw(random).indices) for _ in range(1200))
    assert counts.keys() == set(permutations(range(3), 2)) and all(160 < count < 240 for count in counts.values())

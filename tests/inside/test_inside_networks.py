"""What is shown of a graph network is the trained model's."""

import networkx as nx
import numpy as np
import pytest
import torch

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.algorithms.neural.gat import GAT
from nrl_core.algorithms.neural.jknet.model import JumpingNetwork
from nrl_core.algorithms.neural.shared.network import Stacking
from nrl_core.algorithms.neural.shared.operators import normalised
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.linalg import principal_components
from nrl_core.inside import layers
from nrl_core.inside.attention import TrainedAttention, attention_layers
from nrl_core.runs.replay import ignore, turned_towards
from tests.support import graphs

QUICK = {"epochs": 20, "dimensions": 8}


def method_of(run):
    return catalog.algorithm(run.algorithm, run.parameters)


def test_attention_covers_the_node_and_its_neighbours_and_sums_to_one(trained):
    run = trained("gat", heads=4, **QUICK)
    found = attention_layers(run)
    assert [layer.shares.shape[1] for layer in found] == [4, 1]
    for layer in found:
        for node in range(run.data.graph.nodes):
            own = layer.of(node)
            assert sorted(own.pairs[:, 1]) == sorted([node, *run.data.graph.neighbours(node)])
            np.testing.assert_allclose(own.shares.sum(axis=0), 1, atol=1e-5)


def test_the_attention_shown_is_what_made_the_vectors(trained):
    """The vectors are the hidden layer averaged by the last attention, so undoing it must give that layer's picture."""
    run = trained("gat", heads=4, weight_decay=0, dropout=0, **QUICK)

    def misfit(operator):
        hidden = np.linalg.lstsq(operator.toarray().astype(float), run.vectors)[0]
        points, saved = principal_components(hidden, 2)[0], run.inside["layer_points"][0].astype(float)
        return np.abs(turned_towards(points / np.abs(points).max(), saved) - saved).max()

    first, last = attention_layers(run)
    assert misfit(last.operator) < 0.01 and misfit(first.operator) > 0.05


def test_entropy_in_bits():
    pairs = np.array([[0, 0], [0, 1], [0, 2], [0, 3]])
    assert TrainedAttention(pairs, np.array([[0.25, 1]] + [[0.25, 0]] * 3)).entropies == pytest.approx([2, 0])


def test_the_choosiest_node_has_neighbours_enough_to_show():
    pairs = np.column_stack([np.repeat([0, 1, 2], [2, 5, 5]), np.full(12, 3)])
    shares = np.array([1, 0, *[0.2] * 5, 0.6, *[0.1] * 4])
    assert TrainedAttention(pairs, shares[:, None]).choosiest == 2


def test_each_head_is_seen_to_take_one_kind_of_neighbour():
    run = nrl.run("friends-and-rivals", "gat", tasks=[], heads=2, **GAT.info.demos["heads"].settings)
    (layer,) = attention_layers(run)
    own = layer.of(layer.choosiest)
    assert (
        run.data.display_names[layer.choosiest].startswith("Person") and own.dividing_column(run.data.columns) == "kind"
    )
    shares = own.by_kind(run.data.columns["kind"])
    assert sorted(shares.argmax(axis=1)) == [1, 2] and shares.max(axis=1).min() > 0.85
    assert TrainedAttention(own.pairs, own.shares[:, [0, 0]]).dividing_column(run.data.columns) is None


def test_the_receptive_field_is_a_row_of_the_operators_power(trained):
    run = trained("gcn", layers=3, **QUICK)
    network, operator = nx.from_scipy_sparse_array(run.data.graph.simple), normalised(run.data.graph.simple).toarray()
    fields = layers.receptive_fields(layers.operators(run, method_of(run), 3), 7)
    assert len(fields) == 3
    for depth, reach in enumerate(fields, start=1):
        assert reach.nodes.tolist() == sorted(nx.ego_graph(network, 7, depth))
        row = np.linalg.matrix_power(operator, depth)[7]
        np.testing.assert_allclose(reach.shares, row[reach.nodes] / row.sum(), rtol=1e-4)


def test_a_sample_is_bounded_at_a_hub_and_differs_between_draws():
    graph = graphs.dataset(nx.wheel_graph(200)).graph
    operator = catalog.algorithm("graphsage").operator(graph)
    (first, second), (other, _) = (layers.sampled_hops(operator, 0, 2, 5, seed) for seed in (0, 1))
    assert len(set(first[:, 1])) == 5 and set(first[:, 1]) != set(other[:, 1])
    assert set(second[:, 0]) == {0, *first[:, 1]} and np.bincount(second[:, 0]).max() <= 5
    assert operator[second[:, 0], second[:, 1]].all()


def test_layer_by_layer_shows_smoothing(trained):
    run = trained("gcn", layers=12, epochs=0, dimensions=8)
    found = layers.layer_by_layer(run, method_of(run)).work(ignore).arrays
    assert found["points"].shape == (13, 36, 2)  # The input, eleven hidden layers and the vectors.
    assert found["likeness"][0] < 0.8 and found["likeness"][-1] > 0.95


@pytest.mark.parametrize("combine", ["concat", "max"])
def test_a_silent_layer_gets_no_weight(combine):
    graph = graphs.dataset(nx.cycle_graph(8)).graph
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = JumpingNetwork(8, 16, 3, 3, combine, Stacking()).eval().requires_grad_(False)
    network.layers[2].bias -= 100
    shares = network.workings(Field.whole(np.eye(8, dtype=np.float32), normalised(graph.simple), 3))["layer_attention"]
    np.testing.assert_allclose(shares.sum(dim=1), 1, atol=1e-5)
    assert shares[:, 2].max() < 1e-6 < shares[:, :2].min()


def test_dgi_learns_to_tell_real_from_corrupted(trained):
    early, late = (trained("dgi", epochs=epochs, dimensions=32, learning_rate=0.01) for epochs in (1, 80))
    gaps = [np.subtract(*run.inside["realness"].mean(axis=1)) for run in (early, late)]
    assert abs(gaps[0]) < 0.1 and gaps[1] > 0.4

"""What lessons 6 and 7 say is what their trainings show."""

from dataclasses import replace

import numpy as np
import pytest

from nrl_core.base.graph import as_csr
from nrl_core.lessons import attention, depth
from nrl_core.runs import experiment

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("seed", range(3))
def test_a_deep_gcn_blurs_the_nodes_and_jknet_does_not(seed):
    found = depth.deepen((2, 16), seed).arrays
    two, deep = found["gcn_accuracy"]
    assert two > 0.85 and deep < 0.5
    assert found["gcn_likeness"][-1] > 0.95 and found["jknet_likeness"][-1] < 0.9
    assert found["jknet_accuracy"][-1] > 0.8
    assert found["differences"][0] > 0.2 and found["differences"][-1] < 0.01


def test_it_is_the_averaging_that_blurs_them():
    request = depth.recipe("gcn", 16).request
    assert request.method.weight_decay == request.method.dropout == request.method.input_dropout == 0
    graph = request.data.graph
    apart = replace(graph, adjacency=as_csr(graph.adjacency * 0))
    linked, alone = (experiment.train(request, graph=each).inside["layer_likeness"] for each in (graph, apart))
    assert linked[0] < linked[1] < 0.9 and linked[-4:].mean() > 0.95 > 0.8 > alone[-4:].mean()


def test_a_second_head_lifts_accuracy_and_each_takes_one_kind_of_neighbour():
    gains = []
    for seed in range(5):
        one, two = attention.attend(1, seed), attention.attend(2, seed)
        gains.append(two.scores["accuracy"] - one.scores["accuracy"])
        classes = attention.RECIPE.dataset.labels.values[: len(two.arrays["points"])]
        sorted_by_one, sorted_by_two = (
            np.mean((np.sign(each.arrays["points"]) == np.sign(attention.CORNERS[classes])).all(axis=1))
            for each in (one, two)
        )
        assert sorted_by_one < 0.75 and sorted_by_two > 0.85
        _, on_friends, on_rivals = two.arrays["shares"].T
        assert min(on_friends.max(), on_rivals.max()) > 0.85
    assert np.mean(gains) > 0.25
    for head in two.arrays["attention"].T:
        np.testing.assert_allclose(np.bincount(two.arrays["receivers"], head), 1, atol=1e-5)

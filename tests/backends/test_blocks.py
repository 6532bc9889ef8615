"""Training in blocks of rows. The blocks are made tiny, so that a small graph has many."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

import nrl_core as nrl
from nrl_core.backends import blocks, dropout_kernel, sparse, training
from nrl_core.base import cores
from nrl_core.runs import experiment
from nrl_core.runs.request import Request


@pytest.fixture
def cut_small(monkeypatch):
    """Call it to start cutting. It returns a count of the pieces that each kind of work was cut into."""

    def start():
        pieces, side_by_side = Counter(), cores.side_by_side

        def counted(work, given):
            pieces[work.__qualname__.partition(".")[0]] += len(given := list(given))
            return side_by_side(work, given)

        monkeypatch.setattr(cores, "side_by_side", counted)
        for module in (blocks, sparse, dropout_kernel):
            monkeypatch.setattr(module, "BLOCK_VALUES", 200)
        monkeypatch.setattr(sparse, "BLOCK_WORK", 100)
        monkeypatch.setattr(training, "LEAST_NODES_IN_BLOCKS", 0)
        return pieces

    return start


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        ("gcn", {"skip": True}),
        ("gcn", {"input_dropout": 0}),
        ("gat", {"heads": 2}),
        ("graphsage", {"neighbours": 3, "input_dropout": 0}),
        ("graphsage", {"aggregator": "pool", "loss": "unsupervised"}),
        ("jknet", {}),
        ("dgi", {}),
        ("gae", {}),
        ("gatv2", {"heads": 2}),
    ],
)
def test_any_number_of_cores_gives_the_same_numbers_and_nearly_the_uncut_ones(
    algorithm, settings, cut_small, monkeypatch
):
    data = nrl.load("karate")
    features = np.random.default_rng(0).standard_normal((34, 12), dtype=np.float32)
    data = replace(data, graph=replace(data.graph, features=features))
    request = Request.checked(data, algorithm, {"epochs": 3, "dimensions": 16, "start_from": "features"} | settings)
    uncut, pieces, found = experiment.train(request), cut_small(), []
    for count in (1, 3):
        monkeypatch.setattr(cores, "_allowance", lambda count=count: count)
        found.append(experiment.train(request))
    assert pieces["_product"] > 20 and pieces["side_by_side"] > 20
    assert np.array_equal(found[0].vectors, found[1].vectors) and found[0].loss == found[1].loss
    assert found[0].loss == pytest.approx(uncut.loss, rel=1e-4)
    np.testing.assert_allclose(found[0].vectors, uncut.vectors, atol=2e-3)


@pytest.mark.parametrize(
    "operation",
    [
        lambda x: x + x[0],
        lambda x: x * x[:, :1],
        lambda x: x[:, None] * x[:, :, None],
        lambda x: x[:7, :7, None, None] + x[:60],
        lambda x: x.T.exp().T.view(-1),
        lambda x: x.clone().mul_(x[1]).relu_(),
        lambda x: torch.where(x > 0, x, 2).double(),
        lambda x: x.frexp()[0].detach() + x,
        lambda x: torch.addmm(x, x, x[:8], beta=2),
        lambda x: torch.addmm(x[0], x, x[:8]),
        lambda x: torch.addmm(x[:8], x.T, x),
        lambda x: x[:3] @ x.T,
        lambda x: x.index_select(0, torch.arange(99, -1, -1)),
        lambda x: x.index_select(1, torch.arange(200) % 8),
    ],
)
def test_operations_and_their_gradients_keep_their_meaning(operation, cut_small):
    def evaluated():
        result = operation(rows)
        return result, *torch.autograd.grad(result.square().sum(), rows)

    rows = torch.randn(101, 8, generator=torch.Generator().manual_seed(0), requires_grad=True)
    expected, threads = evaluated(), torch.get_num_threads()
    cut_small()
    with blocks.torch_in_blocks():
        torch.testing.assert_close(evaluated(), expected, rtol=1e-4, atol=1e-3)
    assert torch.get_num_threads() == threads

"""The training loop."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import sparse

from nrl_core.backends.training import Learner, Output, fit
from nrl_core.base.graph import Graph, as_csr
from nrl_core.errors import TrainingError
from nrl_core.method import MAX_STEPS, Examples, Inputs

GRAPH = Graph(as_csr(sparse.eye_array(1)))


class Slope(Learner):
    """A weight that climbs by the learning rate each epoch. Class 1 scores best when it is at 1."""

    def __init__(self, loss=lambda weight: -weight.sum()):
        super().__init__()
        self.weight, self.unused, self.loss = torch.nn.Parameter(torch.zeros(1, 1)), torch.nn.Linear(1, 1), loss

    def losses(self):
        yield self.loss(self.weight)

    def output(self, *, inside=False):
        return Output(self.weight, torch.cat([(self.weight - 1).abs(), torch.ones_like(self.weight)], dim=1))


def weights(steps):
    return np.array([step.vectors.item() for step in steps])


def test_the_updates_are_adams():
    def loss(weight):
        return (weight - 2).square().sum()

    weight, expected = torch.zeros(1, requires_grad=True), [0]
    optimiser = torch.optim.Adam([weight], lr=0.3, weight_decay=0.5)
    for _ in range(20):
        optimiser.zero_grad()
        loss(weight).backward()
        optimiser.step()
        expected.append(weight.item())
    steps = fit(lambda: Slope(loss), Inputs(GRAPH), 0, epochs=20, learning_rate=0.3, weight_decay=0.5)
    np.testing.assert_allclose(weights(steps), expected, atol=1e-5)


@pytest.mark.parametrize(("warm_up", "best"), [(0, 10), (14, 15)])
def test_the_result_is_the_best_validated_epoch(warm_up, best):
    inputs = Inputs(GRAPH, 2, validation=Examples(np.array([0]), np.array([1])))
    steps = list(fit(Slope, inputs, 0, epochs=100, learning_rate=0.1, warm_up=warm_up))
    assert len(steps) == MAX_STEPS + 1
    assert (steps[0].progress, steps[-1].progress) == (0, 1)
    assert weights(steps)[-1] == pytest.approx(best / 10, abs=1e-4)
    assert f"epoch {best} of 100" in steps[-1].notes[0]


def test_smoothing_shows_a_running_mean_and_leaves_the_training_alone():
    steps = list(fit(Slope, Inputs(GRAPH), 0, epochs=60, learning_rate=1, smoothing=0.75))
    assert steps[-1].loss == pytest.approx(-59, abs=0.01)
    assert weights(steps)[-1] == pytest.approx(60 - 0.75 / 0.25, abs=0.01)


def test_a_loss_that_is_not_finite_is_an_error():
    with pytest.raises(TrainingError, match="learning rate"):
        list(fit(lambda: Slope(lambda weight: weight.log().sum()), Inputs(GRAPH), 0, epochs=3, learning_rate=0.1))


def test_runs_share_no_randomness_with_each_other_or_the_caller():
    def noisy(seed):
        return fit(lambda: Slope(lambda w: (w * torch.randn(())).sum()), Inputs(GRAPH), seed, epochs=9, learning_rate=1)

    alone, state = weights(noisy(0)), torch.get_rng_state()
    same, other = map(weights, zip(*zip(noisy(0), noisy(1), strict=True), strict=True))
    assert np.array_equal(same, alone) and not np.array_equal(other, alone)
    assert torch.equal(torch.get_rng_state(), state)


def test_training_imports_neither_the_compiler_nor_pyg():
    code = (
        "import sys, nrl_core as nrl; nrl.embed(nrl.load('karate'), 'gcn', epochs=2);"
        "assert not {'torch._dynamo', 'torch_geometric'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

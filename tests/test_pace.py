"""The time left, against work whose true end is known."""

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core.base.progress import Pace
from nrl_core.runs import experiment
from nrl_core.runs.request import Request


def told(times, progress):
    pace = Pace()
    return [pace.seconds_left(done, now) for now, done in zip(times, progress, strict=True)]


def test_a_slow_start_drops_out():
    """Three seconds go on the first 2%, as when kernels are loaded."""
    times = np.arange(0, 13, 0.2)
    left = told(times, np.interp(times, [0, 3, 13], [0.001, 0.02, 1]))
    assert left[0] is None
    assert left[31:] == pytest.approx(13 - times[31:], rel=0.05)


def test_it_counts_down_between_seldom_steps_and_says_nothing_once_overdue():
    times = np.arange(0, 110.0)
    left = told(times, np.minimum(times // 10, 9) / 10)
    assert left[:20] == [None] * 20
    assert left[20:100] == pytest.approx(100 - times[20:100])
    assert left[101:] == [None] * 9


def test_scoring_is_a_smaller_share_of_a_longer_training():
    data = nrl.load("karate")
    brief, long = (Request.checked(data, "node2vec", {"epochs": epochs}) for epochs in (1, 20))
    assert 1 - experiment.training_share(long) < (1 - experiment.training_share(brief)) / 5

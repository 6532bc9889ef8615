"""A caller's changes to a loaded data set reach only the runs that follow them."""

import numpy as np

from nrl_core.datasets import load


def test_a_copy_has_the_digest_and_the_degrees_of_its_present_arrays():
    data = load("karate")
    before, digest, degrees = data.copy(), data.digest, data.graph.degrees.sum()
    np.random.default_rng(0).shuffle(data.labels.values)
    assert data.copy().digest != digest
    data.graph.adjacency[0, 1] = data.graph.adjacency[1, 0] = 0
    assert data.copy().graph.degrees.sum() == degrees - 2
    assert before.digest == digest == load("karate").digest

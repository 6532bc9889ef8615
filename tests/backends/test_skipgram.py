"""The skip-gram kernel against the same updates written densely."""

import heapq

import numpy as np
import pytest
from scipy.special import expit, log_expit

from nrl_core.algorithms.walks.deepwalk.hierarchical_softmax import HierarchicalSoftmax
from nrl_core.backends.random_walks import END
from nrl_core.backends.sampling import stream
from nrl_core.backends.simd import TILE
from nrl_core.backends.skipgram.model import SkipGram
from nrl_core.backends.skipgram.objectives import NegativeSampling
from nrl_core.backends.skipgram.schedule import train
from nrl_core.errors import TrainingError

NODES = 24
FREQUENCIES = np.arange(1, NODES + 1) ** 3
RATE = 0.04


def scrambled(objective, dimensions, **options):
    model = SkipGram(NODES, dimensions, objective, seed=0, **options)
    random = np.random.default_rng(0)
    for matrix in (model.vectors, model.contexts):
        matrix[:] = random.normal(0, 1.3 * dimensions**-0.25, matrix.shape)
    return model


def dense_pass(model, vectors, contexts, walk, asked):
    """Gradient descent with a window of 1, a window and a tile of targets at a time. Returns the loss per pair."""
    loss = pairs = 0
    for place in range(len(walk)):
        near = walk[max(place - 1, 0) : place] + ([] if model.forward else walk[place + 1 : place + 2])
        if not near:
            continue
        pairs += 1 if model.cbow else len(near)
        mean = vectors[near].mean(axis=0, keepdims=True)
        moved = mean.copy()
        for rows, signs in zip(*(part[place].reshape(-1, TILE) for part in asked), strict=True):
            rows, signs = rows[signs != 0], signs[signs != 0]
            inputs, outputs = moved.copy() if model.cbow else vectors[near], contexts[rows]
            margins = inputs @ outputs.T * signs
            loss -= log_expit(margins).sum()
            errors = RATE * signs * expit(-margins)
            np.add.at(*((moved, [0]) if model.cbow else (vectors, near)), errors @ outputs)
            np.add.at(contexts, rows, errors.T @ inputs)
        np.add.at(vectors, near, moved - mean)
    return loss / pairs


@pytest.mark.parametrize("dimensions", [2, 16, 100])
@pytest.mark.parametrize("options", [{}, {"cbow": True}, {"forward": True}, {"tied": True}], ids=str)
@pytest.mark.parametrize("negatives", [1, 5, 14, None])
def test_updates_and_loss_match_a_dense_computation(dimensions, options, negatives):
    objective = NegativeSampling(FREQUENCIES, negatives) if negatives else HierarchicalSoftmax(FREQUENCIES)
    model = scrambled(objective, dimensions, window=1, **options)
    vectors = model.vectors.astype(float)
    contexts = vectors if options.get("tied") else model.contexts.astype(float)
    walk = [3, 7, 3, 23, 0, 0, 22, 9]
    batch = model.prepare(np.array([[*walk, END, END]], np.int32), seed=0)
    loss, pairs = model.learn(batch, RATE, RATE)
    expected = dense_pass(model, vectors, contexts, walk, (batch.targets, batch.signs))
    np.testing.assert_allclose(model.vectors, vectors, atol=5e-5)
    np.testing.assert_allclose(model.contexts, contexts, atol=5e-5)
    assert loss / pairs == pytest.approx(expected, rel=1e-4)


def test_a_wide_window_weighs_a_pair_by_its_nearness():
    """At a tiny rate the passes add up to the gradient, in which a pair d apart counts (window + 1 - d) / window."""
    window, passes, rate = 4, 4000, 1e-7
    objective = HierarchicalSoftmax(FREQUENCIES)
    model = scrambled(objective, 32, window=window)
    model.vectors[:] = 0
    walk = np.array([5, 1, 20, 1, 8, 13, 23, 2, 17], np.int32)
    rows, signs = objective.targets(walk, stream(0))
    pull = np.einsum("ts,tsd->td", signs / 2, np.vstack([model.contexts, np.zeros(32)])[rows])
    apart = abs(np.subtract.outer(np.arange(len(walk)), np.arange(len(walk))))
    expected = np.zeros((NODES, 32))
    np.add.at(expected, walk, (np.maximum(window + 1 - apart, 0) / window * (apart > 0)) @ pull)
    model.learn(model.prepare(np.tile(walk, (passes, 1)), seed=0), rate, rate)
    assert np.linalg.norm(model.vectors / (passes * rate) - expected) < 0.03 * np.linalg.norm(expected)


def test_negatives_follow_frequency_to_the_three_quarters_and_spare_the_node_itself():
    rows, signs = NegativeSampling(FREQUENCIES, 5).targets(np.full(40_000, 20, np.int32), stream(0))
    assert (rows[:, 0] == 20).all() and (signs[:, 0] == 1).all()
    expected = FREQUENCIES**0.75 / (FREQUENCIES**0.75).sum()
    expected[20] = 0
    np.testing.assert_allclose(np.bincount(rows[signs == -1], minlength=NODES) / 200_000, expected, atol=0.003)


def test_the_tree_is_a_softmax_with_huffmans_code_length():
    rows, signs = HierarchicalSoftmax(FREQUENCIES).targets(np.arange(NODES, dtype=np.int32), stream(0))
    scores = np.random.default_rng(0).normal(size=NODES + 1)
    assert np.where(signs, expit(signs * scores[rows]), 1).prod(axis=1).sum() == pytest.approx(1)
    heap, shortest = sorted(FREQUENCIES), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        shortest += merged
        heapq.heappush(heap, merged)
    assert abs(signs).sum(axis=1) @ FREQUENCIES == shortest


def test_vectors_that_overflow_stop_the_training():
    model = scrambled(NegativeSampling(FREQUENCIES, 5), 16, window=2)
    model.contexts[:] = np.inf
    with pytest.raises(TrainingError, match="learning rate"):
        list(train(model, [np.array([[0, 1, 2]], np.int32)], 1, RATE, seed=0))

"""The matrices on show are the ones that were factorised, and their product is the method's own."""

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.inside import matrices
from nrl_core.inside.targets import reconstruction
from nrl_core.method import Trained
from nrl_core.runs.replay import ignore
from tests.support import graphs


def whole(run, power=1):
    method, rows = catalog.algorithm(run.algorithm, run.parameters), np.arange(len(run.vectors))
    fit = reconstruction(method, Trained(run.data.graph, run.vectors, run.inside, 0), power - 1)
    return fit.target(rows), fit.rebuilt(rows)


def last_loss(run):
    return run.record.arrays["losses"][-1, 1]


@pytest.mark.parametrize("matrix", ["adjacency", "features"])
@pytest.mark.parametrize("name", ["svd", "nmf", "kmeans"])
def test_the_difference_is_the_methods_own_loss(trained, name, matrix):
    run = trained(name, dimensions=3, matrix=matrix)
    assert np.square(np.subtract(*whole(run))).sum() == pytest.approx(last_loss(run), rel=0.01)


def test_so_it_is_for_adjacency_factorisation_and_the_autoencoder(trained):
    run = trained("adjacency", dimensions=3)
    assert np.square(np.subtract(*whole(run))).sum() == pytest.approx(last_loss(run), rel=0.01)
    run = trained("autoencoder", dimensions=3, layers=2, noise=0, epochs=200)
    assert np.square(np.subtract(*whole(run))).sum() / 36 == pytest.approx(last_loss(run), rel=0.1)


@pytest.mark.parametrize("name", ["plsi", "lda"])
def test_topic_models_compare_distributions(trained, name):
    run = trained(name, dimensions=3)
    target, rebuilt = whole(run)
    for each in (target, rebuilt, matrices.memberships(run.vectors)):
        np.testing.assert_allclose(each.sum(axis=1), 1, atol=1e-4)
    is_same_community = np.equal(*np.meshgrid(run.data.labels.values, run.data.labels.values))
    assert (rebuilt * is_same_community).sum(axis=1).mean() > 0.6


def test_grarep_with_room_for_everything_rebuilds_each_length_exactly(trained):
    run = trained("grarep", window=2, dimensions=72)
    one, two = whole(run, 1), whole(run, 2)
    np.testing.assert_allclose(*one, atol=0.02)
    np.testing.assert_allclose(*two, atol=0.02)
    assert np.abs(one[0] - two[0]).max() > 0.5


def test_tadw_rebuilds_the_mean_of_the_walks_powers(trained):
    run = trained("tadw", dimensions=8, window=3, penalty=0.01)
    target, rebuilt = whole(run)
    step = run.data.graph.adjacency.toarray() / run.data.graph.degrees[:, None]
    np.testing.assert_allclose(target, (step + step @ step + step @ step @ step) / 3, atol=1e-6)
    assert np.corrcoef(target.ravel(), rebuilt.ravel())[0, 1] > 0.5


def test_a_large_matrix_is_averaged_in_blocks_that_show_its_clusters():
    data = graphs.communities([150, 150], 0.1, 0.005)
    run = nrl.run(data, "adjacency", tasks=[], dimensions=2)
    method, clusters = catalog.algorithm("adjacency", run.parameters), data.labels.values
    found = matrices.side_by_side(run, method, clusters, 9, is_local=False).work(ignore)
    assert found.facts["block"] == 3 and clusters[found.arrays["rows"]].tolist() == [0] * 50 + [1] * 50
    for name in ("target", "rebuilt"):
        quarters = found.arrays[name].reshape(2, 50, 2, 50).mean(axis=(1, 3))
        np.testing.assert_allclose(quarters, [[0.1, 0.005], [0.005, 0.1]], atol=0.02)

    near = matrices.side_by_side(run, method, clusters, 9, is_local=True).work(ignore).arrays
    assert {9, *data.graph.neighbours(9)} <= set(near["rows"])
    assert np.array_equal(near["target"], data.graph.adjacency[near["rows"]][:, near["rows"]].toarray())

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import manifold

from nrl_core.backends import neighbours
from nrl_core.backends.neighbours import nearest
from nrl_core.evaluation import trustworthiness as trust
from nrl_core.projections.shared.nearest_neighbours import nearest_by_cells

VECTORS = np.random.default_rng(0).standard_normal((701, 8)).astype(np.float32) + 1
SCORES = {
    "euclidean": cdist(VECTORS, VECTORS),
    "cosine": 1 - cdist(VECTORS, VECTORS, "cosine"),
    "dot": VECTORS @ VECTORS.T,
}


@pytest.mark.parametrize("k", [1, 5, 200])
@pytest.mark.parametrize("metric", SCORES)
def test_nearest_equals_a_full_sort(metric, k, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_ENTRIES", 70_000)
    sign = 1 if metric == "euclidean" else -1
    expected = sign * np.sort(sign * SCORES[metric] + np.diag(np.full(701, np.inf)), axis=1)[:, :k]
    indices, scores = nearest(VECTORS, k, metric=metric)
    np.testing.assert_allclose(scores, expected, atol=1e-4)
    np.testing.assert_allclose(np.take_along_axis(SCORES[metric], indices, axis=1), expected, atol=1e-4)
    np.testing.assert_array_equal(nearest(VECTORS, 1, metric=metric, rows=[700, 3])[0], indices[[700, 3], :1])


@pytest.mark.parametrize("metric", SCORES)
def test_among_equal_vectors_a_row_is_not_its_own_neighbour(metric):
    indices, scores = nearest(np.zeros((4, 5)), 10, metric=metric)
    assert np.sort(indices).tolist() == [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    assert not scores.any()


def test_cells_find_nearly_all_neighbours_even_beside_a_crowd_of_duplicates():
    vectors = np.vstack([np.random.default_rng(0).standard_normal((9000, 6)), np.full((3100, 6), 9)]).astype(np.float32)
    found, distances = nearest_by_cells(vectors, 10)
    _, exact = nearest(vectors, 10, rows=np.arange(0, len(vectors), 20))
    assert np.isclose(distances[::20], exact, atol=0.02).mean() > 0.97
    assert (found != np.arange(len(vectors))[:, None]).all()


def test_trustworthiness_is_that_of_scikit_learn_and_a_sample_comes_close(monkeypatch):
    expected = manifold.trustworthiness(VECTORS, VECTORS[:, :2], n_neighbors=10)
    assert trust.trustworthiness(VECTORS, VECTORS[:, :2]) == pytest.approx(expected, abs=1e-6)
    monkeypatch.setattr(trust, "COMPARED_PAIRS", 0)
    assert trust.trustworthiness(VECTORS, VECTORS[:, :2]) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("rows", [1, 2, 3, 30])
def test_any_picture_of_equal_vectors_is_faithful(rows):
    assert trust.trustworthiness(np.ones((rows, 4)), VECTORS[:rows, :2]) == 1

import numpy as np
import pytest
from sklearn.decomposition import PCA

from nrl_core.backends import linalg
from nrl_core.backends.linalg import principal_components


def cloud(rows, width, seed=0):
    random = np.random.default_rng(seed)
    strong = (random.standard_normal((rows, 4)) * [4, 3, 2, 1]) @ random.standard_normal((4, width))
    return (strong + random.standard_normal((rows, width)) + 50).astype(np.float32)


@pytest.mark.parametrize("shape", [(500, 20), (30, 400), (400, 300)], ids=["tall", "wide", "iterated"])
def test_components_are_those_of_scikit_learn(shape):
    vectors = cloud(*shape)
    reference = PCA(3, svd_solver="full").fit(vectors.astype(np.float64))
    points, shares, axes = principal_components(vectors, 3)
    np.testing.assert_allclose(axes, reference.components_.T, atol=1e-4)
    np.testing.assert_allclose(points, reference.transform(vectors), atol=0.02)
    np.testing.assert_allclose(shares, reference.explained_variance_ratio_, atol=1e-4)


def test_a_start_keeps_the_axes_facing_the_same_way():
    vectors = cloud(400, 300)
    points, _, axes = principal_components(vectors, 2)
    np.testing.assert_allclose(principal_components(vectors, 2, start=-axes)[0], -points, atol=0.02)


def test_axes_from_a_sample_serve_every_row(monkeypatch):
    vectors = cloud(6000, 12)
    points, shares, _ = principal_components(vectors, 2)
    monkeypatch.setattr(linalg, "FITTED_ROWS", 2000)
    sampled, sampled_shares, _ = principal_components(vectors, 2)
    assert abs(np.corrcoef(points[:, 0], sampled[:, 0])[0, 1]) > 0.99
    np.testing.assert_allclose(sampled_shares, shares, atol=0.01)


@pytest.mark.parametrize(
    ("vectors", "rank"),
    [(np.full((9, 5), 0.1), 0), (np.ones((200, 200)), 0), (np.ones((1, 4)), 0), (cloud(2, 8), 1), (cloud(7, 1), 1)],
)
def test_axes_beyond_the_rank_are_zero(vectors, rank):
    points, shares, _ = principal_components(vectors, 3)
    assert points.any(axis=0).tolist() == [axis < rank for axis in range(3)]
    assert shares.sum() == pytest.approx(rank)


@pytest.mark.parametrize("scale", [1e-25, 1e25])
def test_the_scale_of_the_vectors_changes_no_share(scale):
    vectors = cloud(50, 6)
    np.testing.assert_allclose(principal_components(vectors * scale, 2)[1], principal_components(vectors, 2)[1], 1e-3)

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

from nrl_core import catalog
from nrl_core.backends.neighbours import nearest
from nrl_core.evaluation.trustworthiness import trustworthiness
from nrl_core.method import MAX_STEPS
from nrl_core.projections.shared.affinity import gaussian_affinities
from nrl_core.projections.tsne.model import Descent

DIGITS = load_digits().data[:500].astype(np.float32)
AWKWARD = {
    "one row": DIGITS[:1],
    "two rows": DIGITS[:2],
    "three rows": DIGITS[:3],
    "four rows": DIGITS[:4],
    "constant": np.ones((80, 5), np.float32),
    "duplicates": np.repeat(DIGITS[:3], 50, axis=0),
    "one column": DIGITS[:40, 20:21],
    "huge": DIGITS[:40] * np.float32(1e30),
    "an outlier": np.vstack([DIGITS[:40], DIGITS[:1] * 1e6]),
}


def steps(name, vectors, seed=0, **settings):
    return list(catalog.projection(name, settings).steps(vectors, seed))


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("name", "least"), [("tsne", 0.985), ("umap", 0.975)])
def test_a_map_grows_from_the_pca_picture_into_a_faithful_one(name, least, dimensions):
    frames = steps(name, DIGITS, dimensions=dimensions)
    flat = steps("pca", DIGITS, dimensions=dimensions)[0].vectors
    progress = [frame.progress for frame in frames]
    assert progress == sorted(set(progress)) and (progress[0], progress[-1], len(frames)) == (0, 1, MAX_STEPS + 1)
    assert np.corrcoef(frames[0].vectors.ravel(), flat.ravel())[0, 1] > 0.99
    assert np.corrcoef(frames[-1].vectors.ravel(), flat.ravel())[0, 1] > 0.4
    assert trustworthiness(DIGITS, frames[-1].vectors) > least > trustworthiness(DIGITS, flat)


@pytest.mark.parametrize("name", ["tsne", "umap"])
def test_the_seed_decides_the_picture(name):
    first, again, other = (steps(name, DIGITS[:100], seed)[-1].vectors for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", catalog.projections())
def test_awkward_vectors_give_a_picture_at_both_ends_of_every_range(name):
    declared = catalog.projections()[name].declared()
    for end in ("low", "high"):
        settings = {key: getattr(parameter, end) for key, parameter in declared.items()}
        for case, vectors in AWKWARD.items():
            frames = steps(name, vectors, **settings)
            assert frames[-1].progress == 1 and frames[-1].vectors.shape == (len(vectors), settings["dimensions"]), case
            assert all(np.isfinite(each.vectors).all() and each.vectors.dtype == np.float32 for each in frames), case


@pytest.mark.parametrize(("name", "told"), [("tsne", "Perplexity was lowered to 3,"), ("umap", "lowered to 9,")])
def test_a_lowered_setting_is_told(name, told):
    assert told in steps(name, DIGITS[:10])[-1].notes[0]
    assert not steps(name, DIGITS[:100])[-1].notes


def test_a_greater_minimum_distance_spreads_the_points():
    def spacing(min_distance):
        points = steps("umap", DIGITS[:200], min_distance=min_distance)[-1].vectors
        return np.median(nearest(points, 1)[1]) / points.std()

    assert spacing(0.9) > 2 * spacing(0)


@pytest.mark.parametrize("perplexity", [2.5, 30, 100])
def test_affinities_have_the_perplexity_asked_for(perplexity):
    chances = gaussian_affinities(
        np.random.default_rng(0).random((400, 10)), perplexity, round(3 * perplexity)
    ).data.reshape(400, -1)
    np.testing.assert_allclose(chances.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(np.exp(-(chances * np.log(chances)).sum(axis=1)), perplexity, rtol=0.01)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("count", "tolerance"), [(30, 1e-4), (500, 0.03)], ids=["one leaf", "a tree"])
def test_the_gradient_is_that_of_the_kl_divergence(count, tolerance, dimensions):
    points = 10 * np.random.default_rng(0).standard_normal((count, dimensions))
    conditional = gaussian_affinities(DIGITS[:count], 5, 15)
    p = (conditional + conditional.T).toarray() / (2 * count)
    w = 1 / (1 + cdist(points, points, "sqeuclidean")) - np.eye(count)
    strengths = (p - w / w.sum()) * w
    expected = strengths.sum(axis=1)[:, None] * points - strengths @ points
    found = Descent(conditional, points).gradient(1.0)[:dimensions].T
    assert np.linalg.norm(found - expected) < tolerance * np.linalg.norm(expected)

"""Overlap of neighbourhoods, alignment, and the rule that only identical splits are compared."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import ortho_group

import nrl_core as nrl
from dashboard.compare import score_table
from nrl_core.errors import InputError
from nrl_core.runs import comparison
from nrl_core.storage.store import Store

pytestmark = pytest.mark.usefixtures("home")

VECTORS = np.random.default_rng(0).standard_normal((300, 6)).astype(np.float32)


def overlap(first, second):
    return comparison.overlap(*(comparison.neighbourhoods(each, "euclidean") for each in (first, second)), len(first))


def jittered(amount, seed):
    return VECTORS + amount * np.random.default_rng(seed).standard_normal(VECTORS.shape).astype(np.float32)


def test_overlap_is_the_share_of_nearest_vectors_in_common_however_they_are_turned():
    other = jittered(0.4, 1)
    ours, theirs = (np.argsort(cdist(each, each))[:, 1:11] for each in (VECTORS, other))
    expected = [len(set(a) & set(b)) / 10 for a, b in zip(ours, theirs, strict=True)]
    assert overlap(VECTORS, other).shares == pytest.approx(expected)
    assert overlap(VECTORS, 3 * VECTORS @ ortho_group.rvs(6, random_state=0)).mean == 1


def test_rows_that_trade_places_are_the_ones_that_moved_most():
    swapped, far = VECTORS.copy(), [VECTORS[:, 0].argmin(), VECTORS[:, 0].argmax()]
    swapped[far] = swapped[far[::-1]]
    assert set(overlap(VECTORS, swapped).most_changed(2)) == set(far)
    assert not len(overlap(VECTORS, VECTORS).most_changed(5))


def test_only_more_than_the_noise_counts_as_a_change():
    floor = overlap(jittered(0.2, 1), jittered(0.2, 2))
    assert not overlap(jittered(0.2, 1), jittered(0.2, 3)).is_below(floor)
    assert overlap(jittered(0.2, 1), jittered(0.5, 3)).is_below(floor)


def test_a_huge_graph_is_sampled_alike_in_both_runs(monkeypatch):
    whole = overlap(VECTORS, jittered(0.4, 1))
    monkeypatch.setattr(comparison, "LEAST_ASKED_ROWS", 50)
    monkeypatch.setattr(comparison, "MOST_COMPARISONS", 0)
    sampled = overlap(VECTORS, jittered(0.4, 1))
    asked = np.isfinite(sampled.shares)
    assert asked.sum() == 50 and np.array_equal(sampled.shares[asked], whole.shares[asked])
    assert asked[sampled.most_changed(300)].all()


def test_pictures_are_turned_to_match_without_changing_shape():
    points = VECTORS[:, :2]
    first, mirrored, other = comparison.facing_alike([points, 5 * points[:, ::-1] + 2, VECTORS[:, 2:4]])
    assert mirrored == pytest.approx(first, abs=1e-4)
    assert np.corrcoef(pdist(other), pdist(VECTORS[:, 2:4]))[0, 1] == pytest.approx(1)


def test_scores_stand_side_by_side_only_on_identical_splits():
    changes = [{}, {"seed": 1, "dimensions": 4}, {"split_seed": 1}, {"labelled_share": 0.3}, {"folds": 2}]
    first, *others = (nrl.run("karate", "svd", tasks="classify", **each) for each in changes)
    assert [comparison.same_splits(first, each) for each in others] == [True, False, False, False]
    unlabelled = [nrl.run("les-miserables", "svd", tasks="links", split_seed=seed) for seed in (0, 1)]
    assert not comparison.same_splits(*unlabelled)
    with pytest.raises(InputError, match="same data"):
        comparison.same_splits(first, unlabelled[0])

    Store().rename_run(first.id, "<img src=x>")
    runs = {"A": Store().open_run(first.id), "B": others[0], "C": others[1]}
    a, b, c, baseline = score_table.table(runs, Store().listing("runs"), ["C"]).split("<tr ")[1:]
    assert f"{first.scores['accuracy']:.3f}" in a and "<img" not in a and "<mark>dimensions = 4</mark>" in b
    assert "other splits" in c and f"{others[1].scores['accuracy']:.3f}" not in c and "majority" in baseline

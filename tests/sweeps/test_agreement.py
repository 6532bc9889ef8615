"""Whether two settings differ by more than their seeds do."""

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core.runs.comparison import neighbourhoods
from nrl_core.sweeps.agreement import agreement

ROWS = 80


def share_called_real(shift, seeds, trials=40):
    """Each seed adds its own noise to its setting's vectors, and the second setting moves them by `shift`."""
    random, found = np.random.default_rng(0), []
    for _ in range(trials):
        first, move = random.standard_normal((2, ROWS, 4))
        sides = [
            [neighbourhoods(centre + random.normal(0, 0.1, first.shape), "euclidean") for _ in range(seeds)]
            for centre in (first, first + shift * move)
        ]
        found.append(agreement(*sides, ROWS).is_real)
    return np.mean(found)


@pytest.mark.parametrize("seeds", [2, 3, 5])
def test_seeds_alone_are_seldom_called_a_change(seeds):
    assert share_called_real(0, seeds) <= 0.1 and share_called_real(0.4, seeds, 10) == 1


def test_more_seeds_find_a_smaller_change():
    assert share_called_real(0.05, 2, 20) < 0.3 and share_called_real(0.05, 8, 20) > 0.8


def test_roaming_changes_les_miserables_whichever_seeds_are_taken():
    data = nrl.load("les-miserables")
    roaming, staying = (
        [neighbourhoods(nrl.embed(data, "node2vec", q=q, seed=seed).vectors, "cosine") for seed in range(4)]
        for q in (0.25, 4)
    )
    for taken in (slice(0, 2), slice(2, 4), slice(0, 4)):
        assert agreement(roaming[taken], staying[taken], 77).is_real
    assert not agreement(roaming[:2], roaming[2:], 77).is_real

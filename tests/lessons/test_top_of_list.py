"""The claim of lesson 10's last part holds whatever the seed."""

import pytest

from nrl_core.lessons import misleading


@pytest.mark.parametrize("seed", range(3))
def test_a_better_auc_comes_with_a_worse_top_of_the_list(seed):
    even, with_hubs = (misleading.top_of_list(skew, seed) for skew in misleading.TOP_OF_LIST.stops["skew"])
    for record in (even, with_hubs):
        assert record.scores["cosine_auc"] > record.scores["adamic_adar_auc"] + 0.03
    assert with_hubs.arrays["adamic_adar_hits"][-1] >= with_hubs.arrays["cosine_hits"][-1] + 7
    assert with_hubs.scores["cosine_degree"] < with_hubs.scores["adamic_adar_degree"] / 2
    assert max(even.arrays["adamic_adar_hits"][-1], even.arrays["cosine_hits"][-1]) <= 5

"""Which methods the validation data cannot tell apart. Nothing is trained here."""

import pytest
from scipy import stats

import nrl_core as nrl
from nrl_core.base.record import Record
from nrl_core.sweeps import plan
from nrl_core.sweeps.contest import contest, wilson_floor
from nrl_core.sweeps.standing import Standing


@pytest.mark.parametrize(("right", "cases"), [(412, 500), (4, 4), (1, 6)])
def test_the_margin_is_wilsons(right, cases):
    expected = stats.binomtest(right, cases).proportion_ci(method="wilson").low
    assert wilson_floor(right / cases, cases) == pytest.approx(expected, abs=1e-4)


def test_more_validation_nodes_leave_fewer_contenders():
    def contenders(size):
        data = nrl.load("communities", size=size)
        cell = plan.every_method(data).cells[0]
        ranked = [Standing(cell, {"": Record({"validation_accuracy": each})}) for each in (0.9, 0.88, 0.8, 0.4)]
        return len(contest(data, ranked, "accuracy").contenders)

    assert (contenders(200), contenders(2000)) == (3, 2)


def test_further_seeds_go_to_the_finalists_alone():
    cells = plan.every_method(nrl.load("karate"), seeds=3, finalists=["svd", "gcn"]).cells
    counts = {cell.values["algorithm"]: len(cell.requests) for cell in cells}
    assert (counts.pop("svd"), counts.pop("gcn")) == (3, 3) and set(counts.values()) == {1}

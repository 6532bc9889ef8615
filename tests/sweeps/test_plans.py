"""Which runs a sweep asks for, and what it concludes from their scores. Nothing is trained here."""

import numpy as np
import pytest
from scipy import stats

import nrl_core as nrl
from dashboard.compare import grids
from dashboard.compare.state import Setup
from dashboard.compare.sweep_setup import READY_MADE
from nrl_core import catalog
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.cli import main
from nrl_core.errors import NotApplicableError
from nrl_core.runs.request import Request
from nrl_core.sweeps import plan, standing

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture(scope="module")
def karate():
    return nrl.load("karate")


def cell(**scores):
    seeds = [dict(zip(scores, values, strict=True)) for values in zip(*scores.values(), strict=True)]
    return standing.Standing(plan.Cell({}, ()), {str(seed): Record(each) for seed, each in enumerate(seeds)})


def test_a_grid_is_every_combination_with_one_seed_of_each_first(karate):
    axes = {"p": "0.5, 2, 2.0", "window": np.array([2, 4])}
    grid = plan.grid(karate, "node2vec", axes, {"q": 3, "p": 9}, RunOptions(seed=7, split_seed=1), seeds=2)
    asked = [(each.options.seed, each.method.p, each.method.window) for each in grid.requests]
    assert asked == [(seed, p, window) for seed in (7, 8) for p in (0.5, 2) for window in (2, 4)]
    alone = Request.checked(karate, "node2vec", {"p": 2, "q": 3, "window": 4}, RunOptions(seed=8, split_seed=1))
    assert grid.requests[-1].id == alone.id


def test_a_setting_that_does_not_fit_costs_only_its_cell():
    unlabelled = nrl.load("les-miserables")
    unfit, fit = plan.grid(unlabelled, "graphsage", {"loss": ["supervised", "unsupervised"]}).cells
    assert "labels" in unfit.obstacle and not unfit.requests and fit.requests
    with pytest.raises(NotApplicableError, match="labels"):
        plan.grid(unlabelled, "gat", {"heads": [1, 2]})


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ("--grid p=0,1", "p must be a number from"),
        ("--grid p=", "at least one value"),
        ("--grid p", "name=value"),
        ("--grid windw=1,2", "did you mean window?"),
        ("--grid split_seed=1,2", "same splits"),
        ("--grid p=1 --seeds 0", "seeds must be"),
        ("--grid p=1,2 --seeds 5000", "10,000 runs"),
        ("--grid p=1 --workers 0", "workers must be"),
        ("--grid p=1 --scheduler nonsense://", "No Dask scheduler"),
        ("", "--grid"),
    ],
)
def test_bad_arguments_get_one_sentence(words, sentence, capsys):
    assert main(["sweep", "karate", "node2vec", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert sentence in line


def test_every_method_that_fits_is_tried_the_quickest_first(karate):
    names = plan.every_method(karate).axes["algorithm"]
    assert set(names) == {
        name for name in catalog.algorithms() if not catalog.why_unfit(catalog.algorithm(name), karate)
    }
    assert names.index("spectral") < names.index("gcn") < names.index("gat")


def test_suggested_and_ready_made_values_are_allowed():
    for name, kind in catalog.algorithms().items():
        for parameter in kind.declared().values():
            values = plan.axis(name, parameter.name, plan.suggested_values(parameter))
            assert len(values) > 1 and parameter.default in values, (name, parameter.name)
    for algorithm, axes, data in READY_MADE.values():
        assert not any(each.obstacle for each in plan.grid(nrl.load(data[-1]), algorithm, axes).cells)


def test_the_best_is_chosen_on_validation_scores_alone(karate):
    lucky = cell(accuracy=[1, 1], validation_accuracy=[0.9, 0.5], link_auc=[1, 1], validation_link_auc=[0.9, 0.9])
    tied = cell(accuracy=[0.9, 0.9], validation_accuracy=[0.8, 0.8], link_auc=[1, 1], validation_link_auc=[0.6, 0.6])
    best = cell(accuracy=[0.1, 0.1], validation_accuracy=[0.7, 0.9], link_auc=[0, 0], validation_link_auc=[0.7, 0.7])
    cells = [lucky, tied, best, cell()]
    assert standing.ranked(karate, cells, "accuracy") == [best, tied, lucky]
    assert standing.ranked(karate, cells, "link_auc")[0] is lucky
    assert standing.deciding_score(karate, cells, "modularity") == "accuracy"
    assert standing.deciding_score(karate, [cell(accuracy=[1])]) is None


def test_settings_are_weighed_against_seeds_as_an_analysis_of_variance_does():
    groups = [[0.70, 0.72, 0.69], [0.74, 0.71], [0.75, 0.78, 0.74]]
    cells = [cell(accuracy=group) for group in groups]
    assert standing.chance_of_seeds_alone(cells, "accuracy") == pytest.approx(stats.f_oneway(*groups).pvalue)
    assert cells[0].deviation("accuracy") == pytest.approx(np.std(groups[0], ddof=1))
    assert standing.chance_of_seeds_alone([cell(accuracy=[0.1]), cell(accuracy=[0.9])], "accuracy") is None
    assert standing.chance_of_seeds_alone([cell(accuracy=[1, 1])] * 2, "accuracy") == 1


def test_the_address_gives_the_same_sweep_again():
    setup = Setup(data="karate", mode="sweep", algorithm="gcn", axes={"gcn": {"layers": "1, 3", "dropout": "0, 0.5"}})
    setup.settings["gcn"]["learning_rate"], setup.options["split_seed"], setup.seeds["sweep"] = 0.0123456789, 4, 5
    again, problems = Setup.from_address(setup.address(setup.training))
    assert (again.training, again.axes["gcn"], again.seeds, problems) == (
        setup.training,
        setup.axes["gcn"],
        setup.seeds,
        [],
    )


def test_a_failure_is_shown_as_text(karate):
    grid = plan.grid(karate, "node2vec", {"p": [1]})
    failed = standing.Standing(grid.cells[0], {}, '"><img src=x>')
    html = grids.tiles(grid, [failed], grids.shaded([failed], "accuracy", None), None, None, lambda each: each.error)
    assert "<img" not in html and "&lt;img" in html

"""What Compare says of a sweep or a leaderboard, on scores that are written by hand. Nothing is trained here."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import nrl_core as nrl
from dashboard.compare import grids, methods, verdicts
from nrl_core.base.record import Record
from nrl_core.runs.run import Run
from nrl_core.sweeps import plan, standing, text
from nrl_core.sweeps.contest import contest
from nrl_core.sweeps.result import Sweep
from nrl_core.sweeps.standing import TIME, Standing


@pytest.fixture(scope="module")
def data():
    return nrl.load("communities", size=2000)


@pytest.fixture
def sweep_of(data, monkeypatch):
    """A row of validation scores for each cell, a seed each. None is a run that has not been trained."""

    def make(rows, score="accuracy", error="", grid=None, **others):
        grid = grid or plan.grid(data, "svd", {"dimensions": range(2, 2 + len(rows))}, seeds=len(rows[0]))
        cells = []
        for index, (cell, row) in enumerate(zip(grid.cells, rows, strict=True)):
            records = {}
            for request, value in zip(cell.requests, row, strict=True):
                scores = {score: 0.5, f"validation_{score}": value} | {k: v[index] for k, v in others.items()}
                facts = request.description | {"seconds": 1, TIME: 1, "validation_link_k": 100}
                records |= {request.id: Record(scores, facts)} if value is not None else {}
            cells.append(Standing(cell, records))
        monkeypatch.setattr(standing, "standings", lambda *_: cells)
        failures = {request.id: error for request in grid.requests if error}
        store = SimpleNamespace(open_run=lambda run_id: Run(run_id, data, Record()))
        return Sweep(grid, store, failures)

    return make


def said(sweep, score="accuracy"):
    return "".join(vars(verdicts.of_sweep(sweep, "SVD", score, is_running=False)).values())


def tiles(sweep):
    face = grids.shaded(sweep.cells, "accuracy", "accuracy")
    return grids.tiles(sweep.plan, sweep.cells, face, "accuracy", sweep.contest(), str)


def test_a_cell_opens_a_typical_seed_names_it_and_shows_the_spread_of_what_decides(sweep_of):
    sweep = sweep_of([[0.828, 0.99, 0.963], [0.5, 0.5, 0.5]])
    typical, html = sweep.plan.cells[0].requests[2].id, tiles(sweep)
    assert sweep.best().id == typical == re.search('data-open="(.+?)"', html)[1]
    assert "seed 2, the most typical of 3" in html and "0.927 ± 0.087" in html


def test_a_lead_that_the_seeds_could_give_names_no_winner(sweep_of):
    noisy = sweep_of([[0.828, 0.99, 0.963], [0.80, 0.85, 0.9], [0.3, 0.35, 0.4]])
    assert "No clear best" in said(noisy) and "top 2 are too close" in said(noisy) and "cv-best" not in tiles(noisy)
    assert [line[-1] for line in text.summary(noisy)[1:]] == [
        "highest on validation, which may be luck",
        "too close to call",
        "",
    ]
    steady = sweep_of([[0.92, 0.93, 0.931], [0.84, 0.85, 0.86], [0.3, 0.35, 0.32]])
    assert said(steady).startswith("Best on validation accuracy: dimensions = 2") and "cv-best" in tiles(steady)
    assert "No clear best" in said(sweep_of([[0.9], [0.3]]))


@pytest.mark.parametrize(("cells", "seeds"), [(2, 3), (9, 3), (9, 2)])
def test_seeds_alone_seldom_make_a_winner(data, cells, seeds):
    random = np.random.default_rng(0)

    def has_winner(lead):
        scores = random.normal(0.5, 0.05, (cells, seeds)) + lead * (np.arange(cells) == 0)[:, None]
        among = [Standing(None, {i: Record({"validation_nmi": v}) for i, v in enumerate(row)}) for row in scores]
        return contest(data, standing.ranked(data, among, "nmi"), "nmi").winner is not None

    assert np.mean([has_winner(0) for _ in range(300)]) < 0.06 and np.mean([has_winner(0.3) for _ in range(50)]) > 0.9


def test_an_unfinished_sweep_or_leaderboard_says_so_far_even_when_it_is_not_running(sweep_of, data):
    assert said(sweep_of([[0.92, 0.93], [0.5, 0.51], [None, None]])).startswith("Best so far on")
    for last, words in (([None], " leads so far on"), ([0.1], " leads on")):
        sweep = sweep_of([[0.9], [0.5], last], grid=plan.every_method(data, only=["svd", "gcn", "spectral"]))
        assert verdicts.of_methods(sweep, sweep.contest()).after.startswith(words)


def test_when_every_run_has_failed_it_says_why(sweep_of):
    sweep = sweep_of([[None], [None]], error="Out of memory.")
    assert said(sweep) == "Every run failed.Out of memory." and "failed" in verdicts.of_methods(sweep, None).stressed
    assert said(sweep_of([[None], [None]])).endswith("Press Start.")


def test_a_column_is_headed_validation_only_beside_its_own_test_score():
    assert methods.headings(["validation_link_auc", "link_auc", TIME]) == ["Validation", "Test", "Time"]
    assert methods.headings(["validation_link_auc", "modularity", TIME]) == [
        "Validation link AUC",
        "Modularity",
        "Time",
    ]


@pytest.mark.parametrize("precision", standing.TOP_PRECISIONS)
def test_a_sweep_chooses_by_link_auc_or_by_the_top_of_the_list(sweep_of, data, precision):
    others = {precision: [0.5, 0.5], f"validation_{precision}": [0.1, 0.6]}
    sweep = sweep_of([[0.95, 0.95], [0.8, 0.8]], "link_auc", **others)
    assert precision in standing.choosable_scores(data, sweep.cells)
    assert [sweep.contest(each).winner for each in ("link_auc", precision)] == sweep.cells
    assert "top-link precision: dimensions = 3" in said(sweep, precision) and "100 validation pairs" in said(
        sweep, precision
    )

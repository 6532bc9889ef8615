"""When Explore trains and what stays on show, pass by pass, with jobs that end when the test says."""

from types import SimpleNamespace

import numpy as np
import pytest

import nrl_core as nrl
from dashboard.explore import colours, demos, edits, opening, summary, training
from dashboard.explore.findings import Findings
from dashboard.explore.session import Session
from nrl_core import catalog
from nrl_core.base.record import Record
from nrl_core.jobs.job import Job
from nrl_core.runs import experiment
from nrl_core.storage.store import Store


class Page:
    """The order of `page.show`, without its widgets."""

    def __init__(self, monkeypatch):
        self.started, self.data = [], {}
        monkeypatch.setattr("dashboard.server.visitor.store", Store)
        monkeypatch.setattr("dashboard.explore.session.scheduler", lambda: SimpleNamespace(run=self._start))
        monkeypatch.setattr(training, "INSTANT_SECONDS", 0)
        self.session = Session()

    def _start(self, store, request):
        if saved := store.find_run(request):
            return Job.finished(saved)
        self.started.append(request)
        return Job()

    def go(self, query=None, **settings):
        session = self.session
        session.address = SimpleNamespace(new=lambda: query, write=lambda written: setattr(self, "address", written))
        opening.follow_address(session)
        choices = session.choices
        session.use_data(data := self.data.setdefault(choices.data, nrl.load(choices.data)))
        choices.settings[choices.algorithm] |= settings
        choices.suit_data(data)
        training.train_if_due(session, data)
        session.settle()
        training.write_address(session)
        return session

    def finish(self):
        request, job = self.started[-1], self.session.job
        job.result = Store().save_run(request, experiment.perform(request), 1)
        job.stop()
        return self.go().run

    def reload(self):
        self.session = Session()
        return self.go(self.address)


@pytest.fixture
def page(monkeypatch, home):
    return Page(monkeypatch)


def test_stopping_a_cross_validation_keeps_the_run_and_a_finished_one_comes_back(page):
    session = page.go({"data": "mutag", "algorithm": "wl_kernel"})
    plain = page.finish()
    session.choices.options["folds"], session.train_now = 10, True
    page.go().stop_by_hand()
    assert page.go().run is plain and session.job is None and "folds" not in page.address
    session.train_now = True
    assert not page.go().is_training

    session.choices.options["folds"], session.train_now = 10, True
    page.go()
    validated, usual = page.finish(), plain.parameters["rounds"]
    assert session.previous is None
    page.go(rounds=usual + 1)
    assert page.go(rounds=usual).run.id == validated.id != plain.id and page.address["folds"] == "10"


def test_a_reload_does_not_restart_what_was_stopped_and_keeps_the_tab(page):
    session = page.go({"data": "karate", "view.tab": "Links"})
    session.stop_by_hand()
    page.go()
    session = page.reload()
    assert not page.go().is_training and len(page.started) == 1 and session.choices.tab == "Links"
    assert page.go(q=2.0).is_training


def test_back_keeps_the_selection_and_never_trains_a_picture_that_she_did_not_have(page):
    session = page.go({"data": "digits", "trained": "no"})
    page.go(p=2.0)
    halfway = page.address
    session.train_now = True
    page.go(q=2.0).select([3, 4])
    stopped = page.address
    session.stop_by_hand()
    for earlier in (stopped, halfway):
        assert not page.go(earlier | {"back": "1"}).is_training
    assert len(page.started) == 1 and session.selection.tolist() == [3, 4]


def test_a_deleted_run_leaves_the_page_and_stays_deleted_until_train(page):
    page.go({"algorithm": "svd"})
    run, shown = page.finish(), page.address
    Store().delete_run(run.id)
    assert page.go().run is None and page.go().hint == training.DELETED
    page.address = shown
    session = page.reload()
    assert not session.is_training and session.hint == training.DELETED
    session.train_now = True
    assert page.go().is_training


def test_colourings_of_a_run_are_not_offered_without_one(page):
    session = page.go({"algorithm": "svd"})
    run = page.finish()
    assert "Right and wrong" in colours.options(run.data, Findings(session, run))
    assert list(colours.options(run.data, None)) == ["Class", "Degree"]


def test_the_line_names_what_was_changed_and_what_it_did(page):
    session = page.go({"algorithm": "svd", "dimensions": "8"})
    page.finish()
    page.go(dimensions=4)
    after = page.finish()
    assert summary.cause(session.previous, after) == "dimensions 8 → 4"
    worse = Record.merge([after.record, Record({"purity": 0.5})])
    assert (
        summary.score_changes(after, type(after)("", after.data, worse))
        == f"purity {after.scores['purity']:.2f} → 0.50"
    )


@pytest.mark.parametrize("algorithm", [name for name, kind in catalog.algorithms().items() if kind.info.demos])
def test_a_demonstration_trains_at_each_click_whatever_the_size_of_its_data(page, monkeypatch, algorithm):
    monkeypatch.setattr(demos, "session", lambda: page.session)
    page.go({})
    for parameter, demo in catalog.algorithms()[algorithm].info.demos.items():
        demos._open(algorithm, parameter)
        page.go()
        demos._flip(1)
        page.go()
        assert [getattr(each.method, parameter) for each in page.started[-2:]] == list(demo.values)
        assert page.address["data"] == demo.data and page.address["view.demo"] == parameter


def test_two_picks_edit_an_edge_and_two_more_undo_it():
    session, made = Session(), edits.Edits(nrl.load("southern-women"))
    woman, other, event = 0, 1, int(made.data.graph.neighbours(0)[0])

    def pick(*rows):
        for row in rows:
            session.selection = np.array([row])
            made.follow(session)

    pick(woman, event)
    assert made.added_and_cut[1].tolist() == [[woman, event]] and not len(session.selection)
    pick(woman, other)
    assert "two kinds" in made.refusal
    pick(event, woman)
    assert not made.pairs

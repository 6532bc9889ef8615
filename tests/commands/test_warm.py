"""`nrl warm`, on one cheap lesson and one kernel, so that the test does not compile everything."""

import pytest

from nrl_core import cli
from nrl_core.commands import warm
from nrl_core.datasets import load
from nrl_core.errors import DownloadError
from nrl_core.jobs.warming import compiled_marker
from nrl_core.lessons import matrix
from nrl_core.lessons.study import studies
from nrl_core.runs import questions
from nrl_core.storage import store


@pytest.fixture
def rehearsed(monkeypatch, tmp_path):
    names = []
    monkeypatch.setenv("NRL_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(warm, "studies", lambda: [matrix.FACTORISE])
    monkeypatch.setattr(warm, "WARMED", {"layout": lambda: names.append("layout")})
    monkeypatch.setattr(warm, "rehearse", names.append)
    return names


def test_it_leaves_answers_drawings_and_kernels_and_no_runs(rehearsed, capsys, monkeypatch):
    assert cli.main(["warm", "Karate", "mutag"]) == 0
    assert "4 answers" in capsys.readouterr().out
    assert store.cached(matrix.FACTORISE.question(dimensions=8).key).facts["dimensions"] == 8
    assert store.cached(questions.layout(load("karate")).key).arrays["points"].shape == (34, 2)
    assert {"layout", "gat", "struc2vec", "diffpool"} <= set(rehearsed) and compiled_marker().exists()
    assert not store.Store().listing("runs")

    monkeypatch.setattr(matrix.Recipe, "train", lambda self: pytest.fail("a warm answer was computed again"))
    assert cli.main(["warm"]) == 0


def test_a_mistyped_name_stops_it_before_any_work(rehearsed, capsys):
    assert cli.main(["warm", "karate", "corra"]) == 2
    assert capsys.readouterr() == ("", "There is no data set called 'corra'; did you mean cora?\n")


def test_a_failed_download_is_told_and_the_lessons_are_still_warmed(rehearsed, capsys, monkeypatch):
    def offline(name, progress):
        raise DownloadError("Could not download Cora.")

    monkeypatch.setattr(warm, "load", offline)
    assert cli.main(["warm", "cora"]) == 1
    assert capsys.readouterr().err == "Could not download Cora.\n"
    assert all(store.cached(question.key) for question in matrix.FACTORISE.questions())


def test_a_home_that_cannot_be_written_is_not_called_warm(rehearsed, capsys, tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    assert cli.main(["warm"]) == 1
    assert "nothing stays warm" in capsys.readouterr().err


def test_every_stop_of_every_study_has_a_key_of_its_own():
    keys = [question.key for study in studies() for question in study.questions()]
    assert len(keys) == len(set(keys)) > 90

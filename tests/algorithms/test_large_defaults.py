"""Defaults that adapt to size, and the sharing of cores."""

import threading

import pytest

import nrl_core as nrl
from dashboard.explore.choices import Choices
from nrl_core import catalog
from nrl_core.base import cores
from nrl_core.export.recipe import Source, python_lines


@pytest.fixture
def large(monkeypatch):
    """Les Misérables counts as large, and the karate club does not."""
    lighter = classmethod(lambda kind, graph: {"walks_per_node": 2, "window": 10} if graph.nodes > 50 else {})
    monkeypatch.setattr(catalog.algorithms()["node2vec"], "defaults_for", lighter)
    return nrl.load("les-miserables")


def test_a_lighter_default_is_used_and_told(large):
    run = nrl.run(large, "node2vec", tasks=[])
    assert run.parameters["walks_per_node"] == 2
    told = ("Large data gets lighter defaults: walks_per_node is 2, not 10.",)
    assert run.notes == told == nrl.embed(large, "node2vec").notes
    assert nrl.run("karate", "node2vec", tasks=[]).notes == ()


@pytest.mark.parametrize(("given", "walks"), [({"walks_per_node": 10}, 10), ({"preset": "many_close_pairs"}, 30)])
def test_a_given_setting_wins_and_its_recipe_repeats_it(large, given, walks):
    run = nrl.run(large, "node2vec", tasks=[], **given)
    assert run.parameters["walks_per_node"] == walks and run.notes == ()
    names = {}
    exec(python_lines(run, Source("les-miserables")), names)
    assert names["run"].id == run.id


def test_the_page_moves_only_untouched_settings_with_the_data(large):
    def walks_on(data):
        choices.suit_data(data)
        return choices.training["walks_per_node"]

    small, choices = nrl.load("karate"), Choices()
    assert [walks_on(small), walks_on(large), walks_on(small)] == [10, 2, 10]
    choices.settings["node2vec"]["walks_per_node"] = 20
    assert [walks_on(large), walks_on(small)] == [20, 20]
    choices, _ = Choices.from_address({"walks_per_node": "10"})
    assert [walks_on(large), walks_on(large)] == [10, 10]


def test_pieces_run_at_once_and_come_back_in_order(monkeypatch):
    monkeypatch.setattr(cores, "_allowance", lambda: 2)
    meeting = threading.Barrier(2, timeout=30)
    assert cores.side_by_side(lambda piece: (meeting.wait(), piece)[1], range(6)) == list(range(6))


def test_nested_pieces_finish_and_failures_surface(monkeypatch):
    monkeypatch.setattr(cores, "_allowance", lambda: 8)
    assert cores.side_by_side(lambda n: sum(cores.side_by_side(abs, range(n))), range(5)) == [0, 0, 1, 3, 6]
    with pytest.raises(ZeroDivisionError):
        cores.side_by_side(lambda piece: 1 / piece, [3, 2, 1, 0])

"""What every method says of its paper and its demos fits its settings, and reaches the card and the reference."""

import numpy as np
import pytest

import nrl_core as nrl
from dashboard.shared.method_card import departures_text
from dashboard.shared.text import literal
from nrl_core import catalog
from nrl_core.commands import reference
from nrl_core.datasets.catalog import entries
from tests.algorithms.test_contract import brief, ordinary

DEPARTING = [name for name, kind in catalog.algorithms().items() if kind.info.departures]
DEMOS = [(name, parameter) for name, kind in catalog.algorithms().items() for parameter in kind.info.demos]


@pytest.mark.parametrize("name", DEPARTING)
def test_each_departure_is_listed_and_the_paper_preset_turns_off_those_that_can_be(name):
    kind, page = catalog.algorithms()[name], reference.markdown()
    paper = kind.parse(kind.info.presets.get("paper", {}))
    for departure in kind.info.departures:
        assert departure.text.endswith(".") and departure.text in page
        assert literal(departure.text) in departures_text(kind())
        assert departure.is_off(paper.model_dump()) == bool(departure.off), departure.text
    assert departures_text(paper).count("Off in this run") == sum(bool(each.off) for each in kind.info.departures)


@pytest.mark.parametrize("name", [name for name in DEPARTING if "paper" in catalog.algorithms()[name].info.presets])
def test_the_paper_preset_trains(name):
    assert np.isfinite(nrl.embed(ordinary(name), name, preset="paper", **brief(name)).vectors).all()


@pytest.mark.parametrize(("name", "parameter"), DEMOS)
def test_a_demo_needs_no_download_and_fits_at_both_values(name, parameter):
    demo = catalog.algorithms()[name].info.demos[parameter]
    assert entries()[demo.data].origin != "download" and demo.why.endswith(".")
    data = nrl.load(demo.data, **demo.data_settings)
    assert demo.colour in ("", "Right and wrong", *(f"Column: {name}" for name in data.columns))
    first, second = (catalog.algorithm(name, {**demo.settings, parameter: value}, data) for value in demo.values)
    assert first != second and not catalog.why_unfit(first, data) and not catalog.why_unfit(second, data)

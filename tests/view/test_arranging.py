"""Sizes, drawings other than the layout, the links that are drawn, and the turn from one run to the next."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group

from nrl_core.base.record import Record
from nrl_core.layouts import draw
from nrl_core.runs.run import Run
from nrl_core.view import colouring, messages, placing, sizing
from nrl_core.view.playback import facing, run_frames, run_replay
from tests.support.graphs import dataset

KARATE = dataset(nx.karate_club_graph())


@pytest.mark.parametrize("values", [[1, 2, 3, 40], [-5, 0, 2, 9], [1990, 1995, 2001, 2020], [0] * 999 + [1, 1e4, 1e6]])
def test_sizes_keep_the_order_of_the_values_within_bounds(values):
    factors = sizing.by_value("", np.array([*values, np.nan])).factors
    assert (np.sign(np.diff(factors[:-1])) == np.sign(np.diff(values))).all()
    assert factors[-1] == sizing.SMALLEST and 1.5 * factors[0] < factors[-2] <= sizing.LARGEST + 1e-9


def test_equal_values_give_no_sizes():
    assert sizing.by_degree(dataset(nx.cycle_graph(5))).factors is None


def test_longitude_and_latitude_make_a_map_without_the_nodes_that_lack_them():
    columns = {"Staff": np.arange(4.0), "Lat": np.array([60, 61, 60, np.nan]), "long_deg": np.array([10.0, 10, 12, 3])}
    data = replace(dataset(nx.path_graph(4)), columns=columns)
    placed = placing.own_coordinates(data, *placing.likely_axes(list(columns)))
    north, east = placed.points[1:3] - placed.points[0]
    assert north[1] > 0 and north[1] == pytest.approx(east[0], rel=1e-3) and north[0] == east[1] == 0
    assert np.isnan(placed.points[3]).all() and "1 without a place" in placed.caption


def test_an_isolated_node_is_drawn_with_its_neighbours_alone():
    chosen = np.array([5])
    part = placing.subgraph(KARATE, placing.with_neighbours(KARATE.graph, chosen))
    placed = placing.isolated(KARATE, chosen, draw(part.graph))
    assert np.flatnonzero(np.isfinite(placed.points[:, 0])).tolist() == [0, 5, 6, 10, 16]
    assert part.graph.edges == 7 and placed.caption == "5 and 4 neighbours"


def test_any_picked_line_is_drawn_under_its_own_number():
    pairs = np.arange(200).reshape(100, 2)
    [numbered] = messages.ranked_links("", pairs, 3, pairs[76][::-1])
    assert numbered.numbers == [1, 2, 3, 77] and numbered.pairs[-1].tolist() == pairs[76].tolist()
    numbered, rest = messages.ranked_links("", pairs, 50, np.arange(200))
    assert len(numbered.pairs) == messages.MOST_NUMBERED and len(numbered.pairs) + len(rest.pairs) == 50


def test_tested_rows_are_filled_where_the_colours_already_fade_the_rest():
    is_tested = np.arange(34) < 5
    marking = messages.Marking(is_tested, "Test", "Training")
    marks = [colouring.Mark("Not tested", colouring.PALE_GREY), colouring.Mark("Right", colouring.BLUE)]
    style = messages.style(KARATE, colouring.by_marks("", marks, is_tested.astype(int)), marking)
    assert "hollow" not in style and [mark["faint"] for mark in style["marks"]] == [True, False]
    assert "hollow" in messages.style(KARATE, colouring.plain(KARATE), marking)


def test_a_new_run_is_turned_onto_the_last_picture_with_its_whole_replay():
    frames = np.random.default_rng(0).normal(size=(4, 34, 2))
    last_picture = frames[-1] @ ortho_group.rvs(2, random_state=1)
    turned = facing(frames, last_picture)
    assert np.allclose(turned[-1], last_picture)
    assert np.allclose(pdist(turned.reshape(-1, 2)), pdist(frames.reshape(-1, 2)))
    assert facing(frames, np.pad(last_picture, ((0, 0), (0, 1)))) == pytest.approx(turned)


def test_the_replay_ends_at_the_epoch_that_was_kept():
    frames, moments = np.random.default_rng(0).normal(size=(5, 34, 3)), np.linspace(0, 1, 5)
    arrays = {"frames": frames, "frame_progress": moments, "losses": np.column_stack([moments, 1 - moments])}
    whole, kept = (Run("", KARATE, Record({}, facts, arrays)) for facts in ({}, {"kept_progress": 0.4}))
    shown = run_frames(kept, 2, None)
    replay = run_replay(kept, shown)
    assert replay["progress"] == [0, 0.25, 0.4] and replay["kept"] == 0.4 and len(replay["losses"]) == 5
    assert pdist(shown[-1]) == pytest.approx(pdist(run_frames(whole, 2, None)[-1]), abs=1e-5)

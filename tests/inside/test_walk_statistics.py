"""The counts made of sample walks, on walks short enough to check by eye."""

import numpy as np

from nrl_core.inside.walk_statistics import mean_distances, visit_shares, window_pairs

WALKS = np.array([[0, 1, 0, 1], [0, 2, -1, -1]])


def test_a_walk_counts_once_for_each_node_that_it_visits():
    assert visit_shares(WALKS, 4).tolist() == [1, 0.5, 0.5, 0]


def test_a_walk_that_has_ended_leaves_the_mean_distance():
    assert mean_distances(WALKS, np.array([0, 1, 3, 9])).tolist() == [0, 2, 0, 1]


def test_the_window_pairs_places_and_stops_at_a_sink():
    assert sorted(window_pairs(WALKS, 2).tolist()) == [[0, 0], [0, 1], [0, 1], [0, 2], [1, 0], [1, 1]]
    assert len(window_pairs(WALKS, 30)) == 7

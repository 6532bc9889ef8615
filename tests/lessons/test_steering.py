"""Lesson 3's figures belong to the pictures under them."""

import numpy as np
import pytest

from nrl_core.lessons import steering


def test_the_shares_of_steps_are_those_of_the_walks_from_the_start_on_show():
    graph, start = steering.RECIPE.dataset.graph, steering.RECIPE.dataset.display_names.tolist().index("Tholomyes")
    kinds, walks = steering.walk(1, 16).arrays["kinds"], steering._walks(1, 16, 0)[start]
    before, after = walks[:, :-2], walks[:, 2:]
    back, sideways = np.mean(before == after), np.mean(graph.simple.toarray()[before, after] > 0)
    assert kinds[start] == pytest.approx([back, sideways, 1 - back - sideways])
    assert np.ptp(kinds, axis=0).min() > 0.1


def test_the_ends_of_the_stops_show_what_the_words_say():
    low, high = (steering.turn("q", value).scores for value in (steering.STOPS[0], steering.STOPS[-1]))
    assert min(low["other"], high["class"]) > 0.9 and max(low["class"], high["other"]) < 0.1
    low, high = (steering.turn("p", value).scores for value in (steering.STOPS[0], steering.STOPS[-1]))
    assert low["class"] < 0.55 and high["class"] > 0.9

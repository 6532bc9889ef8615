"""The clicker's slides, and the drawing of edited edges."""

import re
from itertools import combinations

import numpy as np

from dashboard.lessons.frame.lesson import Part
from dashboard.lessons.frame.sketch import Sketch


def test_a_slide_keeps_what_earlier_slides_set():
    part = Part(print, "", "", "", steps=("q", (1, 2)), then=[{"p": 3}, {"q": 1}])
    assert part.slides == [{"q": 1}, {"q": 2}, {"q": 2, "p": 3}, {"q": 1, "p": 3}]
    assert Part(print, "", "", "").slides == [{}]


def test_an_edge_bows_around_the_points_between_its_ends():
    pairs = np.array(list(combinations(range(5), 2)))
    sketch = Sketch(np.column_stack([np.zeros(5), np.arange(5)])).edges_around(pairs, clearance=14)
    along = np.linspace(0, 1, 500)[:, None]
    for pair, path in zip(pairs, re.findall(r' d="(.*?)"', sketch.markup), strict=True):
        start, bend, end = np.array(re.findall(r"-?[\d.]+", path), float).reshape(3, 2)
        curve = (1 - along) ** 2 * start + 2 * along * (1 - along) * bend + along**2 * end
        others = np.delete(sketch.spots, pair, axis=0)
        assert np.linalg.norm(curve[:, None] - others, axis=2).min() > 13
        assert (bend[0] == start[0]) == (pair[1] - pair[0] == 1)

"""Where the leaderboard's chart writes each method's name."""

import numpy as np

from dashboard.compare.charts import name_positions


def test_a_name_avoids_points_and_earlier_names():
    x, y = np.array([0, 0, 0, 1, 1]), np.array([0.5, 0.46, 0.54, 1, 0])
    assert name_positions(x, y, list("abcde")) == ["", "bottom center", "top center", "top center", "top center"]
    assert name_positions(np.array([0, 0.1, 1]), np.array([0, 0, 1]), ["A long name"] * 3)[1] == "bottom center"

"""A run's picture, replay and projections all show the same view of its vectors."""

from dataclasses import replace

import numpy as np

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.runs import questions
from nrl_core.runs.replay import ignore
from nrl_core.view.playback import run_frames


def reach(points):
    """How many times further from the centre the furthest point lies than a typical one."""
    radii = np.linalg.norm(points, axis=1)
    return radii.max() / np.median(radii)


def test_hubs_do_not_squeeze_a_gcns_classes_together(nrl_data):
    run = nrl.run("cora", "gcn", epochs=60, tasks=["cluster"])
    shown = run_frames(run, 2, None)[-1]
    assert reach(shown) < 3 < 10 < reach(nrl.project(run.vectors, "pca"))

    arrays = {name: array for name, array in run.record.arrays.items() if name != "frames"}
    without_replay = run_frames(replace(run, record=replace(run.record, arrays=arrays)), 2, None)[-1]
    projected = questions.projection(run, catalog.projection("pca")).work(ignore).arrays["points"]
    for points in (without_replay, projected):
        assert np.corrcoef(np.linalg.norm(points, axis=1), np.linalg.norm(shown, axis=1))[0, 1] > 0.999

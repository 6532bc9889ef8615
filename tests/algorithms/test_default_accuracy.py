"""The headline methods, with default settings, on real data."""

import numpy as np
import pytest

import nrl_core as nrl


@pytest.mark.parametrize(("algorithm", "floor"), [("node2vec", 0.69), ("gcn", 0.805), ("gat", 0.82)])
def test_cora(nrl_data, algorithm, floor):
    runs = [nrl.run("cora", algorithm, seed=seed, tasks=["classify"]) for seed in range(3)]
    assert np.mean([run.scores["accuracy"] for run in runs]) >= floor


def test_diffpool_on_mutag_in_ten_folds():
    assert nrl.run("mutag", "diffpool", folds=10, tasks=["classify"]).scores["accuracy"] >= 0.78

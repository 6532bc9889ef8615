"""Quality on MUTAG, with default settings."""

from functools import cache

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.evaluation.splits import split_folds
from nrl_core.method import Examples, Inputs


@cache
def mutag():
    return nrl.load("mutag")


@cache
def diffpool(**settings):
    data = mutag()
    split = split_folds(data.labels, 10, seed=0)[0]
    examples = (Examples(rows, data.labels.values[rows]) for rows in (split.train, split.validation))
    *_, last = catalog.algorithm("diffpool", settings).steps(Inputs(data.graph, 2, *examples), 0)
    return last


def cluster_sizes(shares):
    """Molecules × clusters: how many atoms have each as their first choice."""
    return np.add.reduceat(np.eye(shares.shape[1])[shares.argmax(axis=1)], mutag().graph.offsets[:-1])


def clusters_used(shares):
    return (cluster_sizes(shares) > 0).sum(axis=1)


def test_diffpool_reaches_78_percent_in_cross_validation():
    assert nrl.run(mutag(), "diffpool", folds=10, tasks=["classify"], seed=0).scores["accuracy"] >= 0.78


@pytest.mark.parametrize("name", ["sortpool", "sagpool", "gpool", "gin", "infograph", "graph_mlp"])
def test_the_others_beat_the_majority_class(name):
    scores = nrl.run(mutag(), name, folds=2, tasks=["classify"], seed=0).scores
    assert scores["accuracy"] >= scores["majority_accuracy"] + 0.05


def test_clusters_do_not_collapse_at_either_level():
    inside = diffpool().inside
    shares = inside["assignment_1"]
    sizes = cluster_sizes(shares)
    assert (clusters_used(shares) >= 3).mean() > 0.95
    assert (sizes.max(axis=1) / sizes.sum(axis=1)).mean() < 0.5
    assert shares.max(axis=1).mean() > 0.6
    second = np.einsum("nk,nkj->nj", shares, inside["assignment_2"][mutag().graph.graph_index])
    assert (clusters_used(second) == 2).mean() > 0.8


def test_clusters_are_parts_of_the_molecule():
    graph, clusters = mutag().graph, diffpool().inside["assignment_1"].argmax(axis=1)
    atoms = np.array(mutag().kind_names)[graph.node_kinds]
    inside_a_cluster = np.equal(*clusters[graph.pairs.T])
    nitro_bonds = (np.sort(atoms[graph.pairs], axis=1) == ["N", "O"]).all(axis=1)
    assert inside_a_cluster.mean() > 0.5  # Five clusters drawn at random would hold a fifth of the bonds.
    assert inside_a_cluster[nitro_bonds].mean() > 0.85
    nitro_cluster = np.bincount(clusters[graph.pairs[nitro_bonds].ravel()]).argmax()
    assert (clusters[atoms == "C"] == nitro_cluster).mean() < 0.15


def test_a_higher_ratio_cuts_a_molecule_into_more_parts():
    steps = diffpool(ratio=0.1), diffpool(), diffpool(ratio=0.5)
    few, usual, many = (clusters_used(step.inside["assignment_1"]).mean() for step in steps)
    assert few + 1.5 < usual < many - 0.75


def test_the_notes_and_shapes_give_the_cluster_counts():
    last = diffpool()
    assert "5, then 2 clusters" in last.notes[0]
    assert {name: array.shape for name, array in last.inside.items()} == {
        "assignment_1": (3371, 5),
        "coarse_1": (188, 5, 5),
        "assignment_2": (188, 5, 2),
        "coarse_2": (188, 2, 2),
    }

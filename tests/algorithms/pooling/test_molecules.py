"""Quality on MUTAG, with default settings."""

import re
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.base.record import Record
from nrl_core.evaluation.splits import split_folds
from nrl_core.inside.inspection import member_drawing, pooling_levels
from nrl_core.method import Examples, Inputs
from nrl_core.runs.run import Run
from nrl_core.view.drawing import CARD, graph_svg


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
    inside = diffpool(ratio=0.25).inside
    shares = inside["assignment_1"]
    sizes = cluster_sizes(shares)
    assert (clusters_used(shares) >= 3).mean() > 0.95
    assert (sizes.max(axis=1) / sizes.sum(axis=1)).mean() < 0.5
    assert shares.max(axis=1).mean() > 0.6
    second = np.einsum("nk,nkj->nj", shares, inside["assignment_2"][mutag().graph.graph_index])
    assert (clusters_used(second) == 2).mean() > 0.8


def test_clusters_are_parts_of_the_molecule():
    graph, clusters = mutag().graph, diffpool(ratio=0.25).inside["assignment_1"].argmax(axis=1)
    atoms = np.array(mutag().kind_names)[graph.node_kinds]
    inside_a_cluster = np.equal(*clusters[graph.pairs.T])
    nitro_bonds = (np.sort(atoms[graph.pairs], axis=1) == ["N", "O"]).all(axis=1)
    assert inside_a_cluster.mean() > 0.5  # Five clusters drawn at random would hold a fifth of the bonds.
    assert inside_a_cluster[nitro_bonds].mean() > 0.85
    nitro_cluster = np.bincount(clusters[graph.pairs[nitro_bonds].ravel()]).argmax()
    assert (clusters[atoms == "C"] == nitro_cluster).mean() < 0.15


@pytest.mark.parametrize(("ratio", "offered"), [(0.25, 5), (0.5, 9), (0.75, 13)])
def test_the_ratio_sets_the_pooled_size(ratio, offered):
    shares = diffpool(ratio=ratio).inside["assignment_1"]
    assert shares.shape[1] == offered
    assert clusters_used(shares).mean() >= 0.7 * offered


def test_the_papers_plain_softmax_leaves_many_clusters_empty():
    assert clusters_used(diffpool(ratio=0.75, preset="paper").inside["assignment_1"]).mean() < 0.5 * 13


@pytest.mark.parametrize("ratio", [0.25, 0.75])
def test_no_cluster_is_drawn_over_another_and_only_bonds_are_solid(ratio):
    run = Run(
        "", mutag(), Record(arrays={f"inside_{name}": each for name, each in diffpool(ratio=ratio).inside.items()})
    )
    dashed = 0
    for molecule in (43, 44, 147, 148, *range(0, 188, 9)):  # The first four hold the symmetric ones.
        for level in pooling_levels(run, molecule, member_drawing(mutag().graph, molecule)):
            coarse = level.after
            picture = graph_svg(coarse, ["red"] * len(coarse.nodes))
            circles = np.array(re.findall(r'cx="(.*?)" cy="(.*?)" r="(.*?)"', picture), float)
            spots, radii = circles[:, :2], circles[:, 2:]
            assert len(spots) == len(set(level.clusters)) and radii.min() >= 5  # Large enough to hold its number.
            assert (spots >= radii - 1).all() and (spots + radii - 1 <= CARD).all()
            assert (pdist(spots) > squareform(radii + radii.T, checks=False)).all()

            bonded = {frozenset(pair) for pair in level.clusters[level.before.pairs] if pair[0] != pair[1]}
            assert set(map(frozenset, coarse.nodes[coarse.pairs])) == bonded
            assert bonded.isdisjoint(map(frozenset, coarse.nodes[coarse.soft_pairs]))
            assert ("dasharray" in picture) == bool(len(coarse.soft_pairs))
            dashed += len(coarse.soft_pairs)
    assert dashed


def test_the_notes_and_shapes_give_the_cluster_counts():
    last = diffpool(ratio=0.25)
    assert "5, then 2 clusters" in last.notes[0]
    assert {name: array.shape for name, array in last.inside.items()} == {
        "assignment_1": (3371, 5),
        "coarse_1": (188, 5, 5),
        "assignment_2": (188, 5, 2),
        "coarse_2": (188, 2, 2),
    }

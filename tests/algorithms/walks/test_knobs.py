"""On node2vec's demos, p and q change the clusters and the default picture far more than a new seed does."""

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score, silhouette_score

import nrl_core as nrl
from nrl_core.algorithms.walks.node2vec import Node2Vec
from nrl_core.backends.linalg import unit_rows
from nrl_core.evaluation.cluster import k_means

seeds = pytest.mark.parametrize("seed", range(5))


def measured(parameter, seed):
    """At each of the demo's values and for each grouping: the clusters' NMI, and the silhouette in the 2-D PCA."""
    demo = Node2Vec.info.demos[parameter]
    data = nrl.load(demo.data, **demo.data_settings, data_seed=seed)
    for value in demo.values:
        vectors = nrl.embed(data, "node2vec", seed=seed, **demo.settings, **{parameter: value}).vectors
        clusters, points = k_means(unit_rows(vectors), 4), nrl.project(vectors, "pca")
        yield [
            (normalized_mutual_info_score(each.values, clusters), silhouette_score(points, each.values))
            for each in (data.labels, *data.columns.values())
        ]


@seeds
def test_q_sorts_two_truths_by_one_grouping_or_the_other(seed):
    (circles_low, markets_low), (circles_high, markets_high) = measured("q", seed)
    for nmi, silhouette in (markets_low, circles_high):
        assert nmi > 0.9 and silhouette > 0.7
    for nmi, silhouette in (circles_low, markets_high):
        assert nmi < 0.1 and silhouette < 0.1


@seeds
def test_p_tangles_the_rings_or_parts_them(seed):
    [(low_nmi, low_silhouette)], [(high_nmi, high_silhouette)] = measured("p", seed)
    assert low_nmi < 0.55 and low_silhouette < 0.25
    assert high_nmi > 0.9 and high_silhouette > 0.5


def test_the_groupings_are_independent_and_only_circles_have_triangles():
    data = nrl.load("two-truths")
    circles, markets, links = data.labels.values, data.columns["other"].values, data.graph.simple.toarray()
    assert (np.bincount(4 * circles + markets) == 10).all()
    in_circle, in_market = (links * (each[:, None] == each) for each in (circles, markets))
    assert np.array_equal(in_circle + in_market, links)
    assert not (links @ links * in_market).any() and (links @ links)[in_circle > 0].mean() > 3

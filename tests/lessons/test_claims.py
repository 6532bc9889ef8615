"""What each lesson says is what its experiment shows, whatever the seed."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from nrl_core.backends.linalg import unit_rows
from nrl_core.lessons import matrix, misleading, pooling, roles, sentences, steering, telling_apart
from nrl_core.view.cards import drawing_of, sample

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
seeds = pytest.mark.parametrize("seed", range(3))


@seeds
def test_two_dimensions_show_the_sides_and_the_hubs_but_miss_edges(seed):
    data = matrix.RECIPE.dataset
    records = [matrix.factorise(dimensions, seed) for dimensions in matrix.FACTORISE.stops["dimensions"]]
    points, sides = records[0].arrays["points"], data.labels.values
    np.testing.assert_allclose(points @ points.T, records[0].arrays["products"], atol=1e-4)
    directions = unit_rows(points)
    centres = unit_rows(np.array([directions[sides == side].mean(axis=0) for side in (0, 1)]))
    assert np.mean((directions @ centres.T).argmax(axis=1) == sides) > 0.9
    assert np.corrcoef(np.linalg.norm(points, axis=1), data.graph.degrees)[0, 1] > 0.9
    found = [record.scores["edges_found"] for record in records]
    assert found == sorted(found) and found[0] < 0.8 * data.graph.edges and found[-1] > 0.9 * data.graph.edges
    assert np.abs(records[-1].arrays["products"] - records[-1].arrays["adjacency"])[np.triu_indices(34, 1)].max() > 0.3


@seeds
def test_deepwalk_finds_the_sides_from_walks_along_edges(seed):
    adjacency = sentences.RECIPE.dataset.graph.simple.toarray()
    for window in sentences.LEARN.stops["window"]:
        record = sentences.learn(window, seed)
        assert record.scores["clustering_accuracy"] > 0.9
        assert adjacency[record.arrays["walks"][:, :-1], record.arrays["walks"][:, 1:]].all()
    assert not sentences.RECIPE.request.method.supervised


@seeds
def test_low_p_dithers_and_low_q_roams(seed):
    by_p = [steering.walk(p, 1, seed) for p in (1 / 16, 1, 16)]
    by_q = [steering.walk(1, q, seed) for q in (1 / 16, 1, 16)]
    assert by_p[0].arrays["kinds"].sum(axis=1) == pytest.approx(1)
    assert (np.diff([each.arrays["kinds"][:, 0].mean() for each in by_p]) < -0.1).all()
    assert (np.diff([each.arrays["kinds"][:, 2].mean() for each in by_q]) < -0.1).all()
    assert (np.diff([each.arrays["distances"][:, -1].mean() for each in by_q]) < -0.15).all()
    assert (np.diff([each.arrays["visits"].sum(axis=1).mean() for each in by_q]) < 0).all()
    zigzag = steering.walk(1 / 16, 16, seed).arrays["distances"].mean(axis=0)
    assert zigzag[1] > zigzag[2] < zigzag[3] > zigzag[4]


@seeds
def test_no_q_turns_communities_into_roles(seed):
    hubs = np.argsort(-steering.RECIPE.dataset.graph.degrees)[:5]
    for q in steering.GROUP.stops["q"]:
        record = steering.group(q, seed)
        assert record.scores["agreement"] > 0.85 and record.scores["modularity"] > 0.48
        assert len(set(record.arrays["clusters"][hubs])) >= 3


@seeds
def test_node2vec_finds_neighbourhoods_and_struc2vec_roles_until_noise_spoils_them(seed):
    clean, noisy = roles.compare(0, seed).scores, roles.compare(0.3, seed).scores
    assert clean["node2vec_copy"] > 0.7 and clean["node2vec_role"] < 0.35
    assert clean["struc2vec_role"] > 0.9 and clean["struc2vec_copy"] < 0.15
    assert noisy["struc2vec_role"] < clean["struc2vec_role"] - 0.2


@seeds
def test_diffpool_loses_no_atom_and_the_others_keep_their_best(seed):
    data, ratio = pooling.RECIPES["diffpool"].dataset, (0.25, 0.5, 0.75)[seed]
    records, breaks = [pooling.pool(name, ratio, seed) for name in pooling.RECIPES], []
    for molecule in map(int, sample(data)):
        drawing = drawing_of(data.graph, molecule)
        merged, dropped, lined_up = (pooling.pooled(record, molecule, drawing) for record in records)
        atoms = len(drawing.nodes)
        assert merged.after.sizes.sum() == atoms and 1 < len(merged.after.nodes) <= np.ceil(ratio * 17)
        assert len(merged.after.nodes) >= min(merged.capacity, atoms) / 2
        assert dropped.kept.sum() == np.ceil(ratio * atoms)
        assert dropped.strengths[dropped.kept].min() >= dropped.strengths[~dropped.kept].max()
        assert sorted(lined_up.strengths[lined_up.kept]) == list(range(1, min(round(ratio * 17), atoms) + 1))
        breaks.append(len(dropped.after.pairs) < dropped.kept.sum() - 1)
    assert any(breaks)


@seeds
@pytest.mark.parametrize(
    ("pair", "told"), [("Two trees", [0, 0, 1, 1]), ("Ring and triangles", [0] * 4), ("Two molecules", [0] * 4)]
)
def test_gin_tells_apart_exactly_what_the_colours_do(pair, told, seed):
    arrays = telling_apart.refine(pair, seed).arrays
    assert [not np.array_equal(*arrays[f"counts_{number}"]) for number in range(4)] == told
    assert (arrays["gin_gaps"] > 0.005).tolist() == told


@pytest.mark.parametrize("pair", telling_apart.PAIRS)
def test_the_graphs_of_a_pair_really_differ(pair):
    graphs = telling_apart.collection(pair)
    assert not np.allclose(*(np.linalg.eigvalsh(graphs.member(index).simple.toarray()) for index in (0, 1)), atol=1e-3)


def test_a_sum_tells_more_than_a_mean_and_a_mean_more_than_a_maximum():
    results = telling_apart.aggregate().arrays
    told = {name: [not np.array_equal(*pair) for pair in pairs] for name, pairs in results.items()}
    assert told == {"sum": [True, True, True], "mean": [False, True, True], "max": [False, False, True]}


@seeds
def test_neighbour_maps_hide_sizes_and_gaps_and_pca_hides_neighbours(seed):
    groups, digits = misleading.project("groups", 30, seed), misleading.project("digits", 30, seed).scores
    classes = groups.arrays["classes"]

    def far_over_near(name):
        near, *far = pdist([groups.arrays[name][classes == each].mean(axis=0) for each in range(3)])
        return np.mean(far) / near

    assert groups.scores["widths"] > 4.5 and groups.scores["pca_widths"] > 4 and far_over_near("pca") > 4
    for name in ("tsne", "umap"):
        assert groups.scores[f"{name}_widths"] < 1.3 and far_over_near(name) < 2.5
        assert digits[f"{name}_trustworthiness"] > 0.95 > 0.87 > digits["pca_trustworthiness"]


@seeds
def test_purity_ends_perfect_even_by_chance_while_ari_peaks_at_the_true_k(seed):
    arrays = misleading.split_finer(seed).arrays
    assert arrays["purity"][-1] == arrays["chance_purity"][-1] == 1
    assert (np.diff(arrays["chance_purity"]) > 0).all()
    assert misleading.KS[arrays["ari"].argmax()] == 4


@seeds
def test_a_leak_scores_well_even_on_a_random_graph(seed):
    grouped, fair, random = (misleading.leak(mixing, seed).scores for mixing in misleading.LEAKING.stops["mixing"])
    assert 0.4 < random["honest"] < 0.6 < fair["honest"] < grouped["honest"]
    assert random["leaky"] >= grouped["leaky"] > 0.88

"""The named sets."""

import io
import json
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

from nrl_core.datasets import load
from nrl_core.datasets.arrays import from_arrays, to_arrays
from nrl_core.datasets.catalog import entries

GENERATED = [name for name, entry in entries().items() if entry.origin == "generated"]
LOCAL = [name for name, entry in entries().items() if entry.origin != "download"]
PUBLISHED = {
    # Nodes, edges, self-loops, classes, features.
    "cora": (2708, 5278, 0, 7, 1433),
    "citeseer": (3327, 4552, 0, 6, 3703),
    "pubmed": (19717, 44324, 0, 3, 500),
    "wisconsin": (251, 450, 0, 5, 1703),
    "texas": (183, 279, 0, 5, 1703),
    "chameleon": (890, 8854, 0, 5, 2325),
    "minesweeper": (10000, 39402, 0, 2, 7),
    "movielens": (10352, 100836, 0, 0, 0),
    "airports-brazil": (131, 1003, 71, 4, 0),
    "airports-europe": (399, 5993, 2, 4, 0),
    "airports-usa": (1190, 13599, 0, 4, 0),
    "blogcatalog": (10312, 333983, 0, 39, 0),
    "ppi": (3890, 37845, 894, 50, 0),
    "wikipedia": (4777, 92295, 222, 40, 0),
    "ca-grqc": (5242, 14484, 12, 0, 0),
    "github": (37700, 289003, 0, 2, 0),
    "dblp": (51264, 127968, 0, 60, 0),
    "routers": (190914, 607610, 0, 0, 0),
}
COLLECTIONS = {
    # Graphs, mean nodes, mean edges, kinds of node.
    "ptc_mr": (344, 14.29, 14.69, 18),
    "enzymes": (600, 32.63, 62.14, 3),
    "proteins": (1113, 39.06, 72.82, 3),
    "nci1": (4110, 29.87, 32.30, 37),
    "imdb-binary": (1000, 19.77, 96.53, 0),
    "reddit-binary": (2000, 429.63, 497.75, 0),
}


def on_disk(name):
    assert entries()[name].is_ready(), "a test must never download"
    return load(name)


def test_listing_and_loading_stay_light():
    script = f"""
import sys
from nrl_core.datasets.catalog import entries
entries()
assert not {{"numpy", "pandas"}} & set(sys.modules)
from nrl_core.datasets import load
list(map(load, {LOCAL}))
assert not {{"torch", "torch_geometric", "numba", "umap", "sklearn"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("name", LOCAL)
def test_a_local_set_matches_its_entry_and_survives_saving(name):
    data, entry = load(name), entries()[name]
    assert (data.level, data.card, bool(data.labels)) == (entry.level, entry.card, bool(entry.card.labels))
    assert entry.size.startswith(f"{data.graph.rows:,} ")
    assert data.ids.tolist() == list(map(str, range(data.graph.rows)))
    assert load(data) is data
    meta, arrays = to_arrays(data)
    stream = io.BytesIO()
    np.savez(stream, allow_pickle=False, **arrays)
    again = from_arrays(json.loads(json.dumps(meta)), np.load(io.BytesIO(stream.getvalue())))
    assert (again.digest, again.card, again.kind_names) == (data.digest, data.card, data.kind_names)
    assert (again.display_names.tolist(), list(again.columns)) == (data.display_names.tolist(), list(data.columns))


def test_the_samples_from_networkx():
    karate, novel = nx.karate_club_graph(), nx.les_miserables_graph()
    data = load("karate")
    assert np.array_equal(data.graph.adjacency.toarray(), nx.to_numpy_array(karate, weight=None))
    assert [data.labels.names[code] for code in data.labels.values] == [club for _, club in karate.nodes(data="club")]
    data = load("les-miserables")
    assert np.array_equal(data.graph.adjacency.toarray(), nx.to_numpy_array(novel))
    assert data.names.tolist() == list(novel)


def test_the_friends_give_the_worked_sums():
    data = load("friends")
    sums = dict(zip(data.names, (data.graph.adjacency @ data.graph.features).tolist(), strict=True))
    assert (sums["Jim"], sums["Sara"], sums["Mary"], sums["Helen"]) == ([2, 0], [0, 0], [0, 1], [1, 0])


def share_within_classes(data):
    ends = data.labels.values[data.graph.pairs]
    return (ends[:, 0] == ends[:, 1]).mean()


def test_digits_are_linked_to_their_like():
    data = load("digits")
    assert (data.graph.features.shape, data.graph.degrees.min()) == ((1797, 64), 10)
    assert share_within_classes(data) > 0.95


def test_mutag_is_mostly_carbon():
    data = load("mutag")
    assert data.kind_names[np.bincount(data.graph.node_kinds).argmax()] == "C"
    assert np.array_equal(data.graph.features.argmax(axis=1), data.graph.node_kinds)
    assert dict(zip(data.labels.names, np.bincount(data.labels.values), strict=True))["Mutagenic"] == 125


@pytest.mark.parametrize("name", GENERATED)
def test_every_slider_works_at_both_ends(name):
    noisy = {"noise": 0.1} if "noise" in entries()[name].options.declared() else {}
    for slider in entries()[name].options.declared().values():
        low, high = (load(name, **noisy | {slider.name: end}) for end in (slider.low, slider.high))
        assert low.digest != high.digest
        assert all(data.graph.degrees.min() > 0 and not data.graph.self_loops for data in (low, high))
    assert load(name, **noisy).digest == load(name, **noisy).digest


def test_communities_mix_as_asked():
    data = load("communities", size=2000, mixing=0.3, degree=10)
    assert share_within_classes(data) == pytest.approx(0.7, abs=0.02)
    assert data.graph.degrees.mean() == pytest.approx(10, abs=0.2)


def test_nodes_of_one_role_have_alike_neighbours():
    data = load("mirrored-roles")
    roles = data.labels.values
    seen = {(role, *sorted(roles[data.graph.neighbours(node)])) for node, role in enumerate(roles)}
    assert len(seen) == len(data.labels.names)


def test_hierarchies_differ_in_structure_but_not_in_degrees():
    data = load("hierarchies", graphs=3000)
    graph, classes = data.graph, data.labels.values
    counts = np.zeros((graph.rows, graph.degrees.max() + 1))
    np.add.at(counts, (graph.graph_index, graph.degrees), 1)
    means = np.array([counts[classes == kind].mean(axis=0) for kind in range(3)])
    assert (np.ptp(means, axis=0) <= 0.2 * counts.std(axis=0)).all()
    for index in range(6):
        member = nx.from_scipy_sparse_array(graph.member(index).adjacency)
        branches = list(member[0])
        anchors = [set(member[branch]) - {0} for branch in branches]
        member.remove_nodes_from([0, *branches])
        motifs = [[member.subgraph(nx.node_connected_component(member, node)) for node in own] for own in anchors]
        variety = {len({np.sign(motif.size() - len(motif)) for motif in own}) for own in motifs}
        assert variety == {classes[index] + 1}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_counts(nrl_data, name):
    found = on_disk(name).summary()
    assert tuple(found[key] for key in ("nodes", "edges", "self_loops", "classes", "features")) == PUBLISHED[name]
    assert entries()[name].size == f"{found['nodes']:,} nodes, {found['edges']:,} edges"


@pytest.mark.parametrize("name", COLLECTIONS)
def test_published_counts_of_collections(nrl_data, name):
    data = on_disk(name)
    graph = data.graph
    means = (round(count / graph.rows, 2) for count in (graph.nodes, graph.edges))
    assert (graph.rows, *means, len(data.kind_names)) == COLLECTIONS[name]
    assert (0 if graph.features is None else graph.features.shape[1]) == len(data.kind_names)


@pytest.mark.parametrize("name", ["cora", "citeseer"])
def test_planetoid_rows_are_in_place(nrl_data, name):
    data = on_disk(name)
    assert set(np.bincount(data.labels.values[data.split.train])) == {20}
    assert (len(data.split.validation), len(data.split.test)) == (500, 1000)
    # Test rows are stored shuffled. Put back wrongly, they would be no more like their neighbours than chance.
    pairs = data.graph.pairs[np.isin(data.graph.pairs, data.split.test).all(axis=1)]
    assert (np.diff(data.labels.values[pairs]) == 0).mean() > 0.7
    features = data.graph.features
    shared, by_chance = (
        features[pairs[:, 0]].multiply(features[other]).sum() for other in (pairs[:, 1], pairs[::-1, 1])
    )
    assert shared > 2 * by_chance


def test_airport_classes_run_from_busiest_to_quietest(nrl_data):
    for name in ("airports-brazil", "airports-europe", "airports-usa"):
        data = on_disk(name)
        assert (np.diff([data.graph.degrees[data.labels.values == kind].mean() for kind in range(4)]) < 0).all()

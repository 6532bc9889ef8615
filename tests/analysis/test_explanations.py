"""Explanations and edits use the trained weights, so they can be checked against a forward pass by hand."""

import numpy as np
import pytest
from scipy import special

import nrl_core as nrl
from nrl_core.analysis.edits import edited_data
from nrl_core.analysis.what_if import moved_points
from nrl_core.backends.features import node_features
from nrl_core.runs.replay import principal_view
from nrl_core.storage.store import Store


@pytest.fixture(scope="module")
def gcn():
    return nrl.run(nrl.load("communities", size=120), "gcn", epochs=40, start_from="features", tasks=["classify"])


def forward_by_hand(run, adjacency):
    weights = {name: run.record.arrays[f"weights_{place}"] for place, name in enumerate(run.record.facts["weights"])}
    looped = adjacency + np.eye(len(adjacency))
    A_hat = looped / np.sqrt(np.outer(looped.sum(axis=1), looped.sum(axis=1)))
    X = node_features(run.data.graph, run.options.seed)
    H = A_hat @ np.maximum(A_hat @ (X @ weights["network.layers.0.weight"]) + weights["network.layers.0.bias"], 0)
    return H, special.softmax(H @ weights["network.head.weight"] + weights["network.head.bias"], axis=1)


def test_what_if_is_a_forward_pass_on_the_edited_graph_and_leaves_the_run_alone(gcn):
    ids, adjacency = gcn.data.ids, gcn.data.graph.adjacency.toarray()
    (u, v), far = gcn.data.graph.pairs[0], np.flatnonzero(adjacency[5] == 0)[-1]
    adjacency[[u, v], [v, u]], adjacency[[5, far], [far, 5]] = 0, 1
    found = gcn.what_if(add=[(ids[5], ids[far])], remove=[(ids[v], ids[u])])
    vectors, probabilities = forward_by_hand(gcn, adjacency)
    assert found.vectors == pytest.approx(vectors, abs=1e-4)
    assert found.probabilities == pytest.approx(probabilities, abs=1e-4)
    assert found.movement[[u, v, 5, far]].min() > 10 * np.median(found.movement) and found.seed_movement is None
    assert np.array_equal(Store().open_run(gcn.id).vectors, gcn.vectors) and gcn.data.graph.adjacency[u, v] == 1


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        *((name, {}) for name in ("gat", "graphsage", "jknet", "graph_unet", "mlp", "gae", "dgi", "gatv2")),
        ("graphsage", {"unseen": 0.2}),
        ("graphsage", {"loss": "unsupervised"}),
        ("gcn", {"skip": True, "start_from": "identity"}),
    ],
)
def test_with_no_edit_a_restored_network_gives_back_its_run(algorithm, settings):
    run = nrl.run("karate", algorithm, epochs=5, tasks=["classify"], **settings)
    found = run.what_if()
    assert found.seed_movement is None and not found.movement.any()
    assert np.array_equal(found.probabilities.argmax(axis=1), run.record.arrays["predicted_top"])
    assert run.explain("0").probabilities.to_numpy() == pytest.approx(found.probabilities[0], abs=1e-5)


def test_the_strongest_edge_moves_the_prediction_as_said_and_more_than_a_random_one(gcn):
    graph, ids, rng = gcn.data.graph, gcn.data.ids, np.random.default_rng(0)
    strongest, random = [], []
    for row in gcn.split.test[:8]:
        why = gcn.explain(ids[row])
        top, first = gcn.data.labels.names.index(why.predicted), why.edges.iloc[0]

        def fall(pair, row=row, top=top, why=why):
            return why.probabilities.iloc[top] - gcn.what_if(remove=[pair]).probabilities[row, top]

        assert fall((first.source, first.target)) == pytest.approx(first.effect, abs=1e-4)
        assert why.edges.effect.abs().is_monotonic_decreasing
        strongest.append(abs(first.effect))
        assert strongest[-1] >= abs(fall((ids[row], ids[rng.choice(graph.neighbours(row))]))) - 1e-4
        neighbour = rng.choice(graph.neighbours(row))
        random.append(abs(fall((ids[neighbour], ids[rng.choice(graph.neighbours(neighbour))]))))
    assert np.mean(strongest) > 2 * np.mean(random)


def test_the_feature_that_decides_the_class_comes_first(tmp_path):
    import pandas as pd

    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(200, 4)), columns=["age", "height", "salary", "shoe"]).round(2)
    people.assign(id=[f"p{each}" for each in range(200)], team=np.where(people.salary > 0, "a", "b")).to_csv(
        tmp_path / "n.csv", index=False
    )
    edges = [(f"p{u}", f"p{v}") for u, v in rng.integers(200, size=(500, 2))]
    data = nrl.load(edges, nodes=tmp_path / "n.csv", label="team", features=list(people))
    run = nrl.run(data, "graphsage", tasks=["classify"], start_from="features")
    firsts = [run.explain(f"p{each}").features.iloc[0] for each in people.salary.abs().nlargest(4).index]
    assert all(first.feature == "salary" and first.effect > 0 for first in firsts)


def test_other_methods_train_again_and_say_what_a_seed_does():
    run = nrl.run("karate", "node2vec", tasks=["classify"])
    found = run.what_if(add=[("16", each) for each in ("33", "32", "23", "29", "26", "14")])
    assert found.movement[16] > 2 * found.seed_movement[16] and found.movement[16] == found.movement.max()
    assert not run.what_if().movement.any()
    why = run.explain("16")
    assert why.edges.empty and set(why.nearest.label[:3]) == {"Mr. Hi"} and "16" not in set(why.nearest.id)
    assert set(why.nearest.id) <= set(run.data.ids[np.union1d(run.split.train, run.split.validation)])


def test_in_a_collection_the_atoms_effects_are_measured():
    run = nrl.run("mutag", "gin", epochs=10, tasks=["classify"])
    why = run.explain(run.data.ids[0])
    assert sorted(why.nodes.node) == list(range(run.data.graph.offsets[1]))
    assert why.probabilities.idxmax() == why.predicted and why.nodes.effect.abs().iloc[0] > 1e-3


def test_a_moved_point_lands_where_the_picture_would_put_its_new_vector(gcn):
    points = principal_view(gcn.pictured)[0][:, :2].astype(np.float32)
    vectors, other = gcn.vectors.copy(), np.linalg.norm(points - points[0], axis=1).argmax()
    vectors[0] = vectors[other]
    for is_linear, tolerance in ((True, 0.01), (False, 0.2)):
        moved = moved_points(gcn, vectors, np.array([0]), points, is_linear=is_linear)
        assert moved[0] == pytest.approx(points[other], abs=tolerance) and np.array_equal(moved[1:], points[1:])


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"add": [("0", "1")]}, "linked already"),
        ({"remove": [("0", "9")]}, "not linked"),
        ({"add": ("0", "9")}, "pairs"),
        ({"add": [("0", "0")]}, "different"),
    ],
)
def test_a_bad_edit_is_named(run, edits, message):
    with pytest.raises(nrl.NrlError, match=message):
        run.what_if(**edits)


def test_an_edited_graph_keeps_the_times_of_its_other_edges():
    from dataclasses import replace

    data = nrl.load("karate")
    data = replace(data, edge_times=data.graph.pairs @ [100.0, 1])
    new = edited_data(data, np.array([[9, 0]]), np.array([[1, 0]]))
    is_new = (new.graph.pairs == [0, 9]).all(axis=1)
    assert new.graph.edges == 78 and np.isnan(new.edge_times[is_new]).all() and is_new.sum() == 1
    assert np.array_equal(new.edge_times[~is_new], new.graph.pairs[~is_new] @ [100.0, 1])

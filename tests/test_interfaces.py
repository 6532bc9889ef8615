"""The Python API and the `nrl` command."""

import json

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.cli import main
from nrl_core.errors import InputError, TrainingError
from nrl_core.method import Step
from nrl_core.storage.store import Store


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NRL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def command(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_embed_project_and_layout_keep_nothing(home):
    embedding = nrl.embed(nrl.load("karate"), "node2vec", p=1, q=0.5, seed=0, dimensions=16)
    assert embedding.ids == [str(node) for node in range(34)]
    assert np.array_equal(embedding.to_frame().loc["33"], embedding.vectors[33])
    assert nrl.project(embedding.vectors, "tsne", seed=0).shape == nrl.layout("karate", seed=0).shape == (34, 2)
    assert not np.array_equal(embedding.vectors, nrl.embed("karate", "node2vec", q=0.5, seed=1, dimensions=16).vectors)
    assert not home.exists()


def test_a_run_is_saved_and_reopened_and_seeds_share_splits(monkeypatch):
    first, other = nrl.run("karate", "gat", heads=3, epochs=20), nrl.run("karate", "gat", heads=3, epochs=20, seed=1)
    assert np.array_equal(first.embedding.vectors, nrl.embed("karate", "gat", heads=3, epochs=20).vectors)
    assert {
        "accuracy",
        "validation_accuracy",
        "purity",
        "validation_nmi",
        "link_auc",
        "validation_link_auc",
    } <= first.scores.keys()
    for name in ("split_test", "held_out_pairs"):
        assert np.array_equal(first.record.arrays[name], other.record.arrays[name])
    monkeypatch.setattr(catalog.algorithms()["gat"], "steps", None)
    assert nrl.run("karate", "gat", heads=3, epochs=20).scores == first.scores


def test_a_damaged_run_is_computed_again():
    run = nrl.run("karate", "svd")
    (Store().run_folder(run.id) / "vectors.npy").write_bytes(b"cut off")
    assert np.array_equal(nrl.run("karate", "svd").vectors, run.vectors)


def test_a_loss_that_is_not_finite_fails_and_saves_nothing(monkeypatch):
    broken = Step(1, np.zeros((34, 2), dtype=np.float32), loss=float("nan"))
    monkeypatch.setattr(catalog.algorithms()["svd"], "steps", lambda *_: iter([broken]))
    with pytest.raises(TrainingError, match="lower the learning rate"):
        nrl.run("karate", "svd")
    assert not Store().listing("runs")


def test_bad_vectors_are_refused():
    for vectors in ([[1, np.nan]], [], "text"):
        with pytest.raises(InputError):
            nrl.project(vectors)


def test_list_info_and_run(capsys, tmp_path):
    assert {"id": "diffpool", "level": "graph"}.items() <= next(
        each for each in command(capsys, "list", "algorithms") if each["id"] == "diffpool"
    ).items()
    assert {"karate", "cora", "mutag"} <= {each["id"] for each in command(capsys, "list", "datasets")}
    (edges := tmp_path / "edges.csv").write_text("source,target\na,b\nb,a\nb,c\nc,c\n")
    assert {"nodes": 3, "edges": 3, "self_loops": 1}.items() <= command(capsys, "info", edges, "--directed").items()
    result = command(capsys, "run", "karate", "node2vec", "--set", "q=0.5", "--seed", 2, "--tasks", "cluster")
    assert result["scores"] == nrl.run("karate", "node2vec", q=0.5, seed=2, tasks=["cluster"]).scores
    assert "accuracy" not in result["scores"] and result["seconds"] > 0


def test_folds_average_over_every_graph(capsys):
    scores = command(capsys, "run", "mutag", "wl_kernel", "--folds", 5)["scores"]
    each = nrl.run("mutag", "wl_kernel", folds=5).record.facts["fold_accuracies"]
    assert len(each) == 5 and scores["accuracy"] == pytest.approx(np.mean(each)) and scores["accuracy"] > 0.78


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("run karate node2vek", "did you mean node2vec?"),
        ("run karate node2vec --set p=0", "p must be a number from"),
        ("run karate node2vec --set windw=3", "did you mean window?"),
        ("run karate node2vec --set p", "name=value"),
        ("run karate node2vec --seed x", "seed must be a whole number"),
        ("run karate node2vec --tasks clasify", "did you mean classify?"),
        ("run karate diffpool", "try node2vec"),
        ("run les-miserables gcn", "learns from labels"),
        ("run mutag gin --tasks links", "this is a collection"),
        ("info nowhere.csv", "nowhere.csv"),
        ("run karate", "ALGORITHM"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(capsys, words, expected):
    assert main(words.split()) == 2
    out, error = capsys.readouterr()
    assert not out and expected in error and error.count("\n") == 1


def test_changing_loaded_arrays_in_place_does_not_poison_the_store(home):
    data = nrl.load("karate")
    first = nrl.run(data, "svd", tasks=["classify"])
    np.random.default_rng(0).shuffle(data.labels.values)
    shuffled = nrl.run(data, "svd", tasks=["classify"], seed=5)
    clean = nrl.run("karate", "svd", tasks=["classify"], seed=5)
    assert shuffled.id != clean.id and shuffled.scores["accuracy"] < 0.75 < clean.scores["accuracy"]
    assert np.array_equal(first.data.labels.values, clean.data.labels.values)

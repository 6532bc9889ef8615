"""`nrl run --out`, and the lines that repeat a run."""

import json
import runpy
import shlex
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import nrl_core as nrl
from dashboard.data.draft import Draft
from dashboard.shared import sources
from nrl_core import cli
from nrl_core.datasets import File
from nrl_core.errors import InputError
from nrl_core.export import Outcome, Source, folder, offered, write_folder
from nrl_core.storage.store import Store
from nrl_core.view.colouring import by_value
from tests.support.graphs import AWKWARD

pytestmark = pytest.mark.usefixtures("home")

EDGES = "from,to,strength,year\n" + "".join(f"n{u},n{v},{u + 1},2020\n" for u, v in nx.karate_club_graph().edges)
NODES = 'id,team,age,"a,b"\n' + "".join(f"n{node},{'AB'[node % 2]},{node},{node % 3}\n" for node in range(34))


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my edges.csv").write_text(EDGES)
    (tmp_path / "nodes.csv").write_text(NODES)
    return tmp_path


@pytest.fixture
def only_tables(monkeypatch):
    """The figures take most of an export's time."""
    monkeypatch.setattr(folder, "offered", lambda each: {k: v for k, v in offered(each).items() if k.endswith("csv")})


def test_the_command_writes_every_file_under_the_users_ids(here, capsys):
    assert cli.main(["run", "my edges.csv", "svd", "--nodes", "nodes.csv", "--out", "out", "--json"]) == 0
    run = Store().open_run(json.loads(capsys.readouterr().out)["id"])
    table = pd.read_csv("out/node_table.csv", index_col="id")
    assert table.index.tolist() == [f"n{node}" for node in range(34)]
    assert table["label"].tolist() == list("AB" * 17)
    tested = table[table["split"] == "test"]
    assert (tested["label"] == tested["predicted_label"]).mean() == pytest.approx(run.scores["accuracy"])
    assert np.array_equal(table["cluster"], run.record.arrays["clusters"] + 1)
    links = pd.read_csv("out/predicted_links.csv")
    assert links["score"].is_monotonic_decreasing
    assert not any(nx.read_gexf("out/network.gexf").has_edge(*pair) for pair in links.iloc[:9, :2].to_numpy())
    assert (0x00, 0x72, 0xB2) in {
        colour for _, colour in Image.open("out/pictures.png").convert("RGB").getcolors(10**6)
    }
    assert "'my edges.csv'" in (here / "out/repeat.sh").read_text()


def test_a_very_large_run_leaves_out_the_bulky_files_and_says_so(here, capsys, monkeypatch):
    monkeypatch.setattr(folder, "MOST_ROWS_IN_FULL", 33)
    assert cli.main(["run", "my edges.csv", "svd", "--out", "out"]) == 0
    assert "Above 33 rows" in capsys.readouterr().err
    names = {path.name for path in (here / "out").iterdir()}
    assert {"vectors.csv", "vectors.parquet", "node_table.csv", "embedding.png", "run.nrl"} <= names
    assert not names & {"vectors.w2v.txt", "projector_vectors.tsv", "explore.html", "network.gexf", "pictures.png"}


def _assert_repeats(run, source, here, monkeypatch, capsys):
    files = offered(Outcome(run, source))
    for name in ("repeat.py", "run.nrl"):
        (here / name).write_bytes(files[name]())
    monkeypatch.setenv("NRL_HOME", str(here / "second machine"))
    again = runpy.run_path("repeat.py")["run"]
    assert (again.id, again.scores) == (run.id, run.scores)
    assert np.array_equal(again.vectors, run.vectors)
    capsys.readouterr()
    assert cli.main([*shlex.split(files["repeat.sh"]().decode())[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["id"] == run.id


@pytest.mark.parametrize(
    "settings",
    [
        {"dimensions": 5, "seed": 7, "split_seed": 3, "link_scorer": "dot"},
        {"labelled_share": 0.3, "tasks": ["classify", "outliers"]},
        {"labelled_share": 0.3, "standard_split": True, "tasks": []},
        {"standard_split": False, "folds": 2, "tasks": ["classify"]},
    ],
)
def test_the_lines_repeat_every_kind_of_setting(settings, here, monkeypatch, capsys):
    sliders = {"size": 40, "mixing": 0.12, "signal": 0.25}
    run = nrl.run(nrl.load("communities", **sliders), "svd", **settings)
    _assert_repeats(run, sources.origin("communities", sliders), here, monkeypatch, capsys)


@pytest.mark.parametrize(
    "corrections",
    [
        {"directed": True, "weight": "", "features": ("age",), "core": 2, "largest_component": True},
        {"label": "", "features": (), "source_column": "to", "header": True},
        {"features": ("a,b",)},
    ],
)
def test_the_lines_repeat_an_upload_with_its_corrections(corrections, here, monkeypatch, capsys):
    draft = Draft()
    draft.use([File("nodes.csv", NODES.encode()), File("my edges.csv", EDGES.encode())])
    for name, value in corrections.items():
        draft.correct(name, value)
    name = Store().save_data(draft.reading.result(), uploaded=True, source=draft.source)
    run = nrl.run(Store().open_data(name), "svd", tasks=[])
    _assert_repeats(run, Source(**Store().source_of(name)), here, monkeypatch, capsys)


def test_data_with_no_file_is_repeated_from_the_run_file(here, monkeypatch, capsys):
    _assert_repeats(nrl.run(nx.petersen_graph(), "svd", tasks=[]), None, here, monkeypatch, capsys)


def test_only_an_earlier_unchanged_export_is_replaced(run, tmp_path, only_tables):
    out = tmp_path / "out"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    write_folder(run, out)
    write_folder(nrl.run(nx.complete_graph(4), "svd"), out)
    assert len(pd.read_csv(out / "vectors.csv")) == 4
    assert not (out / "predicted_links.csv").exists()

    (out / "node_table.csv").write_text("edited")
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    with pytest.raises(InputError, match=r"node_table\.csv would be overwritten"):
        write_folder(run, out)
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before
    assert before["notes.txt"] == b"mine"


def test_a_folder_that_cannot_be_made_is_one_sentence(here, capsys):
    assert cli.main(["run", "friends", "svd", "--out", "nodes.csv"]) == 2
    assert capsys.readouterr().err.startswith("Could not write to nodes.csv")


@pytest.mark.parametrize("name", ["two nodes", "no edges", "several labels", "a class of one and unlabelled nodes"])
def test_awkward_graphs_export(name):
    outcome = Outcome.of(nrl.run(AWKWARD[name], "svd"))
    outcome = replace(outcome, colouring=by_value("Degree", outcome.data.graph.degrees), selection=np.array([1]))
    made = {name: make() for name, make in offered(outcome).items() if not name.endswith("png")}
    assert made["selection.csv"].splitlines() == made["node_table.csv"].splitlines()[:3:2]
    assert not any(b"nan" in made[name] for name in ("node_table.csv", "network.gexf", "network.graphml"))


def test_a_collection_exports_a_row_per_graph():
    files = offered(Outcome.of(nrl.run("mutag", "wl_kernel", tasks=["cluster"])))
    assert len(files["graph_table.csv"]().splitlines()) == 189
    assert not files.keys() & {"network.gexf", "pictures.png", "predicted_links.csv"}

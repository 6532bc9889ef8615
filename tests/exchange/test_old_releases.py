"""What earlier releases stored opens whole. `format_1` was written by 0.1.0, and `release_0_2` by 0.2.0."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nrl_core as nrl
from dashboard.runs import table
from nrl_core.datasets import File
from nrl_core.export import Outcome, offered
from nrl_core.storage import archive
from nrl_core.storage.store import Store

HERE = Path(__file__).parent
OFFICE = "426e544a3d206291"
IDS = ["007", "Señor", "=1+1", *(f"p{number}" for number in range(3, 18))]


@pytest.fixture
def release_0_2(home):
    shutil.unpack_archive(HERE / "release_0_2" / "home.zip", home)


def assert_whole(run, stored, folder):
    """Against the stored files, read without the product."""
    manifest = json.loads(stored.read(f"{folder}/record.json"))
    assert (run.scores, list(run.notes)) == (manifest["scores"], manifest["notes"])
    facts = manifest["facts"]
    for name in {"input_dropout", "attention_dropout"} & run.parameters.keys():  # One rate of dropout served these too.
        facts["parameters"][name] = facts["parameters"]["dropout"]
    if facts["algorithm"] == "node2vec":
        facts["parameters"]["weight_decay"] = 0
    assert run.record.facts.items() >= facts.items()
    for name in manifest["arrays"]:
        np.testing.assert_array_equal(run.record.arrays[name], np.load(io.BytesIO(stored.read(f"{folder}/{name}.npy"))))
    assert run.data.digest == manifest["facts"]["data_hash"]


@pytest.mark.parametrize(("release", "count"), [("format_1", 1), ("release_0_2", 5)])
def test_every_run_lists_opens_travels_and_exports(release, count, home):
    shutil.unpack_archive(HERE / release / "home.zip", home)
    listed = Store().listing("runs")
    assert len(table.frame(listed)) == count
    with zipfile.ZipFile(HERE / release / "home.zip") as stored:
        for run_id in listed:
            assert_whole(run := Store().open_run(run_id), stored, f"owners/local/runs/{run_id}")
            files = offered(Outcome.of(run))
            made = {name: make() for name, make in files.items() if not name.endswith((".png", ".svg", ".pdf"))}
            assert all(made.values())
            assert pd.read_parquet(io.BytesIO(made["vectors.parquet"]))["id"].tolist() == run.data.ids.tolist()
            assert archive.unpack(File("run.nrl", made["run.nrl"])).scores == run.scores
    with zipfile.ZipFile(HERE / release / "run.nrl") as stored:
        assert_whole(archive.unpack(HERE / release / "run.nrl"), stored, "run")


@pytest.mark.usefixtures("release_0_2")
def test_an_upload_keeps_its_names_columns_and_source():
    run = Store().open_run(OFFICE)
    for data in (run.data, nrl.load(HERE / "release_0_2" / "run.nrl")):
        assert data.ids.tolist() == data.source_ids.tolist() == IDS
        assert data.names[:3].tolist() == ["Ana", "Bo", "Cy"] and data.labels.names == ("Design", "Legal", "Sales")
        assert data.columns["office"].names == ("Lima", "Oslo") and data.columns["age"][-1] == 54
        assert (data.graph.edges, data.graph.weighted, data.graph.sides, data.edge_times) == (45, True, None, None)
    source = {"name": "office-edges.csv", "options": {"nodes": "office-nodes.csv", "label": "team"}}
    assert Store().source_of(run.record.facts["data"]) == source


@pytest.mark.usefixtures("release_0_2")
def test_an_old_upload_takes_new_runs_and_a_new_name_and_can_be_deleted():
    name = (old := Store().open_run(OFFICE)).record.facts["data"]
    assert nrl.run(old.data, "svd", tasks=[]).record.facts["data"] == name
    Store().rename_data(name, "Head office")
    assert table.frame(Store().listing("runs"))["data"].tolist().count("Head office") == 4
    Store().delete_data(name, with_runs=True)
    assert (len(Store().listing("runs")), len(Store().listing("data"))) == (2, 1)

"""The store, its budget and format, and run files from elsewhere."""

import io
import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import nrl_core as nrl
from dashboard.runs import table
from nrl_core.base.record import Record
from nrl_core.datasets import File, limits
from nrl_core.errors import InputError, StoreError
from nrl_core.runs import questions
from nrl_core.runs.request import Request
from nrl_core.storage import archive, disk_budget, store
from nrl_core.storage.store import Store

pytestmark = pytest.mark.usefixtures("home")

FORMAT_1 = Path(__file__).with_name("format_1")


def rebuilt(run, changes, method=zipfile.ZIP_STORED):
    """The run's file, with some members changed: arrays and descriptions by a function, or left out with None."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive.pack(run))) as old, zipfile.ZipFile(buffer, "w", method) as new:
        for name in old.namelist():
            if name not in changes:
                new.writestr(name, old.read(name))
            elif name.endswith(".json"):
                new.writestr(name, json.dumps(changes[name](json.loads(old.read(name)))))
            elif changes[name]:
                with new.open(name, "w") as stream:
                    np.save(stream, changes[name](np.load(io.BytesIO(old.read(name)))))
    return File("theirs.nrl", buffer.getvalue())


def test_format_1_still_opens(home):
    shutil.unpack_archive(FORMAT_1 / "home.zip", home)
    (run_id,), (name,) = Store().listing("runs"), Store().listing("data")
    assert Store().source_of(name) == {"name": "edges.csv", "options": {"nodes": "nodes.csv"}}
    for run in (Store().open_run(run_id), archive.unpack(FORMAT_1 / "run.nrl")):
        assert run.data.ids.tolist() == ["Ana", "Bo", "Cy", "Di", "007", "Señor"]
        assert (run.data.graph.edges, run.data.labels.names) == (7, ("left", "right"))
        assert run.data.graph.features[:, 0].tolist() == [41, 29, 35, 52, 23, 60]
        assert (run.record.facts["name"], run.algorithm, run.scores["purity"]) == ("Two triangles", "spectral", 1)
        assert run.record.arrays["clusters"].tolist() in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])


def test_a_long_name_gets_the_room_that_other_columns_do_not_need(run):
    Store().rename_run(run.id, name := "The run for the slides of Tuesday's lecture")
    widths = table.text_widths(table.frame(Store().listing("runs")))
    assert widths["name"] >= len(name) * table.LETTER_PIXELS > 2 * widths["settings"]
    Store().rename_run(run.id, "W" * 100)
    assert sum(table.text_widths(table.frame(Store().listing("runs"))).values()) == table.TEXT_PIXELS


def test_renaming_keeps_the_order_and_the_result(run):
    later = nrl.run("karate", "svd", dimensions=3, seed=2, tasks=[])
    Store().rename_run(run.id, "  First\n try ")
    shown = table.frame(Store().listing("runs"))
    assert shown.index.tolist() == [later.id, run.id]
    assert shown["name"].tolist() == ["", "First try"]
    assert shown["settings"].tolist() == ["dimensions = 3, seed = 2", "dimensions = 4"]
    assert shown.loc[run.id, "purity"] == nrl.run("karate", "svd", dimensions=4).scores["purity"]


def test_data_stays_while_it_is_an_upload_or_a_run_needs_it(run):
    saved, other = Store(), nrl.run("karate", "svd", tasks=[])
    name = saved.save_data(run.data, uploaded=True)
    saved.delete_data(name)
    assert not saved.listing("data")[name].facts["uploaded"]
    saved.delete_run(other.id)
    assert saved.open_run(run.id).data.digest == run.data.digest
    saved.delete_run(run.id)
    assert not saved.listing("data")

    saved.save_data(run.data, uploaded=True)
    saved.delete_run(saved.keep(run).id)
    assert list(saved.listing("data")) == [name]
    saved.delete_data(name)
    assert not list(saved.folder.glob("*/*"))


def test_the_budget_holds_when_only_the_cache_grows(run, home, monkeypatch):
    monkeypatch.setattr(disk_budget, "DISPOSABLE_BYTES", 2_000_000)
    monkeypatch.setattr(disk_budget, "_room", {})
    abandoned = home / "cache" / ".writing-killed"
    abandoned.mkdir(parents=True)
    os.utime(abandoned, (0, 0))
    for number in range(70):
        store.keep_in_cache(f"key-{number}", Record(arrays={"points": np.zeros(50_000, dtype=np.uint8)}))
        assert sum(path.stat().st_size for path in home.glob("cache/*/*")) <= 2_000_000
    assert store.cached("key-69") and not store.cached("key-0") and not abandoned.exists()
    kept = Store().open_run(run.id)
    assert "frames" not in kept.record.arrays
    assert np.array_equal(archive.unpack(File("old.nrl", archive.pack(kept))).vectors, run.vectors)


def test_a_newer_format_is_left_alone(run):
    manifest = Store().run_folder(run.id) / "record.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(StoreError, match="newer release"):
        Store().open_run(run.id)
    Store().delete_data(run.record.facts["data"])
    assert manifest.exists() and Store().listing("data")


def test_a_run_file_never_passes_for_local_work(run, tmp_path, monkeypatch):
    altered = rebuilt(run, {"run/vectors.npy": np.zeros_like})
    monkeypatch.setenv("NRL_HOME", str(tmp_path / "second machine"))
    opened = Store().keep(archive.unpack(altered))
    assert Store().open_run(opened.id).scores == run.scores
    assert not Store().has_run(Request.checked(run.data, "svd", {"dimensions": 4}))
    assert np.array_equal(nrl.run("karate", "svd", dimensions=4).vectors, run.vectors)
    honest = archive.unpack(File("theirs.nrl", archive.pack(run)))
    assert len({questions.clusters(each, 3).key for each in (run, opened, honest)}) == 3


def with_facts(**facts):
    return {"run/record.json": lambda record: record | {"facts": record["facts"] | facts}}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"run/vectors.npy": None}, "damaged"),
        ({"run/vectors.npy": lambda array: array.astype(object)}, "damaged"),
        ({"run/record.json": lambda record: record | {"arrays": ["../data/ids"]}}, "damaged"),
        ({"run/record.json": lambda record: record | {"format": 2}}, "newer release"),
        ({"run/record.json": lambda record: record | {"scores": {"purity": "high"}}}, "scores"),
        ({"run/vectors.npy": lambda array: array[:5]}, "vectors"),
        ({"run/vectors.npy": lambda array: array * np.nan}, "vectors"),
        ({"run/clusters.npy": lambda array: array + 9}, "clusters"),
        ({"run/split_test.npy": lambda array: array + 99}, "held-out rows"),
        ({"data/adjacency_indices.npy": lambda array: array + 99}, "saved run"),
        ({"data/adjacency_data.npy": lambda array: array.view(np.int32)}, "edges"),
        ({"data/labels.npy": lambda array: array + 2}, "labels"),
        (with_facts(seconds="soon"), "seconds"),
        (with_facts(created="0001-01-01T00:00:00+23:00"), "created"),
        (with_facts(link_scorer_auc={"![](x)": 0.5}), "link scorer"),
        (with_facts(options={"seed": -1}), "seed"),
    ],
)
def test_a_bad_run_file_gets_one_sentence(run, changes, cause):
    with pytest.raises(InputError, match=rf"^theirs\.nrl .*{cause}.*\.$"):
        archive.unpack(rebuilt(run, changes))


def test_other_files_and_oversized_ones_are_refused(run, monkeypatch):
    whole = archive.pack(run)
    for content, cause in ((b"a,b\n", "not a run file"), (whole[:-99], "zip archive")):
        with pytest.raises(InputError, match=cause):
            archive.unpack(File("theirs.nrl", content))
    with pytest.raises(InputError, match="compression"):
        archive.unpack(rebuilt(run, {}, zipfile.ZIP_BZIP2))
    monkeypatch.setitem(limits.LIMITS, "unpacked bytes", 1_000_000)
    padded = replace(run, record=Record.merge([run.record, Record(arrays={"padding": np.zeros(500_000)})]))
    with pytest.raises(InputError, match="limit of 1,000,000 unpacked bytes"):
        archive.unpack(File("theirs.nrl", archive.pack(padded)))

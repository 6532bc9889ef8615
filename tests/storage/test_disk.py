"""A full disk, a read-only home, damaged files and several processes on one home, from Python and the shell."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import nrl_core as nrl
from nrl_core.base.record import Record
from nrl_core.cli import main
from nrl_core.errors import DamagedError, StoreError
from nrl_core.storage import scratch, store
from nrl_core.storage.store import Store
from tests.support.faults import blank_the_end, contents, cut_short, files_limited, read_only, unprivileged
from tests.support.servers import NRL, ROOT

pytestmark = pytest.mark.usefixtures("home")

TRAIN = ["run", "les-miserables", "svd", "--tasks", "cluster", "--json"]
DAMAGES = {
    "cut short": ("vectors.npy", cut_short),
    "blanked": ("vectors.npy", blank_the_end),
    "missing": ("vectors.npy", Path.unlink),
    "garbled header": ("vectors.npy", lambda path: path.write_bytes(path.read_bytes().replace(b"{'d", b"(''", 1))),
    "half a description": ("record.json", cut_short),
    "no description": ("record.json", Path.unlink),
    "a lost fact": ("record.json", lambda path: path.write_bytes(path.read_bytes().replace(b'"algorithm"', b'"a"'))),
}


def start(line):
    return subprocess.Popen(line, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_shown_and_not_saved(process, cause):
    out, error = process.communicate()
    assert json.loads(out)["scores"]["modularity"] > 0.2
    assert (process.returncode, error.count("\n")) == (1, 1)
    assert error.startswith("This run is not saved. Could not") and cause in error


@pytest.mark.parametrize("room", [500, 6_000], ids=["for nothing", "for the data alone"])
def test_a_full_disk_gives_the_scores_and_leaves_the_store_as_it_was(run, home, room, capsys):
    before = contents(home)
    with files_limited((process := start([*NRL, *TRAIN])).pid, room):
        assert_shown_and_not_saved(process, "file too large")
    assert contents(home) == before and not list(home.glob("owners/*/*/.*"))
    assert main(TRAIN) == 0 and len(Store().listing("runs")) == 2


def test_a_read_only_home_opens_its_runs_and_still_trains_and_exports(run, home, tmp_path):
    with read_only(home):
        saved = start([*unprivileged(), *NRL, "run", "karate", "svd", "--set", "dimensions=4", "--json"])
        assert json.loads(saved.communicate()[0])["seconds"] == run.seconds and saved.returncode == 0
        fresh = start([*unprivileged(), *NRL, *TRAIN, "--out", tmp_path / "out"])
        assert_shown_and_not_saved(fresh, "permission denied")
    assert nrl.load(tmp_path / "out" / "run.nrl").graph.nodes == 77


def test_a_program_is_warned_and_gets_its_run(home):
    home.write_text("a file where the folder should be")
    with pytest.warns(UserWarning, match="This run is not saved"):
        assert nrl.run("karate", "svd", dimensions=4).vectors.shape == (34, 4)


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_run_says_so_and_is_trained_again(run, damage):
    name, spoil = DAMAGES[damage]
    spoil(Store().run_folder(run.id) / name)
    with pytest.raises(DamagedError):
        Store().open_run(run.id)
    again = nrl.run("karate", "svd", dimensions=4)
    assert "was damaged" in again.notes[-1] and np.array_equal(again.vectors, run.vectors)
    assert Store().open_run(run.id).notes == run.notes
    assert [path.name for path in (Store().folder / "runs").iterdir()] == [run.id]


def test_a_damaged_upload_is_mended_by_the_next_run_on_it(run):
    name = Store().save_data(run.data, uploaded=True, source={"name": "club.csv"})
    blank_the_end(Store().data_folder(name) / "adjacency_indices.npy")
    with pytest.raises(DamagedError):
        Store().open_run(run.id)
    nrl.run("karate", "svd", tasks=[])
    assert Store().open_run(run.id).data.digest == run.data.digest
    assert Store().listing("data")[name].facts["uploaded"] and Store().source_of(name) == {"name": "club.csv"}


def test_a_damaged_answer_counts_as_absent(home):
    answer = store.keep_in_cache("key", Record(arrays={"points": np.ones(9)}))
    blank_the_end(home / "cache" / "key" / "points.npy")
    assert store.cached("key") is None
    store.keep_in_cache("key", answer)
    assert store.cached("key").arrays["points"].sum() == 9


def test_a_file_that_is_in_use_is_waited_for_and_not_taken_for_damaged(run, monkeypatch):
    """As on Windows, while a virus scanner looks at it."""

    def refuse(method, times):
        real, left = getattr(Path, method), iter(range(times))

        def refusing(*arguments):
            if next(left, None) is not None:
                raise PermissionError(13, "Access is denied")
            return real(*arguments)

        monkeypatch.setattr(Path, method, refusing)

    refuse("replace", 2)
    Store().keep(replace(run, id="copy"))
    refuse("read_bytes", 1)
    with pytest.raises(StoreError, match="Could not read"):
        nrl.run(run.data, "svd", dimensions=4)
    assert Store().listing("runs").keys() == {run.id, "copy"}


CHURN = """
import sys
from dataclasses import replace
from nrl_core.storage.archive import unpack
from nrl_core.storage.store import Store

run, saved = unpack("tests/exchange/format_1/run.nrl"), Store()
print(flush=True), input()
for turn in range(40):
    own = saved.keep(replace(run, id=f"{sys.argv[1]}-{turn}")).id
    assert saved.open_run(own).data.digest == run.data.digest
    saved.delete_run(own)
saved.keep(replace(run, id="both"))
"""


def test_two_processes_save_and_delete_on_the_same_data(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", CHURN, name], cwd=ROOT, **pipes) for name in "ab"]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        os.write(process.stdin.fileno(), b"\n")
    assert [process.communicate() and process.returncode for process in processes] == [0, 0]
    assert Store().open_run("both").data.graph.nodes == 6
    assert len(list(home.glob("owners/local/*/*"))) == 2


def test_scratch_folders_stay_while_their_process_lives_and_no_longer(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    program = "from nrl_core.storage import scratch; held = scratch.folder(); print(held.name, flush=True); input()"
    for ending in (subprocess.Popen.kill, lambda process: process.communicate("\n")):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, **pipes) as process:
            folder = Path(process.stdout.readline().strip())
            scratch.sweep()
            assert folder.is_dir()
            ending(process)
        if process.returncode:
            assert folder.is_dir()
            scratch.sweep()
        assert not list(tmp_path.glob("nrl-*"))

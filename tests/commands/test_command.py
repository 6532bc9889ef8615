"""The `nrl` command in a real process: what it imports, and where its output may go."""

import json
import os
import subprocess
import sys

import pytest

from nrl_core.cli import main
from nrl_core.storage.store import Store
from tests.support.servers import NRL, ROOT

pytestmark = pytest.mark.usefixtures("home")


@pytest.mark.parametrize("words", ["--help", "list"])
def test_help_and_lists_import_nothing_heavy(words):
    result = subprocess.run([sys.executable, "-X", "importtime", *NRL[1:], words], cwd=ROOT, capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert result.returncode == 0 and "nrl_core.catalog" in imported and "numpy" not in imported


def test_a_bare_list_has_both(capsys):
    assert main(["list"]) == 0
    assert {"DATASETS", "karate", "ALGORITHMS", "node2vec"} <= set(capsys.readouterr().out.split())
    assert main(["list", "--json"]) == 0
    assert json.loads(capsys.readouterr().out).keys() == {"datasets", "algorithms"}


@pytest.mark.parametrize(
    "words",
    [
        "communities svd --set dimensions=3 seed=2 --data-set size=40",
        "--set dimensions=3 seed=2 communities svd --data-set size=40",
        "--data-set size=40 --set=dimensions=3 seed=2 communities svd",
        "--set dimensions=3 --set seed=2 communities --data-set size=40 svd",
    ],
)
def test_set_takes_several_values_wherever_it_stands(words):
    assert main(["run", *words.split(), "--tasks", "cluster"]) == 0
    run = Store().open_run(*Store().listing("runs"))
    assert (run.vectors.shape, run.options.seed) == ((40, 3), 2)


def test_names_survive_a_narrow_code_page(tmp_path):
    (edges := tmp_path / "路线.csv").write_text("source,target\na,b\n")
    result = subprocess.run(
        [*NRL, "info", edges], cwd=ROOT, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "路线" in result.stdout.decode()


def test_a_reader_that_leaves_early_gets_no_traceback():
    with subprocess.Popen([*NRL, "list"], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""

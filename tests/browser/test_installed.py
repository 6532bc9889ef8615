"""The wheel, installed read-only in an environment of its own, and used from a folder outside the checkout.

That environment borrows this one's libraries through a path file, which does not bring an editable install along.
"""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.explorer import Explorer
from tests.support.faults import read_only, unprivileged
from tests.support.servers import ROOT, serving, wait_until

PACKAGES = ("nrl_core", "dashboard", "sample_graphs")


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *words], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, since setuptools leaves files beside the source and would pack stale ones."""
    source = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", ".DS_Store"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip("wheel", "--no-deps", "--no-index", "--no-build-isolation", "--wheel-dir", source, source)
    return next(source.glob("*.whl"))


@pytest.fixture
def scripts(wheel, tmp_path):
    folder = tmp_path / "an environment é"
    venv.create(folder)
    paths = {name: Path(path) for name, path in sysconfig.get_paths("venv", {"base": folder}).items()}
    pip("--python", folder, "install", "--no-deps", "--no-index", "--no-compile", wheel)
    (paths["purelib"] / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    with read_only(folder):
        yield paths["scripts"]


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    source = wheel.parent
    files = {path.relative_to(source).as_posix() for name in PACKAGES for path in (source / name).rglob("*.*")}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in files if (source / name).is_file()} - set(archive.namelist()) == set()


def test_both_commands_work_from_it(scripts, page, tmp_path, monkeypatch):
    """The `page` fixture fails the test on any request to another host."""
    for name in ("NRL_DATA", "NUMBA_CACHE_DIR", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user cache"))
    (home := tmp_path / "home").mkdir()
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$1" > asked.tmp; mv asked.tmp asked\n')
    browser.chmod(0o755)

    with serving(home, command=[*unprivileged(), scripts / "nrl-dashboard"], cwd=tmp_path, BROWSER=browser) as server:
        wait_until((tmp_path / "asked").exists)
        assert (tmp_path / "asked").read_text().strip() == server.url
        explorer = Explorer(page, server.url)
        explorer.open()
        assert explorer.score("purity") > 0.8
        wait_until(lambda: min(explorer.ink(pane, "base") for pane in ("graph", "embedding")) > 1000)
        expect(page.get_by_test_id("stSidebar")).to_have_css("background-color", "rgb(241, 244, 248)")
        explorer.tab("Links")
        page.get_by_text("Held-out edges", exact=True).click()
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        explorer.choose("Data set", "MUTAG")
        explorer.wait_for("view.scene.size === 188")
    assert "Traceback" not in server.log

    line = [*unprivileged(), scripts / "nrl", "run", "les-miserables", "node2vec", "--out", "out", "--json"]
    result = subprocess.run(line, cwd=tmp_path, env=os.environ | {"NRL_HOME": str(home)}, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["scores"]["link_auc"] > 0.7
    assert "nrl/view.js" in (tmp_path / "out" / "explore.html").read_text(encoding="utf-8")
    assert not list(scripts.parent.rglob("*.nbi"))
    assert sys.platform != "linux" or list((tmp_path / "user cache").rglob("random_walks.*.nbi"))

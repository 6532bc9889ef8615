"""Numba's disk cache under faults, and the marker that says that it is full. One small kernel stands for all."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest

from nrl_core.backends import jit
from nrl_core.jobs import warming
from tests.support.faults import cut_short, files_limited, read_only, unprivileged
from tests.support.servers import ROOT

pytestmark = pytest.mark.usefixtures("home")

SOURCE = """
from nrl_core.backends.jit import njit

@njit(cache=True)
def double(number):
    return 2 * number
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "_used", set())
    (path := tmp_path / "kernel.py").write_text(SOURCE)
    return path


def is_loaded_from_cache(source):
    """Uses the kernel as a new process would."""
    spec = importlib.util.spec_from_file_location("nrl_core.kernel", source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        assert module.double(21) == 42
    return bool(module.double.stats.cache_hits)


def cache_file(suffix):
    (path,) = (each for each in jit.files_in_use() if each.suffix == suffix)
    return path


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_damaged_file_is_compiled_again_once(source, suffix):
    assert [is_loaded_from_cache(source) for _ in range(2)] == [False, True]
    cut_short(cache_file(suffix))
    assert [is_loaded_from_cache(source) for _ in range(2)] == [False, True]


def test_another_release_does_not_use_this_ones_kernels(source, monkeypatch):
    is_loaded_from_cache(source)
    monkeypatch.setattr(jit, "VERSION", "99")
    assert not is_loaded_from_cache(source)


def test_a_kernel_runs_where_it_cannot_be_saved(source, tmp_path):
    line = [*unprivileged(), sys.executable, "-c", "import kernel; print(kernel.double(21))"]
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    options = {"cwd": ROOT, "env": environment | {"PYTHONPATH": str(tmp_path)}, "stdout": subprocess.PIPE}
    with read_only(tmp_path):
        assert subprocess.run(line, **options).stdout == b"42\n"
    with subprocess.Popen(line, **options) as process, files_limited(process.pid, 10):
        assert process.communicate()[0] == b"42\n"
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize(
    "change",
    [
        lambda source, patch: shutil.rmtree(cache_file(".nbi").parent),
        lambda source, patch: cache_file(".nbc").unlink(),
        lambda source, patch: source.write_text(SOURCE + "# upgraded"),
        lambda source, patch: patch.setattr("nrl_core.runs.request.VERSION", "99"),
        lambda source, patch: patch.setenv("NUMBA_CACHE_DIR", "elsewhere"),
        lambda source, patch: warming.compiled_marker().write_bytes(b"\xff[1"),
    ],
    ids=["cache lost", "one file lost", "code changed", "new release", "cache moved", "marker damaged"],
)
def test_the_marker_does_not_outlive_what_it_vouches_for(source, monkeypatch, change):
    is_loaded_from_cache(source)
    assert not warming.is_compiled()
    warming.mark_compiled()
    assert warming.is_compiled()
    change(source, monkeypatch)
    assert not warming.is_compiled()


def test_every_kernel_uses_this_cache():
    for path in ROOT.glob("nrl_core/**/*.py"):
        text = path.read_text(encoding="utf-8")
        assert "cache=True" not in text or "nrl_core.backends.jit" in text, path

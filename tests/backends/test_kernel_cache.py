"""Numba's disk cache under faults, and the marker that says that it is full. One small kernel stands for all."""

import importlib.util
import os
import pickle
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from nrl_core.backends import jit, simd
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


def test_the_marker_covers_every_file_with_a_kernel():
    sources = ROOT.glob("nrl_core/**/*.py")
    decorated = {path for path in sources if re.search(r"^@(njit|_?kernel|intrinsic)", path.read_text("utf-8"), re.M)}
    assert decorated <= warming.kernel_sources() and any("backends" not in path.parts for path in decorated)


def test_numbas_own_cache_still_raises_on_a_damaged_file(source):
    """Once this fails, numba forgives by itself and our cache can go. It also shows that we leave numba's alone."""
    source.write_text(SOURCE.replace("nrl_core.backends.jit", "numba"))
    is_loaded_from_cache(source)
    cut_short(next(source.parent.rglob("*.nbi")))
    with pytest.raises((EOFError, pickle.UnpicklingError)):
        is_loaded_from_cache(source)


def test_an_inlined_piece_is_compiled_without_reference_counting():
    assert jit.inlined(lambda values: values[0])(np.ones(1)) == 1
    with pytest.raises(Exception, match="NRT"):
        jit.inlined(lambda size: np.ones(size).sum())(3)


def test_vector_instructions_read_and_write_the_rows_that_they_name():
    """This reaches each function that we take from numba's cgutils."""

    @jit.njit
    def add_rows(matrix):
        rows = (0, 1, 2, 3, 4, 5)
        simd.prefetch(matrix, rows, 0)
        simd.store(matrix, 6, simd.LANES, simd.fold(simd.load(matrix, rows, 0)))

    matrix = np.arange(7 * 2 * simd.LANES, dtype=np.float32).reshape(7, -1)
    add_rows(matrix)
    assert np.array_equal(matrix[6, simd.LANES :], matrix[:6, : simd.LANES].sum(axis=0))

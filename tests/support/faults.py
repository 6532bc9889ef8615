"""Real faults to put a process under: folders that it may not write to, a disk that is full, and damaged files."""

import os
import shutil
import stat
import sys
from contextlib import contextmanager

import pytest


def unprivileged():
    """Words to put before a command, so that it obeys file permissions. Root otherwise writes anywhere."""
    if sys.platform == "win32":
        pytest.skip("Windows has no read-only folders")
    if os.geteuid():
        return []
    if not shutil.which("setpriv"):
        pytest.skip("Root needs setpriv to give up its right to write anywhere")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*")) if not path.is_symlink()}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@contextmanager
def files_limited(pid, size):
    """The system refuses that process any write past this size, part-way through, as a full disk does."""
    if sys.platform != "linux":
        pytest.skip("Only Linux can limit the files of another process")
    import resource

    usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        if os.path.exists(f"/proc/{pid}"):  # noqa: PTH110
            resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def blank_the_end(path):
    """The size and the header stay, as after a power cut."""
    path.write_bytes(path.read_bytes()[:-16] + b"\0" * 16)


def contents(folder):
    """Every file under a folder, to show that none has changed."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}

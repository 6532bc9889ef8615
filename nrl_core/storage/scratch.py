"""Temporary folders that do not outlast their process for long, even if it is killed."""

import atexit
import secrets
import shutil
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from nrl_core.errors import StoreError

PREFIX = "nrl-scratch-"
_first_use = threading.Lock()


def _lock(root: Path) -> FileLock:
    return FileLock(root.with_suffix(".lock"), timeout=0, thread_local=False)


def _clear(root: Path, held: FileLock) -> None:
    shutil.rmtree(root, ignore_errors=True)
    held.release()
    with suppress(OSError):
        Path(held.lock_file).unlink()


def sweep() -> None:
    """Remove what killed processes left. The system frees a dead process's lock, whereas its id may be used again."""
    with suppress(OSError):
        for root in [path for path in Path(tempfile.gettempdir()).glob(f"{PREFIX}*") if path.is_dir()]:
            with suppress(OSError):  # it is in use, or another user's
                (lock := _lock(root)).acquire()
                _clear(root, lock)


@cache
def _own_root() -> Path:
    sweep()
    root = Path(tempfile.gettempdir(), PREFIX + secrets.token_hex(8))
    (lock := _lock(root)).acquire()
    atexit.register(_clear, root, lock)
    return root


def folder() -> tempfile.TemporaryDirectory[str]:
    try:
        with _first_use:
            root = _own_root()
        # Each time, since systems clear out old temporary folders under a server that runs for days.
        root.mkdir(mode=0o700, exist_ok=True)
        return tempfile.TemporaryDirectory(dir=root, ignore_cleanup_errors=True)
    except OSError as error:
        raise StoreError("Could not make a temporary folder; free some disk space and try again.") from error

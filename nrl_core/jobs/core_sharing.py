"""How many of this process's workers are at work, in a byte of memory that they all read to share out the cores."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.shared_memory import SharedMemory
from typing import Any

from nrl_core.base import cores

_lock = threading.Lock()
_count = 0
_shown: Any = None


def shown() -> SharedMemory:
    """Only the parent writes it, so a killed worker can neither hold a lock nor stay counted."""
    global _shown
    with _lock:
        if _shown is None:
            _shown = SharedMemory(create=True, size=1)
            atexit.register(_shown.unlink)
        return _shown


def _add(change: int) -> None:
    global _count
    memory: Any = shown()
    with _lock:
        _count += change
        memory.buf[0] = min(_count, 255)


@contextmanager
def counted() -> Iterator[None]:
    _add(1)
    try:
        yield
    finally:
        _add(-1)


def share_cores(at_work: Any) -> None:
    """Runs in a worker. Equal shares, since workers that each took what the others leave would all take the same."""
    cores.allow(lambda: cores.on_machine() // max(1, at_work.buf[0]))

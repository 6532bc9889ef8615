"""How many of this process's workers are at work, in a byte of memory that they all read to share out the cores."""

import atexit
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.shared_memory import SharedMemory
from typing import Any

from nrl_core.base import cores

_lock = threading.Lock()
_count = 0
_memory: Any = None


def active_count() -> SharedMemory:
    """Only the parent writes it, so a killed worker can neither hold a lock nor stay counted."""
    global _memory
    with _lock:
        if _memory is None:
            _memory = SharedMemory(create=True, size=1)
            atexit.register(_memory.unlink)
        return _memory


def _add(change: int) -> None:
    global _count
    memory: Any = active_count()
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


def share_cores(active: Any) -> Callable[[], int]:
    """Equal shares, since workers that each took what the others leave would all take the same."""
    return cores.allow(lambda: cores.on_machine() // max(1, active.buf[0]))


@contextmanager
def as_a_worker() -> Iterator[None]:
    """For a while, this process takes a share of the cores beside its workers."""
    before = share_cores(active_count())
    try:
        with counted():
            yield
    finally:
        cores.allow(before)

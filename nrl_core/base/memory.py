"""How much memory this process may use, which in a container is less than the machine has."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

import psutil

CGROUP = Path("/sys/fs/cgroup")
FILES = (
    ("memory.max", "memory.current", "memory.stat", "inactive_file"),
    ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes", "memory/memory.stat", "total_inactive_file"),
)
"""For cgroups 2 and 1: the limit, the use, and the part of the use that is file cache, which gives way."""


def _container() -> tuple[float, float]:
    for limit, use, details, cache in FILES:
        with suppress(OSError, ValueError, KeyError):  # no such cgroup, or a limit of "max"
            most, counts = int((CGROUP / limit).read_text()), (CGROUP / details).read_text().split()
            cached = dict(zip(counts[::2], counts[1::2], strict=True))[cache]
            return most, most - int((CGROUP / use).read_text()) + int(cached)
    return float("inf"), float("inf")


def return_freed() -> None:
    """glibc keeps freed arrays of up to 32 MB for itself. After a million-node file they add up to half a gigabyte."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


def total() -> int:
    return int(min(psutil.virtual_memory().total, _container()[0]))


def available() -> int:
    return int(min(psutil.virtual_memory().available, _container()[1]))

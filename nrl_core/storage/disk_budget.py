"""Holds replays and the cache within their disk budget. Uploads and results are outside it and are never removed."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from nrl_core.base.home import home
from nrl_core.base.record import remove
from nrl_core.errors import StoreError

REPLAY = "frames"
DISPOSABLE_BYTES = 1_000_000_000
HEADROOM = 0.05
"""Trimming frees this share of the budget, so that the disk is not searched after every write."""
ENTRY_BYTES = 32_000
"""What a folder and its small files take besides their arrays, generously."""
ABANDONED_SECONDS = 24 * 3600

_room: dict[Path, float] = {}
_lock = threading.Lock()


def spend(size: int) -> None:
    """Count a replay or cache entry that was just written. A process trims at its first, and when its room is used."""
    with _lock:
        _room[home()] = _room.get(home(), 0) - size - ENTRY_BYTES
        if _room[home()] < 0:
            trim((1 - HEADROOM) * DISPOSABLE_BYTES)
            _room[home()] = HEADROOM * DISPOSABLE_BYTES


def trim(budget: float) -> None:
    """Remove the oldest replays and cache entries until the rest fit, and whatever a killed process left half done."""
    entries = []
    # Another process may be trimming too, so anything may vanish.
    for pattern in ("cache/.*", "owners/*/*/.writing-*", "owners/*/*/.removing-*"):
        for path in list(home().glob(pattern)):
            with suppress(OSError, StoreError):
                if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                    remove(path)
    for path in (*home().glob("cache/[!.]*"), *home().glob(f"owners/*/runs/[!.]*/{REPLAY}.npy")):
        with suppress(OSError):
            size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
            entries.append((path.stat().st_mtime, max(size, ENTRY_BYTES), path))
    for _, size, path in sorted(entries, reverse=True):
        budget -= size
        if budget < 0:
            with suppress(OSError, StoreError):
                (remove if path.is_dir() else Path.unlink)(path)

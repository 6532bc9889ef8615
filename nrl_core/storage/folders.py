"""The store's folders: which names are allowed, and what happens to one that is damaged."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from nrl_core import catalog
from nrl_core.base.record import Record, damaged, remove
from nrl_core.errors import DamagedError, StoreError
from nrl_core.storage.disk_budget import REPLAY

NEEDED_FACTS = {
    "runs": {"algorithm", "parameters", "options", "tasks", "seconds", "created", "data", "data_title", "data_hash"},
    "data": {"summary", "dataset", "uploaded"},
}


def child(parent: Path, name: str) -> Path:
    # Names arrive from page addresses and cookies, and must not be able to leave the folder.
    if not re.fullmatch(r"[a-z0-9-]{1,64}", name):
        raise StoreError("That is not the name of anything saved here.")
    return parent / name


def read(folder: Path, *, arrays: bool = True) -> Record:
    record = Record.read(folder, arrays=arrays, optional=(REPLAY,))
    if not NEEDED_FACTS.get(folder.parent.name, set()) <= record.facts.keys():
        raise damaged(folder.name)
    return catalog.restated(record) if folder.parent.name == "runs" else record


def read_or_discard(folder: Path) -> Record | None:
    """For results that can be computed again: a damaged one is set aside, and counts as absent."""
    if not folder.exists():
        return None
    try:
        return read(folder)
    except DamagedError:
        with suppress(OSError):
            folder.rename(folder.with_name(f".damaged-{folder.name}-{datetime.now(UTC):%Y%m%d%H%M%S%f}"))
        return None


def set_aside(folder: Path) -> list[Path]:
    return list(folder.parent.glob(f".damaged-{folder.name}-*"))


def clear_damaged(folder: Path) -> bool:
    """Once a folder has been written anew, remove what was set aside in its place. Returns whether there was any."""
    found = set_aside(folder)
    for each in found:
        with suppress(StoreError):
            remove(each)
    return bool(found)


def remove_every_copy(folder: Path) -> None:
    remove(folder)
    clear_damaged(folder)

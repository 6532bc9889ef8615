"""A result as plain data, and its folder on disk: one JSON file and an .npy file per array, with no pickle."""

import json
import os
import re
import secrets
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError
from types import SimpleNamespace
from typing import IO, Any, Self

import numpy as np

from nrl_core.errors import DamagedError, StoreError

FORMAT = 1
MANIFEST = "record.json"
RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5)
DAMAGE = (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError, EOFError, SyntaxError, TokenError)
"""What missing and garbled files raise. Other failures to read may pass, and must not get a good run set aside."""


def _checksum(array: np.ndarray) -> int:
    return zlib.crc32(np.ascontiguousarray(array).data, zlib.crc32(f"{array.dtype.str}{array.shape}".encode()))


def _move(source: Path, target: Path) -> None:
    """Windows refuses for as long as a reader or a virus scanner has one of the files open."""
    for pause in RETRY_SECONDS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _drafts(beside: Path) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=".writing-", dir=beside.parent, ignore_cleanup_errors=True)


def damaged(name: str) -> DamagedError:
    return DamagedError(f"The saved files of {name} are damaged.")


def failure(doing: str, error: OSError) -> StoreError:
    return StoreError(f"Could not {doing}: {(error.strerror or str(error)).lower()}.")


@dataclass(frozen=True, eq=False)
class Record:
    """What a task, a job or a whole run found."""

    scores: dict[str, float] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @classmethod
    def merge(cls, records: Iterable[Self]) -> Self:
        records = list(records)
        return cls(
            {name: value for record in records for name, value in record.scores.items()},
            {name: value for record in records for name, value in record.facts.items()},
            {name: value for record in records for name, value in record.arrays.items()},
            tuple(dict.fromkeys(note for record in records for note in record.notes)),
        )

    def _store(self, create: Callable[[str], IO[bytes]], **more: Any) -> None:
        manifest = {"format": FORMAT, "scores": self.scores, "facts": self.facts, "notes": self.notes, **more}
        for name, array in self.arrays.items():
            with create(f"{name}.npy") as stream:
                # Given a real file, NumPy writes past Python, and its error does not say that the disk is full.
                np.lib.format.write_array(SimpleNamespace(write=stream.write), np.asarray(array), allow_pickle=False)
        with create(MANIFEST) as stream:
            stream.write(json.dumps(manifest | {"arrays": sorted(self.arrays)}, indent=1).encode())

    def pack(self, archive: zipfile.ZipFile, folder: str) -> None:
        """The same files, in a folder of a zip archive, which has checksums of its own."""
        self._store(lambda name: archive.open(f"{folder}/{name}", "w"))

    def write(self, folder: Path) -> None:
        """Write under a temporary name and rename, so that a folder is either whole or absent."""
        checksums = {name: _checksum(array) for name, array in self.arrays.items()}
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with _drafts(folder) as scratch:
                draft = Path(scratch, "draft")
                draft.mkdir()
                self._store(lambda name: (draft / name).open("wb"), checksums=checksums)
                try:
                    _move(draft, folder)
                except OSError:
                    # Folders are named by their request, so one that is already there holds the same result.
                    if not (folder / MANIFEST).exists():
                        raise
        except OSError as error:
            raise failure(f"save to {folder.parent}", error) from error

    @classmethod
    def read(cls, folder: Path | zipfile.Path, *, arrays: bool = True, optional: tuple[str, ...] = ()) -> Self:
        """Read a folder. Arrays named in `optional` may have been removed to save space."""
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise StoreError("This was saved by a newer release of NRL Explorer; upgrade to open it.")
            loaded, checksums = {}, {**manifest.get("checksums", {})}
            for name in dict.fromkeys(manifest["arrays"] if arrays else ()):
                if not re.fullmatch(r"\w{1,80}", name, re.ASCII):
                    raise ValueError("an array's name could leave the folder")
                excused = [FileNotFoundError] if name in optional else []
                with suppress(*excused), (folder / f"{name}.npy").open("rb") as stream:
                    loaded[name] = np.lib.format.read_array(stream, allow_pickle=False)
                    if name in checksums and checksums[name] != _checksum(loaded[name]):
                        raise ValueError("an array has changed")
            return cls({**manifest["scores"]}, {**manifest["facts"]}, loaded, tuple(manifest["notes"]))
        except DAMAGE as error:
            raise damaged(folder.name) from error
        except OSError as error:
            raise failure(f"read {folder.name}", error) from error


def amend(folder: Path, **facts: Any) -> None:
    """Change some facts of a saved record, all at once or not at all."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        manifest["facts"] |= facts
        with _drafts(folder) as scratch:
            (draft := Path(scratch, MANIFEST)).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
            # Listings go by this time, and a new name should not move a run.
            os.utime(draft, ns=((folder / MANIFEST).stat().st_mtime_ns,) * 2)
            _move(draft, folder / MANIFEST)
    except OSError as error:
        raise failure(f"change {folder.name}", error) from error
    except DAMAGE as error:
        raise damaged(folder.name) from error


def remove(folder: Path) -> None:
    """Rename first, so that nobody reads a half-deleted folder. It creates nothing, so it works on a full disk."""
    try:
        _move(folder, gone := folder.with_name(f".removing-{secrets.token_hex(8)}"))
        shutil.rmtree(gone, ignore_errors=True)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise failure(f"delete {folder.name}", error) from error

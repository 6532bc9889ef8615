"""One owner's saved runs and data, and the cache that everyone shares. docs/storage.md gives the format."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from nrl_core.base.dataset import Dataset
from nrl_core.base.home import home
from nrl_core.base.record import MANIFEST, Record, amend, damaged, failure, remove
from nrl_core.datasets.arrays import from_arrays, to_arrays
from nrl_core.errors import DamagedError, StoreError
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.storage.disk_budget import REPLAY, spend
from nrl_core.version import VERSION

LOCAL_OWNER = "local"
DATA_PREFIX = "saved-"
MOST_NAME_LETTERS = 100
NEEDED_FACTS = {
    "runs": {"algorithm", "parameters", "options", "tasks", "seconds", "created", "data", "data_title", "data_hash"},
    "data": {"summary", "dataset", "uploaded"},
}


def _child(parent: Path, name: str) -> Path:
    # Names arrive from page addresses and cookies, and must not be able to leave the folder.
    if not re.fullmatch(r"[a-z0-9-]{1,64}", name):
        raise StoreError("That is not the name of anything saved here.")
    return parent / name


def _read(folder: Path, *, arrays: bool = True) -> Record:
    record = Record.read(folder, arrays=arrays, optional=(REPLAY,))
    if not NEEDED_FACTS.get(folder.parent.name, set()) <= record.facts.keys():
        raise damaged(folder.name)
    return record


def _read_or_discard(folder: Path) -> Record | None:
    """For results that can be computed again: a damaged one is set aside, and counts as absent."""
    if not folder.exists():
        return None
    try:
        return _read(folder)
    except DamagedError:
        with suppress(OSError):
            folder.rename(folder.with_name(f".damaged-{folder.name}-{datetime.now(UTC):%Y%m%d%H%M%S%f}"))
        return None


def _clear_damaged(folder: Path) -> bool:
    """Once a folder has been written anew, remove what was set aside in its place. Returns whether there was any."""
    found = list(folder.parent.glob(f".damaged-{folder.name}-*"))
    for each in found:
        with suppress(StoreError):
            remove(each)
    return bool(found)


def _finished(request: Request, record: Record, seconds: float) -> Run:
    facts = {"seconds": seconds, "created": datetime.now(UTC).isoformat(timespec="seconds"), "version": VERSION}
    return Run(request.id, request.data, replace(record, facts=record.facts | facts))


@dataclass(frozen=True)
class Store:
    owner: str = LOCAL_OWNER

    @property
    def folder(self) -> Path:
        return _child(home() / "owners", self.owner)

    def run_folder(self, run_id: str) -> Path:
        return _child(self.folder / "runs", run_id)

    def data_folder(self, name: str) -> Path:
        return _child(self.folder / "data", name)

    def save_data(self, data: Dataset, *, uploaded: bool = False, source: Mapping[str, Any] | None = None) -> str:
        """Keep a data set, once however often it is saved, and return its name.

        Uploads are offered on the page. Their `source` says how `load` would read the same files.
        """
        facts, arrays = to_arrays(data)
        content = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
        for _, array in sorted(arrays.items()):
            content.update(array.tobytes())
        name, origin = DATA_PREFIX + content.hexdigest()[:16], {"uploaded": uploaded, "source": source}
        folder = self.data_folder(name)
        with suppress(StoreError):
            # An upload whose damaged arrays are replaced stays an upload.
            known = _read(folder, arrays=False).facts
            origin = origin if uploaded else {key: known.get(key) for key in origin}
        if _read_or_discard(folder) is None:
            Record(facts={"summary": data.summary(), "dataset": facts, **origin}, arrays=arrays).write(folder)
            _clear_damaged(folder)
        elif uploaded:
            amend(folder, **origin)
        return name

    def _data_record(self, name: str, *, arrays: bool = True) -> Record:
        if not (folder := self.data_folder(name)).exists():
            raise StoreError("This data is not saved here; upload it again.")
        return _read(folder, arrays=arrays)

    def open_data(self, name: str) -> Dataset:
        record = self._data_record(name)
        return from_arrays(record.facts["dataset"], record.arrays)

    def source_of(self, name: str) -> dict[str, Any] | None:
        with suppress(StoreError):
            return self._data_record(name, arrays=False).facts.get("source")
        return None

    def runs_of(self, name: str) -> list[str]:
        """The runs that need this data, including any that this release cannot read."""
        found = []
        for manifest in (self.folder / "runs").glob(f"[!.]*/{MANIFEST}"):
            with suppress(FileNotFoundError):
                found += [manifest.parent.name] if f'"{name}"'.encode() in manifest.read_bytes() else []
        return found

    def delete_data(self, name: str) -> None:
        """Take an upload off the list. Its files stay for as long as a saved run needs them."""
        with self._alone():
            if self.runs_of(name):
                amend(self.data_folder(name), uploaded=False)
            else:
                remove(self.data_folder(name))

    def save_run(self, request: Request, record: Record, seconds: float) -> Run:
        run = self.keep(_finished(request, record, seconds))
        if _clear_damaged(self.run_folder(run.id)):
            note = Record(notes=("The saved copy of this run was damaged, so it was trained again.",))
            return replace(run, record=Record.merge([run.record, note]))
        return run

    def save_if_possible(self, request: Request, record: Record, seconds: float) -> Run:
        """A finished training is worth having even where it cannot be kept. `Run.unsaved` then says why."""
        try:
            return self.save_run(request, record, seconds)
        except StoreError as error:
            return replace(_finished(request, record, seconds), unsaved=f"This run is not saved. {error}")

    def keep(self, run: Run) -> Run:
        """Save a result beside its data, so that it opens even if the original file goes."""
        with self._alone():
            name, folder = self.save_data(run.data), self.run_folder(run.id)
            record = replace(run.record, facts=run.record.facts | {"data": name, "data_title": run.data.card.title})
            try:
                if _read_or_discard(folder) is None:
                    record.write(folder)
            except StoreError:
                self._drop_if_unused(name)
                raise
        if REPLAY in record.arrays:
            spend(record.arrays[REPLAY].nbytes)
        return replace(run, record=record, unsaved="")

    def has_run(self, request: Request) -> bool:
        return self.run_folder(request.id).exists()

    def find_run(self, request: Request) -> Run | None:
        record = _read_or_discard(self.run_folder(request.id))
        return None if record is None else Run(request.id, request.data, record)

    def open_run(self, run_id: str) -> Run:
        if not (folder := self.run_folder(run_id)).exists():
            raise StoreError("This run is not saved here.")
        record = _read(folder)
        return Run(run_id, self.open_data(record.facts["data"]), record)

    def rename_run(self, run_id: str, name: str) -> None:
        amend(self.run_folder(run_id), name=" ".join(name.split())[:MOST_NAME_LETTERS])

    def delete_run(self, run_id: str) -> None:
        """Its copy of the data goes with it, unless that is an upload or another run's too."""
        folder, name = self.run_folder(run_id), ""
        with self._alone():
            with suppress(StoreError):
                name = _read(folder, arrays=False).facts["data"]
            remove(folder)
            self._drop_if_unused(name)

    def _drop_if_unused(self, name: str) -> None:
        with suppress(StoreError):
            if not self._data_record(name, arrays=False).facts["uploaded"] and not self.runs_of(name):
                remove(self.data_folder(name))

    def listing(self, kind: str) -> dict[str, Record]:
        """The "runs" or the "data", newest first and without their arrays. Damaged ones are left out."""
        found = []
        for manifest in (self.folder / kind).glob(f"[!.]*/{MANIFEST}"):
            with suppress(StoreError, OSError):
                found.append((manifest.stat().st_mtime, manifest.parent.name, _read(manifest.parent, arrays=False)))
        return {name: record for _, name, record in sorted(found, reverse=True)}

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """So that data is not deleted as unused while a run on it is being saved."""
        with ExitStack() as held:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(self.folder / ".lock"))
            except OSError as error:
                raise failure(f"write to {self.folder}", error) from error
            yield


def cached(key: str) -> Record | None:
    with suppress(StoreError, OSError):
        return _read_or_discard(_child(home() / "cache", key))
    return None


def keep_in_cache(key: str, record: Record) -> Record:
    # A cache that cannot be written costs time, not results.
    with suppress(StoreError):
        record.write(_child(home() / "cache", key))
        spend(sum(array.nbytes for array in record.arrays.values()))
    return record

"""One owner's saved runs and data, and the cache that everyone shares. docs/storage.md gives the format."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from nrl_core.base.dataset import Dataset
from nrl_core.base.home import home
from nrl_core.base.record import MANIFEST, Record, amend, failure, remove
from nrl_core.datasets.arrays import from_arrays, to_arrays
from nrl_core.datasets.catalog import entries
from nrl_core.errors import DamagedError, StoreError
from nrl_core.runs.identity import SavedDataset, data_name, saved_folder
from nrl_core.runs.request import Request, is_about
from nrl_core.runs.run import Run
from nrl_core.storage import folders
from nrl_core.storage.disk_budget import REPLAY, spend
from nrl_core.version import VERSION

LOCAL_OWNER = "local"
MOST_NAME_LETTERS = 100
DELETED, MOST_DELETED = "deleted.txt", 10_000
"""The file that lists the ids of an owner's latest deleted runs."""
NO_DATA = "This graph has been deleted, or was never saved here. Choose another, or upload it again."


def _tidy(name: str) -> str:
    return " ".join(name.split())[:MOST_NAME_LETTERS]


def _stamp(time: datetime) -> str:
    return time.isoformat(timespec="seconds")


def _finished(request: Request, record: Record, seconds: float) -> Run:
    facts = {"seconds": seconds, "created": _stamp(datetime.now(UTC)), "version": VERSION}
    return Run(request.id, request.data, replace(record, facts=record.facts | facts))


@dataclass(frozen=True)
class Store:
    owner: str = LOCAL_OWNER

    @property
    def folder(self) -> Path:
        return folders.child(home() / "owners", self.owner)

    def run_folder(self, run_id: str) -> Path:
        return folders.child(self.folder / "runs", run_id)

    def data_folder(self, name: str) -> Path:
        return folders.child(self.folder / "data", name)

    def save_data(self, data: Dataset, *, uploaded: bool = False, source: Mapping[str, Any] | None = None) -> str:
        """Keep a data set, once however often it is saved, and return its name.

        Uploads are offered on the page. Their `source` says how `load` would read the same files.
        """
        self._require_undeleted(data)
        folder = self.data_folder(name := data_name(data))
        origin = {"uploaded": uploaded, "source": source, "created": _stamp(datetime.now(UTC))}
        with suppress(StoreError):
            # An upload whose damaged arrays are replaced stays an upload.
            known = folders.read(folder, arrays=False).facts
            origin = origin if uploaded else {key: known.get(key, value) for key, value in origin.items()}
        if folders.read_or_discard(folder) is None:
            facts, arrays = to_arrays(data)
            facts = {"summary": data.summary(), "dataset": facts, "digest": data.digest, **origin}
            Record(facts=facts, arrays=arrays).write(folder)
            folders.clear_damaged(folder)
        elif uploaded:
            amend(folder, **origin)
            self.rename_data(name, data.card.title)
            (folder / MANIFEST).touch()  # it is the newest upload again
        if uploaded:
            self._note_deleted([run_id for run_id in self._deleted() if not is_about(run_id, name)])
        return name

    def _require_undeleted(self, data: Dataset) -> None:
        """A page or a sweep may still hold data that was deleted, and its next run must not bring that back."""
        folder = self.data_folder(data_name(data))
        if saved_folder(data) == folder.as_posix() and not folder.exists() and not folders.set_aside(folder):
            raise StoreError(NO_DATA)

    def _data_record(self, name: str, *, arrays: bool = True) -> Record:
        if not (folder := self.data_folder(name)).exists():
            raise StoreError(NO_DATA)
        return folders.read(folder, arrays=arrays)

    def open_data(self, name: str) -> Dataset:
        record = self._data_record(name)
        return SavedDataset.at(self.data_folder(name), from_arrays(record.facts["dataset"], record.arrays))

    def title_of(self, name: str) -> str:
        return str(self._data_record(name, arrays=False).facts["summary"]["title"])

    def digest_of(self, name: str) -> str:
        """Empty where the data is gone or damaged."""
        with suppress(StoreError):
            return self._data_record(name, arrays=False).facts.get("digest") or self.open_data(name).digest
        return ""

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

    def rename_data(self, name: str, title: str) -> None:
        """It stays the same data set, with the same runs."""
        with self._alone():
            facts = self._data_record(name, arrays=False).facts
            facts["summary"]["title"] = facts["dataset"]["card"]["title"] = title = _tidy(title) or self.title_of(name)
            amend(self.data_folder(name), **facts)
            for run_id in self.runs_of(name):
                with suppress(DamagedError):
                    amend(self.run_folder(run_id), data_title=title)

    def delete_data(self, name: str, *, with_runs: bool = False) -> None:
        """Take an upload off the list. Its files stay for as long as a saved run needs them."""
        with self._alone():
            for run_id in self.runs_of(name) if with_runs else ():
                self._remove_run(run_id)
            if self.runs_of(name):
                amend(self.data_folder(name), uploaded=False)
            else:
                self._remove_data(name)

    def save_run(self, request: Request, record: Record, seconds: float) -> Run:
        run = self.keep(_finished(request, record, seconds))
        if folders.clear_damaged(self.run_folder(run.id)):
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
            record = replace(run.record, facts=run.record.facts | {"data": name, "data_title": self.title_of(name)})
            try:
                if folders.read_or_discard(folder) is None:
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
        self._require_undeleted(request.data)
        record = folders.read_or_discard(self.run_folder(request.id))
        return None if record is None else Run(request.id, request.data, record)

    def _saved_run_folder(self, run_id: str) -> Path:
        if not (folder := self.run_folder(run_id)).exists():
            raise StoreError(
                "This run has been deleted." if self.was_deleted(run_id) else "This run is not saved here."
            )
        return folder

    def open_run(self, run_id: str) -> Run:
        record = folders.read(self._saved_run_folder(run_id))
        return Run(run_id, self.open_data(record.facts["data"]), record)

    def rename_run(self, run_id: str, name: str) -> None:
        with self._alone():
            amend(self._saved_run_folder(run_id), name=_tidy(name))

    def delete_run(self, run_id: str) -> None:
        """Its copy of the data goes with it, unless that is an upload or another run's too."""
        name = ""
        with self._alone():
            with suppress(StoreError):
                name = folders.read(self.run_folder(run_id), arrays=False).facts["data"]
            self._remove_run(run_id)
            self._drop_if_unused(name)

    def was_deleted(self, run_id: str) -> bool:
        """Whether the owner deleted this run and has not made it since. A page then neither shows nor retrains it."""
        return run_id in self._deleted() and not self.run_folder(run_id).exists()

    def _deleted(self) -> list[str]:
        with suppress(OSError):
            return (self.folder / DELETED).read_text(encoding="ascii", errors="replace").split()
        return []

    def _note_deleted(self, run_ids: list[str]) -> None:
        # Deleting is how a full disk is freed, so it must not fail for want of this.
        with suppress(OSError):
            (self.folder / DELETED).write_text("\n".join(run_ids[-MOST_DELETED:]), encoding="ascii")

    def _remove_run(self, run_id: str) -> None:
        folders.remove_every_copy(self.run_folder(run_id))
        self._note_deleted([*self._deleted(), run_id])
        _forget(run_id)

    def _remove_data(self, name: str) -> None:
        # The drawing of a catalog set is nobody's own, and may have taken minutes.
        digest = "" if self._is_catalog(name) else self.digest_of(name)
        folders.remove_every_copy(self.data_folder(name))
        if digest and digest not in map(self.digest_of, self.listing("data")):
            _forget(digest)
            remove(self.folder / "selections" / digest)

    def _is_catalog(self, name: str) -> bool:
        with suppress(StoreError):
            card = self._data_record(name, arrays=False).facts["dataset"]["card"]
            return any(asdict(entry.card) == card for entry in entries().values())
        return False

    def _drop_if_unused(self, name: str) -> None:
        with suppress(StoreError):
            if not self._data_record(name, arrays=False).facts["uploaded"] and not self.runs_of(name):
                self._remove_data(name)

    def listing(self, kind: str) -> dict[str, Record]:
        """The "runs" or the "data", newest first and without their arrays. Damaged ones are left out."""
        found = []
        for manifest in (self.folder / kind).glob(f"[!.]*/{MANIFEST}"):
            with suppress(StoreError, OSError):
                record, written = folders.read(manifest.parent, arrays=False), manifest.stat().st_mtime
                record.facts.setdefault("created", _stamp(datetime.fromtimestamp(written, UTC)))
                found.append((written, manifest.parent.name, record))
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
        return folders.read_or_discard(folders.child(home() / "cache", key))
    return None


def _forget(subject: str) -> None:
    """Remove the cached answers about a run or a graph, and any whose key does not say what they are about."""
    for entry in home().glob("cache/[!.]*"):
        if is_about(entry.name, subject) or "-" not in entry.name:
            with suppress(StoreError):
                remove(entry)


def keep_in_cache(key: str, record: Record) -> Record:
    # A cache that cannot be written costs time, not results.
    with suppress(StoreError):
        record.write(folders.child(home() / "cache", key))
        spend(sum(array.nbytes for array in record.arrays.values()))
    return record

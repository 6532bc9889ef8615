"""Named selections. They are kept under the data's digest, so that every run on the same data has them."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.record import MANIFEST, Record, remove
from nrl_core.errors import InputError, StoreError
from nrl_core.storage.store import Store

MOST_SELECTIONS, MOST_LETTERS = 40, 40


@dataclass(frozen=True, eq=False)
class Selections:
    store: Store
    data: Dataset

    @property
    def folder(self) -> Path:
        return self.store.folder / "selections" / self.data.digest

    def _folder_of(self, name: str) -> Path:
        return self.folder / hashlib.sha256(name.encode()).hexdigest()[:16]

    def all(self) -> dict[str, np.ndarray]:
        """The rows of each, in the order of the names."""
        found = {}
        for manifest in self.folder.glob(f"[!.]*/{MANIFEST}"):
            with suppress(StoreError):
                record = Record.read(manifest.parent)
                found[record.facts["name"]] = np.flatnonzero(np.unpackbits(record.arrays["members"]))
        return dict(sorted(found.items()))

    def keep(self, name: str, rows: np.ndarray) -> None:
        name, kept = " ".join(name.split())[:MOST_LETTERS], self.all()
        if not name:
            raise InputError("Give the selection a name.")
        if name in kept:
            raise InputError("A selection has this name already. Choose another, or delete that one first.")
        if len(kept) >= MOST_SELECTIONS:
            raise InputError(f"A data set can keep {MOST_SELECTIONS} selections. Delete one first.")
        members = np.zeros(self.data.graph.rows, bool)
        members[rows] = True
        Record(facts={"name": name}, arrays={"members": np.packbits(members)}).write(self._folder_of(name))

    def delete(self, name: str) -> None:
        remove(self._folder_of(name))

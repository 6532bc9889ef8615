"""What tells one data set from another: everything in it, where `Dataset.digest` covers only what results depend on."""

import hashlib
import json
from dataclasses import dataclass, fields
from pathlib import Path, PurePath
from typing import Self
from weakref import WeakKeyDictionary

from nrl_core.base.dataset import Dataset
from nrl_core.datasets.arrays import to_arrays

DATA_PREFIX = "saved-"

_names: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class SavedDataset(Dataset):
    """Data that was opened from a store. It keeps its name through a new title or a new release."""

    # These are not fields, so `dataclasses.replace` leaves them out, as it should: a changed copy is other data.
    folder = ""
    content_when_opened = ""

    @classmethod
    def at(cls, folder: Path, data: Dataset) -> Self:
        saved = cls(**{each.name: getattr(data, each.name) for each in fields(Dataset)})
        vars(saved).update(folder=folder.as_posix(), content_when_opened=_content_hash(saved))
        return saved

    def copy(self) -> Dataset:
        """The copy is the same saved data, unless these arrays have been changed in place."""
        copied = super().copy()
        if self.folder and _content_hash(copied) == self.content_when_opened:
            vars(copied).update(folder=self.folder, content_when_opened=self.content_when_opened)
        return copied


def _content_hash(data: Dataset) -> str:
    facts, arrays = to_arrays(data)
    content = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
    for _, array in sorted(arrays.items()):
        content.update(array.tobytes())
    return content.hexdigest()[:16]


def saved_folder(data: Dataset) -> str:
    """Where the data was opened from, or "" if not from a store."""
    return data.folder if isinstance(data, SavedDataset) else ""


def data_name(data: Dataset) -> str:
    """The name of the folder in which a store keeps, or would keep, this data."""
    if folder := saved_folder(data):
        return PurePath(folder).name
    if data not in _names:
        _names[data] = DATA_PREFIX + _content_hash(data)
    return _names[data]

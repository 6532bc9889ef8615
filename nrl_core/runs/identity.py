"""What tells one data set from another: everything in it, where `Dataset.digest` covers only what results depend on."""

import hashlib
import json
from dataclasses import dataclass, field, fields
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

    folder: str = field(default="", init=False)
    """`dataclasses.replace` leaves this out, as it should: a changed copy is other data."""

    @classmethod
    def at(cls, folder: Path, data: Dataset) -> Self:
        saved = cls(**{each.name: getattr(data, each.name) for each in fields(Dataset)})
        object.__setattr__(saved, "folder", folder.as_posix())
        return saved


def saved_folder(data: Dataset) -> str:
    """Where the data was opened from, or "" if not from a store."""
    return data.folder if isinstance(data, SavedDataset) else ""


def data_name(data: Dataset) -> str:
    """The name of the folder in which a store keeps, or would keep, this data."""
    if folder := saved_folder(data):
        return PurePath(folder).name
    if data not in _names:
        facts, arrays = to_arrays(data)
        content = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
        for _, array in sorted(arrays.items()):
            content.update(array.tobytes())
        _names[data] = DATA_PREFIX + content.hexdigest()[:16]
    return _names[data]

"""`load`: the one way in for names, files and Python objects."""

import os
import re
from typing import Any

from nrl_core.base.dataset import Dataset
from nrl_core.datasets.catalog import entries
from nrl_core.datasets.download import Progress
from nrl_core.datasets.named import load_entry
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.parts import PART_OPTIONS, reduced
from nrl_core.datasets.reading import read
from nrl_core.errors import InputError
from nrl_core.parameters import unknown


def load(
    source: Any,
    *,
    nodes: Any = None,
    label: str | None = None,
    directed: bool | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Dataset:
    """Load a catalog name, a path, an upload, or a NetworkX, PyG, SciPy, NumPy or pandas object.

    `nodes` is a table of names, labels and features. `options` are fields of ReadOptions, or a generated set's sliders.
    `progress` hears how far a download has come, from 0 to 1.
    """
    options = {
        key: value for key, value in (options | {"label": label, "directed": directed}).items() if value is not None
    }
    if isinstance(source, Dataset):
        if nodes is not None or options.keys() - set(PART_OPTIONS):
            raise InputError("This data set is already loaded; give the options together with its file.")
        return reduced(source, ReadOptions.parse(options))
    if isinstance(source, str) and _is_name(source):
        if source.lower() not in entries():
            raise unknown("data set or file", source, entries())
        if nodes is not None:
            raise InputError(f"{source} comes from the catalog and takes no node table.")
        return load_entry(entries()[source.lower()], options, progress)
    return read(source, nodes, ReadOptions.parse(options)).result()


def _is_name(text: str) -> bool:
    """A catalog id wins over a file of the same name, which `./` still reaches."""
    return text in entries() or (re.fullmatch(r"[\w -]*", text) is not None and not os.path.lexists(text))

"""Loading the sets of the catalog."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from nrl_core.base.dataset import Dataset, Labels
from nrl_core.datasets import generated
from nrl_core.datasets.catalog import Entry
from nrl_core.datasets.download import Progress, fetch
from nrl_core.datasets.files import File, open_file, open_folder, open_zip, reading_as
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.parts import PART_OPTIONS, reduced
from nrl_core.datasets.planetoid import planetoid
from nrl_core.datasets.reading import read
from nrl_core.datasets.table import numbered_ids
from nrl_core.errors import DownloadError, InputError


def load_entry(entry: Entry, values: Mapping[str, Any], progress: Progress | None = None) -> Dataset:
    """`values` holds a generated set's sliders, and those ReadOptions that make sense for a named set."""
    options = ReadOptions.parse({name: value for name, value in values.items() if name in ReadOptions.model_fields})
    rest = {name: value for name, value in values.items() if name not in ReadOptions.model_fields}
    allowed = {*PART_OPTIONS, *(["features"] if entry.level == "graph" and not entry.options else [])}
    refused = options.model_dump(exclude_defaults=True).keys() - allowed - (set() if options.directed else {"directed"})
    if refused or (rest and not entry.options):
        raise InputError(f"{entry.id} comes from the catalog and has no option called {min(refused or rest)}.")
    if entry.options:
        dataset = getattr(generated, entry.reader)(entry.card, entry.options.parse(rest))
    elif entry.origin == "bundled":
        with resources.as_file(resources.files("sample_graphs")) as folder:
            dataset = _from_files(entry, [folder / name for name in entry.files], options.features)
    else:
        dataset = _downloaded(entry, options.features, progress)
    return reduced(dataset, options)


def _downloaded(entry: Entry, features: tuple[str, ...] | None, progress: Progress | None) -> Dataset:
    paths = fetch(entry, progress)
    try:
        with reading_as(entry.title, "a data set"):
            return _from_files(entry, paths, features)
    except InputError:
        # With no checksum to go by, a login page or half a file can pass for a download.
        ours = [remote.download_path for remote in entry.remotes if remote.download_path in paths]
        if not ours or features is not None:
            raise
        for path in ours:
            path.unlink(missing_ok=True)
        raise DownloadError(f"The download of {entry.title} was damaged and has been removed; try again.") from None


def _from_files(entry: Entry, paths: list[Path], features: tuple[str, ...] | None) -> Dataset:
    if entry.reader == "planetoid":
        dataset = planetoid(entry.card, paths)
    else:
        has_lists = entry.reader == "class_lists"
        files = _members(paths[0], entry.files) if entry.files and entry.remotes else paths
        nodes = files[1] if len(files) > 1 and not has_lists else None
        options = ReadOptions(directed=False, two_mode=bool(entry.sides), features=features, **entry.read_options)
        dataset = read(files[0], nodes, options).result()
        if has_lists:
            dataset = replace(dataset, labels=_class_lists(paths[1], dataset.ids))
    # Where two sides share ids, a row number would pass for one of them.
    labels, ids = dataset.labels, numbered_ids(len(dataset.ids)) if dataset.unprefixed_ids is None else dataset.ids
    if labels and entry.classes:
        labels = replace(labels, names=entry.classes)
    elif labels and entry.origin == "download" and not entry.sides:
        labels = replace(labels, names=tuple(f"Class {name.removeprefix('Class ')}" for name in labels.names))
    is_renamed = entry.level == "node" and not np.array_equal(ids, dataset.ids)
    return replace(
        dataset,
        ids=ids,
        names=dataset.display_names if is_renamed else dataset.names,
        card=entry.card,
        labels=labels,
        kind_names=dataset.kind_names and (entry.kinds or dataset.kind_names),
        side_names=entry.sides,
        notes=(),
        how_read="",
    )


def _members(path: Path, names: tuple[str, ...]) -> list[File]:
    """These files of an archive, or of the folder that holds its content."""
    folder = open_folder(path) if path.is_dir() else open_zip(open_file(path))
    openers = {PurePath(name).name: opener for name, opener in folder.items()}
    return [openers[name]() for name in names]


def _class_lists(path: Path, ids: np.ndarray) -> Labels:
    """Each line lists the nodes of one class."""
    classes = [set(line.split()) for line in open_file(path).text.splitlines()]
    members = np.column_stack([np.fromiter(map(nodes.__contains__, ids), dtype=bool) for nodes in classes])
    return Labels(tuple(map(str, range(len(classes)))), members)

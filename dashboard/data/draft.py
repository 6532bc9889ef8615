"""The graph that is being brought in: its files, the user's corrections and the reading. Free of Streamlit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import Any

from nrl_core.datasets import File, Reading, ReadOptions, read
from nrl_core.datasets.files import open_file
from nrl_core.datasets.formats.spreadsheets import EDGE_NAME, NODE_NAME
from nrl_core.datasets.formats.tu import tu_prefixes
from nrl_core.errors import InputError

PASTED = "Pasted edges"
NODE_CHOICES = ("id_column", "name_column", "label", "features")
EDGE_CHOICES = ("source_column", "target_column", "weight", "edge_label")
UNSETTLES = {
    **dict.fromkeys(("read_as", "separator", "header"), (*EDGE_CHOICES, *NODE_CHOICES)),
    "node_header": NODE_CHOICES,
}
"""A change to how a table is split up may rename its columns, so the choices among them start again."""
Reader = Callable[[Any, Any, ReadOptions], Reading]


def _is_collection(files: Sequence[File]) -> bool:
    return bool(tu_prefixes({file.name: partial(open_file, file) for file in files}))


def _awkwardness(reading: Reading) -> tuple[bool, int, int]:
    """Read as edges, a node table turns its names or classes into extra nodes; and it has fewer rows."""
    data = reading.dataset
    return (True, 0, 0) if data is None else (False, data.graph.nodes, -data.graph.edges)


def graph_first(files: Sequence[File], read: Reader = read) -> list[File]:
    """Of two files, the graph and then the node table: by their names, or else by which way round reads better."""
    if len(files) != 2 or _is_collection(files):
        return list(files)
    hints = [bool(EDGE_NAME.search(file.name)) - bool(NODE_NAME.search(file.name)) for file in files]
    if hints[0] != hints[1]:
        return list(files if hints[0] > hints[1] else files[::-1])
    # A bad weight must not count against the right way round.
    unweighted = ReadOptions(weight="")
    return min(list(files), list(files[::-1]), key=lambda pair: _awkwardness(read(pair[0], pair[1], unweighted)))


@dataclass
class Draft:
    files: list[File] = field(default_factory=list)
    corrections: dict[str, Any] = field(default_factory=dict)
    edition: int = 0
    """Part of the widgets' keys, so that they show the newest reading."""
    inputs_edition: int = 0
    """Part of the keys of the drop zone and the paste box, which a new key empties."""
    title: str = ""
    read: Reader = read
    _reading: Reading | None = None

    @property
    def has_node_file(self) -> bool:
        return len(self.files) == 2 and not _is_collection(self.files)

    def use(self, files: Sequence[File]) -> None:
        """Corrections to the edges outlast adding or removing a node table."""
        files = graph_first(sorted(files, key=lambda file: file not in self.files[:1]), self.read)
        if files[:1] == self.files[:1]:
            self._forget(("node_header", *NODE_CHOICES))
        else:
            self.corrections, self.title = {}, ""
        self.files = files
        self._changed()

    def swap(self) -> None:
        self.files.reverse()
        self.undo()

    def correct(self, name: str, value: Any) -> None:
        """None leaves the choice to the reader again."""
        before = self.reading.options
        self._forget((name, *UNSETTLES.get(name, ())))
        if value is not None:
            self.corrections[name] = value
        for one, other in (EDGE_CHOICES[:2], EDGE_CHOICES[1::-1]):
            if name == one and value == getattr(before, other):
                self.corrections[other] = getattr(before, one)
        self._changed()

    def undo(self) -> None:
        self.corrections = {}
        self._changed()

    def clear(self) -> None:
        self.use([])
        self.inputs_edition += 1

    @property
    def reading(self) -> Reading:
        if self._reading is None:
            options, files = ReadOptions.parse(self.corrections), self.files
            if _is_collection(files):
                self._reading = self.read(files, None, options)
            elif len(files) > 2:
                problem = f"There are {len(files)} files; keep one with the edges, and at most one table of nodes."
                self._reading = Reading(options, error=InputError(problem))
            else:
                self._reading = self.read(files[0], files[1] if self.has_node_file else None, options)
        return self._reading

    @property
    def source(self) -> dict[str, Any] | None:
        """How `load` would read the same files, where it can."""
        name = self.files[0].name
        if name == PASTED or _is_collection(self.files):
            return None
        nodes = {"nodes": self.files[1].name} if self.has_node_file else {}
        return {"name": name if PurePath(name).suffix else f"./{name}", "options": nodes | self.corrections}

    def _forget(self, names: Sequence[str]) -> None:
        self.corrections = {name: value for name, value in self.corrections.items() if name not in names}

    def _changed(self) -> None:
        self._reading = None
        self.edition += 1

"""The graph that is being brought in: its files, the user's corrections and the reading. Free of Streamlit."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Self

from dashboard.data import roles
from nrl_core.datasets import File, Reading, ReadOptions, graph_likeness, read
from nrl_core.errors import InputError

PASTED = "Pasted edges"
NODE_CHOICES = ("id_column", "name_column", "label", "features")
EDGE_CHOICES = ("source_column", "target_column", "weight", "time", "edge_label")
UNSETTLES = {
    **dict.fromkeys(("read_as", "separator", "header"), (*EDGE_CHOICES, *NODE_CHOICES)),
    "node_header": NODE_CHOICES,
}
"""A change to how a table is split up may rename its columns, so the choices among them start again."""
Reader = Callable[[Any, Any, ReadOptions], Reading]


@dataclass
class Draft:
    files: list[File] = field(default_factory=list)
    """The graph and then its node table, if any; or the files of a collection."""
    corrections: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    read: Reader = read
    judge: roles.Judge = graph_likeness
    refusal: str = ""
    """Why the last drop was not taken, if so."""
    edition: int = 0
    """Part of the widgets' keys, so that they show the newest reading."""
    _reading: Reading | None = None

    @property
    def has_node_file(self) -> bool:
        return len(self.files) == 2 and not roles.collections(self.files)

    def unread(self) -> Self:
        """A copy of what the user gave, without the memory that its reading takes."""
        return replace(self, files=list(self.files), corrections=dict(self.corrections), refusal="", _reading=None)

    def forget_reading(self) -> None:
        """The files are read again when next it is asked for."""
        self._reading = None

    def use(self, dropped: Sequence[File]) -> None:
        """Take in a drop. Corrections and the name outlast a corrected file, but not another graph."""
        try:
            files = roles.arranged(self.files, dropped, self._likeness)
        except InputError as error:
            self.refusal = f"{error} It was left out."
            return
        if not (self.files and any(roles.revises(file, self.files[0]) for file in files[:1])):
            self.corrections, self.title = {}, ""
        self.files = files
        self._changed()
        self._forget_lost_choices()

    def remove(self, place: int) -> None:
        del self.files[place]
        if place == 0:
            self.corrections, self.title = {}, ""
        self._forget(("node_header", *NODE_CHOICES))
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
            if name == one and value is not None and value == getattr(before, other):
                self.corrections[other] = getattr(before, one)
        self._changed()
        self._forget_lost_choices()

    def answer(self, options: Mapping[str, Any]) -> None:
        """Settle the reader's question with one of its answers."""
        self.corrections |= options
        self._changed()

    def undo(self) -> None:
        self.corrections = {}
        self._changed()

    def clear(self) -> None:
        self.files, self.title = [], ""
        self.undo()

    @property
    def reading(self) -> Reading:
        if self._reading is None:
            options, files = ReadOptions.parse(self.corrections), self.files
            if roles.collections(files):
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
        if name == PASTED or roles.collections(self.files):
            return None
        nodes = {"nodes": self.files[1].name} if self.has_node_file else {}
        return {"name": name if PurePath(name).suffix else f"./{name}", "options": nodes | self.corrections}

    def _likeness(self, file: File) -> float:
        """Pasted text is edges, as its box says, even if it cannot be read."""
        return math.inf if file.name == PASTED else self.judge(file)

    def _forget_lost_choices(self) -> None:
        """A corrected file, or another sheet, may lack a column that was chosen."""
        while self.corrections and self.reading.error:
            offered = dict.fromkeys(EDGE_CHOICES, self.reading.edge_columns)
            offered |= dict.fromkeys(NODE_CHOICES, self.reading.node_columns)
            offered |= dict.fromkeys(
                ("sheet", "node_sheet"), [*self.reading.sheets, "all"] if self.reading.sheets else []
            )
            lost = [name for name, value in self.corrections.items() if _is_lost(value, offered.get(name))]
            if not lost:
                return
            self._forget(lost)
            self._changed()

    def _forget(self, names: Sequence[str]) -> None:
        self.corrections = {name: value for name, value in self.corrections.items() if name not in names}

    def _changed(self) -> None:
        self._reading, self.refusal = None, ""
        self.edition += 1


def _is_lost(value: Any, offered: Iterable[str] | None) -> bool:
    chosen = value if isinstance(value, tuple) else (value,)
    return bool(offered) and not set(chosen) <= {"", "none", *(offered or ())}

"""The named data sets. Light on purpose: it imports neither NumPy nor pandas."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, Literal

from nrl_core.base.card import Card, Level
from nrl_core.base.home import home
from nrl_core.datasets.sliders import SLIDERS
from nrl_core.parameters import Parameters


@dataclass(frozen=True)
class Remote:
    """One file to download."""

    path: str
    """Its place under NRL_DATA and in the downloads folder."""
    url: str
    sha256: str | None = None
    unpacked: str | None = None
    """Where NRL_DATA may hold the content of an archive instead."""
    kilobytes: int = 1
    """Its weight on the progress bar, among the files of one set."""

    @property
    def download_path(self) -> Path:
        return home() / "downloads" / self.path

    def local(self) -> Path | None:
        """The copy on this machine, if there is one. NRL_DATA comes first."""
        folder = os.environ.get("NRL_DATA")
        shared = [Path(folder, path).expanduser() for path in (self.path, self.unpacked) if folder and path]
        return next((path for path in (*shared, self.download_path) if path.exists()), None)


@dataclass(frozen=True)
class Entry:
    """What is known of a named set without loading it."""

    id: str
    level: Level
    origin: Literal["bundled", "generated", "download"]
    card: Card
    size: str
    reader: str
    """`files` for the common reader, or the name of a special one or of a generator."""
    options: type[Parameters] | None = None
    """The sliders of a generated set."""
    remotes: tuple[Remote, ...] = ()
    files: tuple[str, ...] = ()
    """A bundled set's graph in sample_graphs, or a downloaded one's in its archive; then its node table."""
    read_options: Mapping[str, Any] = field(default_factory=dict)
    sides: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.card.title

    def is_ready(self) -> bool:
        """Whether it loads with no download."""
        return all(remote.local() for remote in self.remotes)


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.files("nrl_core.datasets").joinpath(name).read_text(encoding="utf-8"))


@cache
def entries() -> dict[str, Entry]:
    """Every named set by its id: bundled, then generated, then downloaded."""
    downloads = _table("downloads.toml")
    return {
        name: Entry(
            id=name,
            level=row["level"],
            origin=row["origin"],
            card=Card(**row["card"]),
            size=row["size"],
            reader=row.get("reader", "files"),
            options=SLIDERS.get(row.get("reader")),
            files=tuple(row.get("files", ())),
            remotes=tuple(Remote(**remote) for remote in downloads.get(name, ())),
            read_options=row.get("read_options", {}),
            sides=tuple(row.get("sides", ())),
            classes=tuple(row.get("classes", ())),
            kinds=tuple(row.get("kinds", ())),
        )
        for name, row in _table("catalog.toml").items()
    }

"""The figures to reproduce, read from protocols.toml and from one file per method family in targets/.

Each entry of a family's file is a row of the tables:

    [gcn]                                  # the algorithm's id, unless `algorithm` gives it
    title = "GCN"
    settings = { layers = 2 }              # optional: what makes it the variant that was published
    preset = "deep"                        # optional: for all its cells
    presets = { pubmed = "large" }         # optional: by data set, so that one training serves several cells
    cells = [{ protocol = "classify", data = "cora", published = 81.5, floor = 80.5 }]

A cell may give any other field of `Target`, such as its own `preset`, or what was `tried` if it misses.
"""

import tomllib
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from nrl_core.base.options import RunOptions
from nrl_core.catalog import FAMILIES
from nrl_core.errors import InputError
from nrl_core.parameters import Value, unknown

FOLDER = Path(__file__).parent


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class PublishedTable(_Entry):
    title: str
    text: str
    as_list: bool = False
    """A line per cell, in place of a grid of methods by data sets."""


class Protocol(_Entry):
    table: str
    title: str = ""
    tasks: tuple[str, ...]
    metric: str
    seeds: int = 1
    seeds_on: dict[str, int] = {}
    new_splits: bool = False
    """Whether each seed also draws its own split."""
    options: dict[str, Value] = {}


class Target(_Entry):
    """One figure. All its numbers are percentages."""

    title: str
    algorithm: str
    settings: dict[str, Value] = {}
    preset: str | None = None
    data: str
    protocol: Protocol
    published: float | None = None
    fair: float | None = None
    """Errica et al.'s figure, for which nothing was chosen on the test fold."""
    floor: float | None = None
    ceiling: float | None = None
    above: str | None = None
    """An algorithm to beat under the same protocol."""
    tried: str = ""

    @property
    def runs(self) -> list[RunOptions]:
        protocol = self.protocol
        return [
            RunOptions.parse(protocol.options | {"seed": seed, "split_seed": seed if protocol.new_splits else 0})
            for seed in range(protocol.seeds_on.get(self.data, protocol.seeds))
        ]

    def must_beat(self, other: "Target") -> bool:
        return (self.above, self.data, self.protocol) == (other.algorithm, other.data, other.protocol)


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def tables() -> dict[str, PublishedTable]:
    return {name: PublishedTable(**table) for name, table in _read("protocols")["tables"].items()}


def cells() -> Iterator[Target]:
    protocols = _read("protocols")["protocols"]
    for family in FAMILIES:
        for name, row in _read(f"targets/{family}").items():
            shared = {"algorithm": name} | {key: row[key] for key in row if key not in ("cells", "presets")}
            for cell in row["cells"]:
                preset = row.get("presets", {}).get(cell["data"], row.get("preset"))
                yield Target(**shared | {"preset": preset} | cell | {"protocol": protocols[cell["protocol"]]})


def select(data: Collection[str] = (), algorithm: Collection[str] = (), table: Collection[str] = ()) -> list[Target]:
    """The cells that pass every filter given."""
    everything = [
        (cell, {"data set": cell.data, "algorithm": cell.algorithm, "table": cell.protocol.table}) for cell in cells()
    ]
    filters = {"data set": data, "algorithm": algorithm, "table": table}
    for what, wanted in filters.items():
        known = dict.fromkeys(names[what] for _, names in everything)
        for name in wanted:
            if name not in known:
                raise unknown(f"reproduced {what}", name, known)
    chosen = [
        cell for cell, names in everything if all(names[what] in wanted for what, wanted in filters.items() if wanted)
    ]
    if not chosen:
        raise InputError("No published figure matches all of those filters.")
    return chosen

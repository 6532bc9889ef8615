"""Formats read line by line: SIF and adjacency lists."""

from collections.abc import Iterator

import pandas as pd

from nrl_core.datasets.content import GRAPH_FILE, Content
from nrl_core.datasets.files import File
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError


def numbered_lines(file: File) -> Iterator[tuple[int, str]]:
    check_limit(file.name, "rows", file.text.count("\n"))
    return ((number, line.strip()) for number, line in enumerate(file.text.split("\n"), 1) if line.strip())


def listed_content(name: str, ids: list[str], edges: list[tuple], more: tuple[str, ...]) -> Content:
    """Each edge is its line's number, its two ends and the columns in `more`."""
    cells = pd.DataFrame(edges, columns=["line", "source", "target", *more]).set_index("line").astype("str")
    nodes = pd.DataFrame({"id": ids}, dtype="str")
    return Content(name, Table(name, cells), Table(name, nodes, unit="node"), dict(GRAPH_FILE))


def read_sif(file: File) -> Content:
    """A source, an interaction and any number of targets; or a node alone. Tabs, if any, are the only separator."""
    separator = "\t" if "\t" in file.text else None
    ids, edges = {}, []
    for number, line in numbered_lines(file):
        source, *rest = (cell.strip() for cell in line.split(separator) if cell.strip())
        if len(rest) == 1:
            raise InputError(f"{file.name}, row {number}: a row needs a source, an interaction and a target.")
        ids.update(dict.fromkeys([source, *rest[1:]]))
        edges += [(number, source, target, rest[0]) for target in rest[1:]]
    return listed_content(file.name, list(ids), edges, ("interaction",))


def read_adjacency_list(file: File) -> Content:
    rows = [(number, line.split()) for number, line in numbered_lines(file) if line[0] != "#"]
    edges = [(number, row[0], target) for number, row in rows for target in row[1:]]
    return listed_content(file.name, list(dict.fromkeys(row[0] for _, row in rows)), edges, ())

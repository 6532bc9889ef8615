"""Choosing a parser: by what a file starts with, and by its name only where the content cannot tell."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from nrl_core.base.dataset import Dataset
from nrl_core.datasets.cleaning import without_gaps
from nrl_core.datasets.content import Content
from nrl_core.datasets.files import File, Folder, is_file, open_file, open_folder, open_zip
from nrl_core.datasets.formats import (
    delimited,
    line_graphs,
    matrices,
    node_link,
    objects,
    pajek,
    run_file,
    spreadsheets,
    tu,
    xml_graphs,
)
from nrl_core.datasets.formats.tables import edge_likeness, table_content
from nrl_core.datasets.formats.workbooks import Workbook, read_workbook
from nrl_core.datasets.headers import first_look, with_header
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.sides import Sides
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError

ZIP, PARQUET, WORKBOOK = b"PK\x03\x04", b"PAR1", "xl/workbook.xml"
GRAPH_SUFFIXES = (".graphml", ".gexf", ".gml", ".net", ".mtx", ".sif", ".json", ".mat", ".npz")
TEXT_FORMATS = (
    (r"\s*<(\?xml|!--|!doctype|graphml|gexf|html)", xml_graphs.read_xml),
    (r"\s*%+MatrixMarket", matrices.read_matrix_market),
    (r"(?:\s*[%#].*\n)*\s*\*(vertices|network)\b", pajek.read_pajek),
    (r"(?:\s*(?:#|creator\b|version\b).*\n)*\s*graph\s*\[", node_link.read_gml),
    (r'\s*(\{\s*["}]|\[\s*[\[\]{])', node_link.read_json),
)
OTHER_FORMATS = {
    r'\s*(strict )?(di)?graph\s*("[^"]*"\s*|\w+\s*)?\{': "Graphviz DOT",
    r"\s*dl[\s,]+n\s*=": "UCINET DL",
    r"(c( .*)?\n)*p [a-z]+ \d+ \d+": "DIMACS",
    r"\s*nodedef>": "GDF",
    r"(# \S+\n([^#\s]\S*( [\d.e+-]+)?\n)+){4}": "Large Graph Layout",
}
BY_SUFFIX = {
    ".sif": line_graphs.read_sif,
    ".adjlist": line_graphs.read_adjacency_list,
    ".gml": node_link.read_gml,
    ".json": node_link.read_json,
    ".graphml": xml_graphs.read_xml,
    ".gexf": xml_graphs.read_xml,
}
KONECT_SIDES = Sides(("left", "right"), ("L", "R"))
Parsed = tuple[Content | Workbook | Dataset, Any]
"""The graph, and a node table that came with it, still to be read."""


def parse(source: Any, options: ReadOptions) -> Parsed:
    if isinstance(source, str | os.PathLike) and os.path.isdir(path := Path(source).expanduser()):  # noqa: PTH112
        return _folder(path.name, open_folder(path), options)
    if isinstance(source, list | tuple) and source and all(map(is_file, source)):
        files = map(open_file, source)
        return _folder("The upload", {file.name: partial(open_file, file) for file in files}, options)
    if not is_file(source):
        return objects.object_content(source, options), None
    file = open_file(source, options.encoding)
    if file.content.startswith(ZIP):
        folder = open_zip(file)
        if run_file.is_run_file(folder):
            return run_file.read_data(file), None
        if _is_plain_archive(folder):
            return _folder(file.name, folder, options, packed=True)
        if WORKBOOK not in folder:
            return matrices.read_npz(file), None
        return read_workbook(file), None
    return _single(file, options), None


def _is_plain_archive(folder: Folder) -> bool:
    """Excel workbooks and NumPy archives are zip files too."""
    return WORKBOOK not in folder and not all(name.endswith(".npy") for name in folder)


def _single(file: File, options: ReadOptions) -> Content:
    if file.content.startswith(PARQUET):
        return objects.frame_content(file.name, spreadsheets.read_parquet(file), options)
    if file.content.startswith(b"\x93NUMPY"):
        return objects.array_content(file.name, matrices.read_npy(file), options)
    if file.content.startswith(b"MATLAB ") and b"MAT-file" in file.content[:30]:
        return matrices.read_mat(file)
    content = _text_content(file, options)
    return replace(content, encoding=file.encoding, notes=Notes(file.encoding_notes() + content.notes))


def _text_content(file: File, options: ReadOptions) -> Content:
    head = _head(file)
    for start, reader in TEXT_FORMATS:
        if re.match(start, head, re.IGNORECASE):
            return reader(file)
    for start, kind in OTHER_FORMATS.items():
        if re.match(start, head, re.IGNORECASE):
            raise InputError(
                f"{file.name} is a {kind} file, which is not read; save it as GraphML or a table of edges."
            )
    if file.suffix in BY_SUFFIX:
        return BY_SUFFIX[file.suffix](file)
    notes, stated = Notes(), delimited.stated_in_comments(file)
    grid, stated["separator"] = delimited.read_grid(file, options.separator, notes)
    table = with_header(grid, options.filled(**stated).header, notes)
    content = table_content(table, options, notes, **stated)
    return replace(content, sides=KONECT_SIDES) if stated.get("two_mode") else content


def _folder(name: str, folder: Folder, options: ReadOptions, packed: bool = False) -> Parsed:
    """A TU collection, or one graph file, with a node table if there is one."""
    if tu.tu_prefixes(folder):
        return tu.read_tu(folder, options), None
    names = {path: PurePath(path).name.lower() for path in folder}
    names = {path: base for path, base in names.items() if not base.startswith(("readme", "licen", "meta."))}
    edges = [path for path, base in names.items() if re.search(r"edge|link|\.cites$", base)]
    graphs = [path for path, base in names.items() if base.endswith(GRAPH_SUFFIXES)]
    nodes = [path for path, base in names.items() if re.search(r"node|vert|\.content$", base)]
    main = graphs or edges or [path for path in names if path not in nodes or len(names) == 1]
    if len(names) == 2 and not graphs:
        likeness = {path: graph_likeness(folder[path]()) for path in names}
        first, second = sorted(names, key=likeness.__getitem__, reverse=True)
        if likeness[first] > likeness[second] < 1:
            main, nodes = [first], [second]
    if len(main) != 1:
        raise InputError(f"{name} holds neither a TU collection nor one graph file; name tables edges and nodes.")
    file = folder[main[0]]()
    if packed and file.content.startswith(ZIP) and _is_plain_archive(open_zip(file)):
        raise InputError(f"{name} holds another archive; unpack it first.")
    content, inside = parse(file, options)
    node_path = next((path for path in nodes if path != main[0]), None)
    if isinstance(content, Content) and (
        unread := [base for path, base in names.items() if path not in (main[0], node_path)]
    ):
        content.notes.count_of(len(unread), "file", f"Left {{}} of {name} unread: {', '.join(unread[:12])}.")
    return content, inside if node_path is None else folder[node_path]()


def graph_likeness(source: Any) -> float:
    """How much a file looks like a graph, by its first rows: below 1 for a node table, about 3 for a sure graph."""
    file = open_file(source)
    if file.content.startswith(PARQUET):
        return edge_likeness(spreadsheets.frame_table(file.name, spreadsheets.read_parquet(file)), file.name)
    if file.content.startswith(ZIP) and WORKBOOK in open_zip(file):
        grids = list(read_workbook(file).grids.values())
    elif _is_table(file):
        head = file.text if len(file.text) < delimited.HEAD else file.text[: delimited.HEAD].rpartition("\n")[0]
        grids = [delimited.read_grid(File(file.name, head.encode(), "UTF-8"), None, Notes())[0]]
    else:
        return 3
    return max((edge_likeness(table, file.name) for table in map(first_look, grids) if table), default=1.5)


def _is_table(file: File) -> bool:
    if file.content.startswith((ZIP, b"\x93NUMPY", b"MATLAB ")) or file.suffix in BY_SUFFIX:
        return False
    return not any(re.match(start, _head(file), re.IGNORECASE) for start, _ in TEXT_FORMATS)


def _head(file: File) -> str:
    return re.sub(r"\s*\n\s*", "\n", file.text[:2000])


def node_table(source: Any, options: ReadOptions, ids: pd.Index, notes: Notes) -> Table:
    """A table about the nodes with these ids, from a file, a sheet of a workbook or a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return spreadsheets.frame_table("The node table", source, keep_index=True)
    if isinstance(source, Table):
        grid = without_gaps(source, notes)
    elif not is_file(source):
        raise InputError(f"A node table must be a file or a DataFrame, not a {type(source).__name__}.")
    elif (file := open_file(source, options.encoding)).content.startswith(PARQUET):
        return spreadsheets.frame_table(file.name, spreadsheets.read_parquet(file), keep_index=True)
    elif file.content.startswith(ZIP) and WORKBOOK in open_zip(file):
        grid = without_gaps(read_workbook(file).node_grid(options.node_sheet, ids), notes)
    else:
        grid = delimited.read_grid(file, None, notes)[0]
        notes.extend(file.encoding_notes())
        return with_header(
            grid, options.filled(node_header=delimited.stated_in_comments(file).get("header")).node_header, notes, ids
        )
    return with_header(grid, options.node_header, notes, ids)

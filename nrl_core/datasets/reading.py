"""The one reader behind the page, the command line and `load`."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nrl_core.backends.neighbours import nearest
from nrl_core.base.card import Card
from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph
from nrl_core.datasets.cleaning import with_plain_ids
from nrl_core.datasets.content import Content
from nrl_core.datasets.edges import Ends, edge_ends, linked, simple_adjacency
from nrl_core.datasets.formats.detect import node_table, parse
from nrl_core.datasets.formats.matrices import as_wanted
from nrl_core.datasets.formats.workbooks import Workbook
from nrl_core.datasets.joining import Nodes, joined, listed_nodes
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.nodes import described, keyed
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.parts import reduced
from nrl_core.datasets.roles import lists
from nrl_core.datasets.roles.edge_columns import choose_edge_columns
from nrl_core.datasets.roles.ends import choose_ends
from nrl_core.datasets.roles.node_columns import choose_node_columns, own_id_column
from nrl_core.datasets.roles.two_mode import is_two_mode
from nrl_core.datasets.sentence import how_read, named
from nrl_core.datasets.sides import Sides, with_found_sides
from nrl_core.datasets.table import Table, as_text
from nrl_core.errors import InputError

PREVIEW_ROWS = 50


@dataclass
class Reading:
    """A data set or the reason that there is none, with as much as was understood on the way."""

    options: ReadOptions
    """The user's options with the reader's own choices filled in. Reading again with them gives the same result."""
    dataset: Dataset | None = None
    error: InputError | None = None
    edge_preview: pd.DataFrame | None = None
    """The first rows of the edge table, indexed by their numbers in the file."""
    node_preview: pd.DataFrame | None = None
    sheets: tuple[str, ...] = ()
    """The titles of a workbook's sheets, where it has several."""

    @property
    def edge_columns(self) -> list[str]:
        return [] if self.edge_preview is None else list(self.edge_preview.columns)

    @property
    def node_columns(self) -> list[str]:
        return [] if self.node_preview is None else list(self.node_preview.columns)

    def result(self) -> Dataset:
        if self.dataset is None:
            raise self.error or InputError("Nothing was read.")
        return self.dataset

    def settle(self, **choices: Any) -> None:
        self.options = self.options.model_copy(update=choices)


def read(source: Any, nodes: Any = None, options: ReadOptions | None = None) -> Reading:
    """Read a path, an upload, a list of uploads or a Python object. Bad input is returned in `error`, not raised."""
    reading = Reading(options or ReadOptions())
    try:
        content, attached = parse(source, reading.options)
        nodes = attached if nodes is None else nodes
        if isinstance(content, Workbook):
            reading.sheets = content.titles
            content, nodes = content.graph(reading.options, nodes)
        if isinstance(content, Content):
            content = as_wanted(content, reading.options.two_mode)
            reading.options = reading.options.filled(**content.stated)
            dataset = _dataset(content, nodes, reading)
        elif nodes is not None or reading.options.label:
            raise InputError("A collection takes its labels from its own files, not from a node table or column.")
        else:
            dataset = content
        reading.dataset = reduced(dataset, reading.options)
    except InputError as error:
        reading.error = error
    return reading


def _preview(table: Table) -> pd.DataFrame:
    return table.cells.head(PREVIEW_ROWS).copy()


def _dataset(content: Content, node_source: Any, reading: Reading) -> Dataset:
    notes, edges, node_file = Notes(content.notes), content.edges, ""
    if edges is None:
        nodes = _vector_rows(content, reading, notes)
    else:
        edges, ends, sides = _edge_rows(content, edges, reading, notes)
        nodes = listed_nodes(content, ends.ids, sides, notes)
    if node_source is not None:
        nodes, node_file = _with_node_table(content, nodes, node_source, reading, notes)
    if not len(nodes.keys):
        raise InputError(f"{content.name} has no nodes.")
    if nodes.table is not None:
        reading.node_preview = _preview(nodes.table.filled_rows())
        drawn = content.nodes.columns if content.nodes and content.nodes.unit == "node" else []
        reading.options = choose_node_columns(nodes.table, reading.options.filled(id_column="id"), drawn)
    elif {column.lower() for column in (reading.options.label or "", *(reading.options.features or ()))} - {"", "none"}:
        raise InputError(f"{content.name} lists only edges; labels and features need a node table.")
    if edges is None:
        graph, edge_labels, times = Graph(sparse.csr_array((len(nodes.keys), len(nodes.keys)))), None, None
    else:
        graph, edge_labels, times = linked(edges, ends, nodes.keys, reading.options, notes, content.is_matrix)
    ids = nodes.ids
    dataset = Dataset(
        replace(graph, features=content.features),
        ids.to_numpy(object),
        Card(PurePath(content.title or content.name).stem or content.name),
        content.labels,
        content.split,
        edge_labels=edge_labels,
        edge_times=times,
    )
    if nodes.table is not None:
        dataset = described(dataset, nodes.table, reading.options, notes)
    if edges is None:
        dataset = replace(dataset, graph=_nearest_graph(content.name, dataset, reading.options, notes))
    elif nodes.sides:
        dataset = nodes.sides.added_to(dataset, nodes.keys)
    elif content.nodes is not None:
        dataset = with_found_sides(dataset, nodes.table, reading.options.two_mode, content.name)
        reading.settle(two_mode=dataset.graph.sides is not None)
    _note_lookalikes(ids, notes)
    return replace(dataset, notes=tuple(notes), how_read=how_read(content, reading.options, dataset, node_file))


def _edge_rows(content: Content, table: Table, reading: Reading, notes: Notes) -> tuple[Table, Ends, Sides | None]:
    """Give the columns their roles. Returns a table with one edge in each row, its ends, and any two sides."""
    is_plain_table = content.nodes is None
    if is_plain_table:
        table = lists.with_cytoscape_ends(table, notes)
    reading.edge_preview = _preview(table)
    if is_plain_table:
        table = _one_edge_per_row(table, reading, notes)
    else:
        source, target = choose_ends(table, reading.options)
        reading.settle(source_column=source, target_column=target)
    reading.options = choose_edge_columns(table, reading.options, notes)
    source, target = str(reading.options.source_column), str(reading.options.target_column)
    ends = edge_ends(table, source, target)
    if is_plain_table and reading.options.two_mode is None:
        reading.settle(two_mode=is_two_mode(table, source, target, ends, notes))
    if not reading.options.two_mode or not (is_plain_table or content.sides):
        return table, ends, None
    headings = (source, target) if table.has_header else ("source", "target")
    return table, ends.two_sided(), content.sides or Sides.called(*headings)


def _one_edge_per_row(table: Table, reading: Reading, notes: Notes) -> Table:
    options = reading.options
    layout = options.read_as or ("edges" if options.target_column else lists.list_layout(table))
    given = table.column(options.source_column) if options.source_column else None
    columns = [column.name for column in lists.list_columns(table, given)] if layout == "lists" else []
    source, *targets = columns if len(columns) > 2 else choose_ends(table, options)
    reading.settle(source_column=source, target_column=targets[0])
    if options.read_as is None and layout == "edges":
        layout = lists.cell_layout(table, source, targets[0], notes)
    reading.settle(read_as=layout)
    table = with_plain_ids(table, [source, *targets], notes)
    return lists.unfolded(table, source, targets, notes) if layout == "lists" else table


def _with_node_table(content: Content, nodes: Nodes, source: Any, reading: Reading, notes: Notes) -> tuple[Nodes, str]:
    """Also returns what to call the table."""
    if content.edges is None:
        raise InputError(f"{content.name} was read as vectors, which take their labels from a column of their own.")
    options = reading.options
    table = node_table(source, options, nodes.spellings, notes)
    reading.node_preview = _preview(table)
    reading.settle(node_header=table.has_header)
    is_closed = content.features is not None or content.labels is not None
    nodes, column = joined(nodes, table, options, is_closed, notes)
    reading.settle(id_column=column)
    return nodes, named(table.name, table.encoding)


def _note_lookalikes(ids: pd.Index, notes: Notes) -> None:
    """Ids are kept as typed, but `Ana` and `ANA`, or two codings of `é`, are often one node."""
    texts = pa.array(ids)
    folded = pc.utf8_lower(texts if pc.all(pc.string_is_ascii(texts)).as_py() else pc.utf8_normalize(texts, "NFKC"))
    if folded.equals(texts):
        return
    folded = pd.Index(folded.to_pandas())
    if (repeats := np.flatnonzero(folded.duplicated())).size:
        one, other = (each[:40] for each in ids[folded == folded[repeats[0]]][:2])
        notes.count_of(
            len(repeats),
            "id",
            f"Kept {{}} apart from another that differs only in case or coding, as {other} from {one}.",
        )


def _vector_rows(content: Content, reading: Reading, notes: Notes) -> Nodes:
    table, given = content.nodes, reading.options.id_column
    assert table is not None
    reading.node_preview = _preview(table)
    check_limit(table.name, "vectors to link", len(table.cells))
    column = own_id_column(table) if given is None else table.column(given)
    reading.options = reading.options.model_copy(update={"id_column": column}).filled(directed=False)
    if column == NO_COLUMN:
        return Nodes(pd.Index(as_text(np.arange(len(table.cells)))), table)
    table, ids = keyed(table, pd.Index(table.text(column)), notes)
    return Nodes(ids, table)


def _nearest_graph(name: str, dataset: Dataset, options: ReadOptions, notes: Notes) -> Graph:
    vectors = np.asarray(dataset.graph.features)
    # Scaled so that squared distances stay within float32.
    neighbours = nearest(vectors / np.float32(2.0 ** np.frexp(np.abs(vectors).max())[1] / 2), options.neighbours)[0]
    count, k = neighbours.shape
    notes.append(f"Linked each row of {name} to its {k} nearest, by Euclidean distance.")
    directed = bool(options.directed)
    pairs = np.column_stack([np.repeat(np.arange(count), k), neighbours.ravel()])
    return Graph(simple_adjacency(pairs, count, directed), directed, vectors)

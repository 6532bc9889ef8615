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
from nrl_core.datasets.content import Content
from nrl_core.datasets.edge_columns import choose_edge_columns
from nrl_core.datasets.edges import edge_ends, linked, simple_adjacency
from nrl_core.datasets.formats.detect import node_table, parse
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.node_columns import choose_node_columns, own_id_column
from nrl_core.datasets.nodes import aligned, described, join_key, keyed
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.parts import reduced
from nrl_core.datasets.sides import public_ids, table_keys, unmarked, with_sides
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


def read(source: Any, nodes: Any = None, options: ReadOptions | None = None) -> Reading:
    """Read a path, an upload, a list of uploads or a Python object. Bad input is returned in `error`, not raised."""
    reading = Reading(options or ReadOptions())
    try:
        content, attached = parse(source, reading.options)
        if isinstance(content, Content):
            reading.options = reading.options.filled(**content.stated)
            dataset = _dataset(content, attached if nodes is None else nodes, reading)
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


def _dataset(content: Content, nodes: Any, reading: Reading) -> Dataset:
    notes, edges = Notes(content.notes), content.edges
    if edges is None:
        table, ids = _vector_rows(content, reading, notes)
    else:
        reading.edge_preview = _preview(edges)
        reading.options = choose_edge_columns(edges, reading.options, notes)
        ends = edge_ends(edges, reading.options)
        table, ids = _listed_nodes(content.nodes, ends.ids, notes)
    if nodes is not None:
        table, ids = _joined(content, table, ids, nodes, reading, notes)
    if not len(ids):
        raise InputError(f"{content.name} has no nodes.")
    if table is not None:
        reading.node_preview = _preview(table)
        reading.options = reading.options.filled(id_column="id")
        drawn = nodes is None and table.unit == "node"
        reading.options = choose_node_columns(table, reading.options, drawn)
    elif {column.lower() for column in (reading.options.label or "", *(reading.options.features or ()))} - {"", "none"}:
        raise InputError(f"{content.name} lists only edges; labels and features need a node table.")
    if edges is None:
        graph, edge_labels, times = Graph(sparse.csr_array((len(ids), len(ids)))), None, None
    else:
        graph, edge_labels, times = linked(edges, ends, ids, reading.options, notes, content.is_matrix)
    keys, side_names = ids, _side_names(reading.options)
    ids = public_ids(keys, side_names) if side_names else keys
    dataset = Dataset(
        replace(graph, features=content.features),
        ids.to_numpy(object),
        Card(PurePath(content.name).stem or content.name),
        content.labels,
        content.split,
        edge_labels=edge_labels,
        edge_times=times,
    )
    if side_names:
        dataset = with_sides(dataset, keys, side_names)
    if table is not None:
        dataset = described(dataset, table, reading.options, notes)
    if edges is None:
        dataset = replace(dataset, graph=_nearest_graph(content.name, dataset, reading.options, notes))
    _note_lookalikes(ids, notes)
    return replace(dataset, notes=tuple(notes))


def _side_names(options: ReadOptions) -> tuple[str, ...]:
    return (str(options.source_column), str(options.target_column)) if options.two_mode else ()


def _note_lookalikes(ids: pd.Index, notes: Notes) -> None:
    """Ids are kept as typed, but `Ana` and `ANA`, or two codings of `é`, are often one node."""
    folded = pd.Index(pc.utf8_lower(pc.utf8_normalize(pa.array(ids), "NFKC")).to_pandas())
    if (repeats := np.flatnonzero(folded.duplicated())).size:
        one, other = (each[:40] for each in ids[folded == folded[repeats[0]]][:2])
        notes.count_of(
            len(repeats),
            "id",
            f"Kept {{}} apart from another that differs only in case or coding, as {other} from {one}.",
        )


def _listed_nodes(table: Table | None, linked_ids: pd.Index, notes: Notes) -> tuple[Table | None, pd.Index]:
    """A graph file's own nodes, followed by any that only its edges mention."""
    if table is None:
        return None, linked_ids
    table, listed = keyed(table, "id", notes)
    ids = listed.append(linked_ids.difference(listed, sort=False))
    notes.count_of(len(ids) - len(listed) if len(listed) else 0, "node", "Added {} that only the edges mention.")
    return aligned(table, listed, ids), ids


def _vector_rows(content: Content, reading: Reading, notes: Notes) -> tuple[Table | None, pd.Index]:
    table, given = content.nodes, reading.options.id_column
    assert table is not None
    reading.node_preview = _preview(table)
    check_limit(table.name, "vectors to link", len(table.cells))
    column = own_id_column(table) if given is None else table.column(given)
    reading.options = reading.options.model_copy(update={"id_column": column}).filled(directed=False)
    return (
        (table, pd.Index(as_text(np.arange(len(table.cells))))) if column == NO_COLUMN else keyed(table, column, notes)
    )


def _joined(
    content: Content, own: Table | None, ids: pd.Index, nodes: Any, reading: Reading, notes: Notes
) -> tuple[Table, pd.Index]:
    """Bring in a node table. Its order leads where the graph has none of its own, and its extra ids become nodes."""
    if content.edges is None:
        raise InputError(f"{content.name} was read as vectors, which take their labels from a column of their own.")
    table = node_table(nodes, reading.options.node_header, ids, notes)
    reading.node_preview = _preview(table)
    side_names = _side_names(reading.options)
    column, called = join_key(table, unmarked(ids)[0] if side_names else ids, own, reading.options.id_column)
    if side_names:
        keys = table_keys(table, column, ids, side_names)
        table, called = replace(table, cells=table.cells.assign(**{column: keys.array})), ids
    reading.options = reading.options.model_copy(update={"id_column": column, "node_header": table.has_header})
    table, listed = keyed(table, column, notes)
    extra, unlisted = listed.difference(called, sort=False), called.difference(listed, sort=False)
    notes.count_of(len(unlisted), "node", f"Found no row in {table.name} for {{}}.")
    if called is not ids or content.features is not None or content.labels is not None:
        notes.count_of(len(extra), "row", f"Skipped {{}} of {table.name} that the graph lacks.")
        order = ids
    else:
        notes.count_of(len(extra), "isolated node", f"Kept {{}} that only {table.name} lists.")
        called = order = listed.append(unlisted) if own is None else ids.append(extra)
        if side_names:
            called = order = order[np.argsort(unmarked(order)[1], kind="stable")]
    check_limit(table.name, "nodes", len(order))
    table = aligned(table, listed, called)
    if own is not None:
        rest = aligned(own, ids, order).cells.drop(columns=["id", *table.columns], errors="ignore")
        table = replace(table, cells=pd.concat([table.cells, rest.set_axis(table.cells.index)], axis=1))
    return table, order


def _nearest_graph(name: str, dataset: Dataset, options: ReadOptions, notes: Notes) -> Graph:
    vectors = np.asarray(dataset.graph.features)
    # Scaled so that squared distances stay within float32.
    neighbours = nearest(vectors / np.float32(2.0 ** np.frexp(np.abs(vectors).max())[1] / 2), options.neighbours)[0]
    count, k = neighbours.shape
    notes.append(f"Linked each row of {name} to its {k} nearest, by Euclidean distance.")
    directed = bool(options.directed)
    pairs = np.column_stack([np.repeat(np.arange(count), k), neighbours.ravel()])
    return Graph(simple_adjacency(pairs, count, directed), directed, vectors)

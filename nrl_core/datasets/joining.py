"""Matching the rows of a node table to the nodes of a graph."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.cleaning import with_plain_ids
from nrl_core.datasets.content import Content
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.nodes import aligned, keyed
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.roles.node_columns import choose_id_column
from nrl_core.datasets.sides import Sides, marked, unmarked
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes in their order, and a table with a row for each."""

    keys: pd.Index
    """The ids, each marked with its side if there are two."""
    table: Table | None = None
    sides: Sides | None = None

    @property
    def ids(self) -> pd.Index:
        return self.sides.public_ids(self.keys) if self.sides else self.keys

    @property
    def spellings(self) -> pd.Index:
        """Whatever a node table may call the nodes."""
        return unmarked(self.keys)[0].append(self.ids).unique() if self.sides else self.keys


def listed_nodes(content: Content, linked: pd.Index, sides: Sides | None, notes: Notes) -> Nodes:
    """A graph file's own nodes, followed by any that only its edges mention."""
    table = content.nodes
    if table is None:
        return Nodes(linked, None, sides)
    ids = pd.Index(table.text("id"))
    if content.is_matrix and content.sides:
        # A matrix lists its rows and then its columns, and says nothing else of them.
        listed = marked(ids, table.cells["side"].to_numpy()) if sides else ids
        return Nodes(listed.unique(), None, sides)
    table, listed = keyed(table, ids, notes)
    ids = listed.append(linked.difference(listed, sort=False))
    notes.count_of(len(ids) - len(listed) if len(listed) else 0, "node", "Added {} that only the edges mention.")
    return Nodes(ids, aligned(table, listed, ids))


def joined(nodes: Nodes, table: Table, options: ReadOptions, is_closed: bool, notes: Notes) -> tuple[Nodes, str]:
    """The nodes with a node table's rows, and its id column.

    The table's order leads where the graph has none of its own. Its extra ids become nodes, unless `is_closed`.
    """
    own, keys = nodes.table, nodes.keys
    column, names = _join_column(nodes, table, options)
    table = with_plain_ids(table, [column], notes, nodes.spellings)
    listed = nodes.sides.table_keys(table, column, keys) if nodes.sides else pd.Index(table.text(column))
    table, listed = keyed(table, listed, notes)
    called = keys if names is None else names
    extra, unlisted = listed.difference(called, sort=False), called.difference(listed, sort=False)
    # A table about one side says nothing of the other, and that needs no note.
    lacking = np.isin(unmarked(unlisted)[1], unmarked(listed)[1]).sum() if nodes.sides else len(unlisted)
    notes.count_of(int(lacking), "node", f"Found no row in {table.name} for {{}}.")
    if names is not None or is_closed:
        notes.count_of(len(extra), "row", f"Skipped {{}} of {table.name} that the graph lacks.")
        order = keys
    else:
        notes.count_of(len(extra), "isolated node", f"Kept {{}} that only {table.name} lists.")
        called = order = listed.append(unlisted) if own is None else keys.append(extra)
        if nodes.sides:
            called = order = order[np.argsort(unmarked(order)[1], kind="stable")]
    check_limit(table.name, "nodes", len(order))
    table = aligned(table, listed, called)
    if own is not None:
        rest = aligned(own, keys, order).cells.drop(columns=["id", *table.columns], errors="ignore")
        cells = pd.concat([table.cells, rest.set_axis(table.cells.index)], axis=1)
        table = replace(table, cells=cells, categories=own.categories)
    return Nodes(order, table, nodes.sides), column


def _join_column(nodes: Nodes, table: Table, options: ReadOptions) -> tuple[str, pd.Index | None]:
    """The table's id column; and the nodes' names in the graph file, if it holds those and not their ids."""
    own, ids = nodes.table, nodes.spellings
    names = [pd.Index(own.text(column)) for column in known.find(own.columns, known.NAMES)] if own else []
    given = table.column(options.id_column) if options.id_column else ""
    if not given and nodes.sides:
        given = next((column for column in table.columns if column in nodes.sides.names), "")
    for called in (ids, *(index for index in names if index.is_unique)):
        column = given or choose_id_column(table, called, (str(options.source_column), str(options.target_column)))
        listed = with_plain_ids(table, [column], Notes(), called).text(column) if column else []
        # `isin` would take each of Arrow's strings through Python.
        if (called.get_indexer_for(listed) >= 0).any():
            return column, None if called is ids else called
    if not len(ids):
        return given or [*known.find(table.columns, known.IDS), *table.columns][0], None
    raise InputError(f"No id in {table.name} matches a node of the graph, whose ids look like {ids[0]!r}.")

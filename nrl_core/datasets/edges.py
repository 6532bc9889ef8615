"""From the rows of an edge table to an adjacency matrix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nrl_core.base.dataset import UNLABELLED, Labels
from nrl_core.base.graph import Graph, as_csr
from nrl_core.datasets.edge_columns import one_way_rows
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.table import Table, as_labels, cell_text
from nrl_core.errors import InputError

LIGHTEST, HEAVIEST = 1e-30, 1e30
"""Weights, and sums of them, must fit float32."""


@dataclass(frozen=True, eq=False)
class Ends:
    """The distinct ids of an edge table, and each row's source and target among them: -1 where a cell is empty."""

    ids: pd.Index
    codes: np.ndarray


def edge_ends(table: Table, options: ReadOptions) -> Ends:
    """Ids are in order of first mention, or in numerical order where all are whole numbers."""
    check_limit(table.name, "edges", len(table.cells))
    cells = pd.concat([table.text(str(options.source_column)), table.text(str(options.target_column))])
    codes, ids = pd.factorize(cells)
    check_limit(table.name, "nodes", len(ids))
    codes, real = codes.reshape(2, -1), np.flatnonzero(ids != "")
    if ids[real].str.fullmatch("[0-9]{1,18}").all():
        order = real[np.argsort(ids[real].astype("int64[pyarrow]").to_numpy(), kind="stable")]
    else:
        order = pd.unique(codes.T.ravel())
        order = order[np.asarray(ids != "")[order]]
    position = np.full(len(ids), -1, dtype=np.int32)
    position[order] = np.arange(len(order))
    return Ends(ids[order], position[codes])


def linked(
    table: Table, ends: Ends, ids: pd.Index, options: ReadOptions, notes: Notes, is_matrix: bool = False
) -> tuple[Graph, Labels | None]:
    """The graph on these ids, and the class of each of its pairs."""
    sources, targets = np.append(ids.get_indexer(ends.ids), -1).astype(np.int32)[ends.codes]
    kept = (sources >= 0) & (targets >= 0)
    if len(kept) and not kept.any():
        raise InputError(f"{table.name} has no {table.unit} with both a source and a target.")
    notes.count_of(int((~kept).sum()), table.unit, "Found {} without a source or a target; a node named there stays.")
    weights = None
    if options.weight:
        weights = _weights(table, options.weight, kept, notes)
        notes.count_of(int((kept & (weights == 0)).sum()), "edge", "Dropped {} of weight 0 and kept the nodes.")
        kept &= weights > 0
    rows, directed = np.flatnonzero(kept), bool(options.directed)
    sources, targets = sources[rows], targets[rows]
    one_way = one_way_rows(table)
    if directed and one_way is not None and one_way.any():
        both = ~one_way[rows] & (sources != targets)
        notes.count_of(int(both.sum()), "undirected edge", "Gave both directions to {} among the directed ones.")
        sources, targets = np.append(sources, targets[both]), np.append(targets, sources[both])
        rows = np.append(rows, rows[both])
    weights = None if weights is None else weights[rows]
    graph = Graph(merged(sources, targets, weights, len(ids), directed, notes, is_matrix), directed)
    if not options.edge_label:
        return graph, None
    classes = as_labels(table.text(options.edge_label))
    return graph, Labels(classes.names, _pair_classes(graph, sources, targets, classes.values[rows], notes))


def _weights(table: Table, column: str, kept: np.ndarray, notes: Notes) -> np.ndarray:
    values, wrong = table.numbers(column)
    wrong = kept & (wrong | (values < 0) | (values > HEAVIEST))
    if wrong.any():
        row = int(wrong.argmax())
        cause = "is negative" if values[row] < 0 else "is too large" if values[row] > 0 else "is not a number"
        raise InputError(
            f"{table.place(row)}: the weight {cell_text(table.cells[column].iloc[row])[:40]!r} {cause}; "
            "correct it, or ignore the weights with weight=none."
        )
    cells = table.cells[column]
    if cells.dtype.kind not in "iuf" and (commas := int(cells.str.contains(",", regex=False).sum())):
        meaning = "a thousands separator" if table.commas_group_thousands(cells) else "a decimal mark"
        notes.count_of(commas, "weight", f"Read the comma in {{}} as {meaning}.")
    empty, tiny = np.isnan(values), (values > 0) & (values < LIGHTEST)
    notes.count_of(int((empty & kept).sum()), "edge", "Gave weight 1 to {} whose weight was empty.")
    notes.count_of(int(tiny.sum()), "weight", f"Raised {{}} to {LIGHTEST:g}, the least that can be held.")
    return np.where(empty, 1.0, np.where(tiny, LIGHTEST, values))


def merged(
    sources: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray | None,
    nodes: int,
    directed: bool,
    notes: Notes,
    is_matrix: bool = False,
) -> sparse.csr_array:
    """Repeats add their weights. In an undirected graph, an edge and its equal mirror image count once."""
    values = np.ones(len(sources), dtype=np.float32) if weights is None else weights
    listed = sparse.csr_array((values, (sources, targets)), shape=(nodes, nodes))
    added = "" if weights is None else ", adding up the weights"
    notes.count_of(len(sources) - listed.nnz, "repeated edge", f"Merged {{}}{added}.")
    if weights is None:
        listed.data[:] = 1
    if directed:
        return as_csr(listed)
    reverse = listed.T.tocsr()
    greater, lesser = listed.maximum(reverse), listed.minimum(reverse)
    unequal = lesser.multiply(greater - lesser > 1e-6 * greater)
    mirrors = (lesser.nnz - unequal.nnz - np.count_nonzero(lesser.diagonal())) // 2
    notes.count_of(0 if is_matrix else int(mirrors), "edge", "Counted {} listed in both directions once.")
    notes.count_of(
        unequal.nnz // 2, "pair", "Added up the unequal weights of the two directions of {}; the graph may be directed."
    )
    return as_csr(greater + unequal)


def simple_adjacency(pairs: np.ndarray, nodes: int, directed: bool = False) -> sparse.csr_array:
    """Unweighted, from rows of two positions."""
    return merged(pairs[:, 0], pairs[:, 1], None, nodes, directed, Notes())


def _pair_classes(
    graph: Graph, sources: np.ndarray, targets: np.ndarray, classes: np.ndarray, notes: Notes
) -> np.ndarray:
    """The first class listed for each row of `graph.pairs`."""
    rows = (sources != targets) & (classes != UNLABELLED)
    keys = np.minimum(sources, targets).astype(np.int64) * graph.nodes + np.maximum(sources, targets)
    pairs = np.searchsorted(graph.pairs.astype(np.int64) @ [graph.nodes, 1], keys[rows])
    found, first = np.unique(pairs, return_index=True)
    values = np.full(len(graph.pairs), UNLABELLED)
    values[found] = classes[rows][first]
    disputed = np.unique(pairs[values[pairs] != classes[rows]])
    notes.count_of(len(disputed), "pair", "Kept the first class of {} listed with several.")
    return values

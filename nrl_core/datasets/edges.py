"""From the rows of an edge table to an adjacency matrix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nrl_core.base.dataset import UNLABELLED, Labels
from nrl_core.base.graph import Graph, as_csr
from nrl_core.datasets.advice import Answer, QuestionError
from nrl_core.datasets.edge_columns import one_way_rows
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.sides import marked
from nrl_core.datasets.table import Table, as_labels, cell_text
from nrl_core.datasets.times import as_times
from nrl_core.errors import InputError

LIGHTEST, HEAVIEST = 1e-30, 1e30
"""Weights, and sums of them, must fit float32."""


@dataclass(frozen=True, eq=False)
class Ends:
    """The distinct ids of an edge table, and each row's source and target among them: -1 where a cell is empty."""

    ids: pd.Index
    codes: np.ndarray


def edge_ends(table: Table, options: ReadOptions) -> Ends:
    """In a two-mode graph the first side comes first, and each id is marked with its side."""
    check_limit(table.name, "edges", len(table.cells))
    columns = [table.text(str(options.source_column)), table.text(str(options.target_column))]
    if options.two_mode:
        first, second = (_numbered([column]) for column in columns)
        codes = np.vstack([first.codes, np.where(second.codes < 0, -1, second.codes + len(first.ids))])
        ends = Ends(marked(first.ids, 0).append(marked(second.ids, 1)), codes)
    else:
        ends = _numbered(columns)
    check_limit(table.name, "nodes", len(ends.ids))
    return ends


def _numbered(columns: list[pd.Series]) -> Ends:
    """Ids are in order of first mention, or in numerical order where all are whole numbers."""
    codes, ids = pd.factorize(pd.concat(columns))
    codes, real = codes.reshape(len(columns), -1), np.flatnonzero(ids != "")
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
) -> tuple[Graph, Labels | None, np.ndarray | None]:
    """The graph on these ids, and the class and the time of each of its pairs."""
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
    if not (options.edge_label or options.time):
        return graph, None, None
    is_pair = sources != targets
    pairs, rows = _pair_numbers(graph, sources[is_pair], targets[is_pair]), rows[is_pair]
    classes = times = None
    if options.edge_label:
        listed = as_labels(table.text(options.edge_label))
        classes = Labels(listed.names, _pair_classes(len(graph.pairs), pairs, listed.values[rows], notes))
    if options.time:
        times = np.full(len(graph.pairs), np.nan)
        np.fmin.at(times, pairs, _times(table, options.time)[rows])
        notes.count_of(int(np.isnan(times).sum()), "edge", "Found no time for {}.")
    return graph, classes, times


def _times(table: Table, column: str) -> np.ndarray:
    values, wrong = as_times(table, column)
    if wrong.any():
        row = int(wrong.argmax())
        raise QuestionError(
            f"{table.place(row)}: {table.text(column).iloc[row][:40]!r} under {column} is not a time.",
            (Answer("Ignore the times", {"time": NO_COLUMN}),),
        )
    return values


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


def _pair_numbers(graph: Graph, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The row of `graph.pairs` for each edge."""
    keys = np.minimum(sources, targets).astype(np.int64) * graph.nodes + np.maximum(sources, targets)
    return np.searchsorted(graph.pairs.astype(np.int64) @ [graph.nodes, 1], keys)


def _pair_classes(count: int, pairs: np.ndarray, classes: np.ndarray, notes: Notes) -> np.ndarray:
    """The first class listed for each pair."""
    pairs, classes = pairs[classes != UNLABELLED], classes[classes != UNLABELLED]
    found, first = np.unique(pairs, return_index=True)
    values = np.full(count, UNLABELLED)
    values[found] = classes[first]
    disputed = np.unique(pairs[values[pairs] != classes])
    notes.count_of(len(disputed), "pair", "Kept the first class of {} listed with several.")
    return values

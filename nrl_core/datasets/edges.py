"""From the rows of an edge table to an adjacency matrix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nrl_core.base.dataset import UNLABELLED, Labels
from nrl_core.base.graph import Graph, as_csr
from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import Answer, QuestionError
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.sides import marked
from nrl_core.datasets.table import Table, as_labels, cell_text
from nrl_core.datasets.times import as_times
from nrl_core.errors import InputError

LIGHTEST, HEAVIEST = 1e-30, 1e30
"""Weights, and sums of them, must fit float32."""
_IGNORE_WEIGHTS = Answer("Ignore the weights", {"weight": NO_COLUMN})


@dataclass(frozen=True, eq=False)
class Ends:
    """The distinct ids of an edge table, and each row's source and target among them: -1 where a cell is empty."""

    ids: pd.Index
    codes: np.ndarray

    def two_sided(self) -> "Ends":
        """With sources and targets as different nodes, each id marked with its side. The sources come first."""
        ids: list[pd.Index] = []
        codes = np.empty_like(self.codes)
        for side, listed in enumerate(self.codes):
            used = np.flatnonzero(np.bincount(listed[listed >= 0], minlength=len(self.ids)))
            position = np.full(len(self.ids) + 1, -1)
            position[used] = sum(len(each) for each in ids) + np.arange(len(used))
            codes[side] = position[listed]
            ids.append(marked(self.ids[used], side))
        return Ends(ids[0].append(ids[1]), codes)


def edge_ends(table: Table, source: str, target: str) -> Ends:
    """Ids are in order of first mention, or in numerical order where all are whole numbers."""
    check_limit(table.name, "edges", len(table.cells))
    codes, ids = pd.factorize(pd.concat([table.text(source), table.text(target)]))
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


def direction_column(table: Table) -> str | None:
    """Gephi's Type column, or its like: every cell says Directed or Undirected."""
    for column in known.find(table.columns, ("direction", "type")):
        words = {word.lower() for word in table.text(column).unique()} - {""}
        if words and words <= {"directed", "undirected", "mutual"}:
            return column
    return None


def one_way_rows(table: Table) -> np.ndarray | None:
    column = direction_column(table)
    return None if column is None else (table.text(column).str.lower() == "directed").to_numpy()


def linked(
    table: Table, ends: Ends, ids: pd.Index, options: ReadOptions, notes: Notes, is_matrix: bool = False
) -> tuple[Graph, Labels | None, np.ndarray | None]:
    """The graph on these ids, and the class and the time of each of its pairs."""
    sources, targets = np.append(ids.get_indexer(ends.ids), -1).astype(np.int32)[ends.codes]
    kept = (sources >= 0) & (targets >= 0)
    if len(kept) and not kept.any():
        raise InputError(f"{table.name} has no {table.unit} with both a source and a target.")
    if not kept.all():
        first = f"{table.unit} {table.cells.index[kept.argmin()]}"
        sentence = f"Found {{}} without a source or a target, first {first}; a node named there stays."
        notes.count_of(int((~kept).sum()), table.unit, sentence)
    weights = None
    if options.weight and options.negative != "ignore":
        weights = _weights(table, options.weight, kept, notes)
        weights = _without_negatives(table, options, weights, kept, notes)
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
    wrong = kept & (wrong | (np.abs(values) > HEAVIEST))
    if wrong.any():
        row = int(wrong.argmax())
        cause = "is not a number" if np.isnan(values[row]) else "is too large"
        raise QuestionError(f"{_weight_at(table, column, row)} {cause}.", (_IGNORE_WEIGHTS,))
    if table.dots_group_thousands(column):
        dots = int(table.cells[column].str.contains(".", regex=False).sum())
        notes.count_of(dots, "weight", "Read the dot in {} as a thousands separator.")
    cells = table.cells[column]
    if cells.dtype.kind not in "iuf" and (commas := int(cells.str.contains(",", regex=False).sum())):
        meaning = "a thousands separator" if table.commas_group_thousands(cells) else "a decimal mark"
        notes.count_of(commas, "weight", f"Read the comma in {{}} as {meaning}.")
    empty, tiny = np.isnan(values), (values > 0) & (values < LIGHTEST)
    notes.count_of(int((empty & kept).sum()), "edge", "Gave weight 1 to {} whose weight was empty.")
    notes.count_of(int(tiny.sum()), "weight", f"Raised {{}} to {LIGHTEST:g}, the least that can be held.")
    return np.where(empty, 1.0, np.where(tiny, LIGHTEST, values))


def _weight_at(table: Table, column: str, row: int) -> str:
    return f"{table.place(row)}: the weight {cell_text(table.cells[column].iloc[row])[:40]!r}"


def _without_negatives(
    table: Table, options: ReadOptions, weights: np.ndarray, kept: np.ndarray, notes: Notes
) -> np.ndarray:
    """No method takes negative weights, and each way around that means something else, so the user chooses."""
    is_negative = kept & (weights < 0)
    if not (count := int(is_negative.sum())):
        return weights
    if options.negative == "absolute":
        notes.count_of(count, "negative weight", "Took the size of {}.")
        return np.abs(weights)
    if options.negative == "drop":
        notes.count_of(count, "edge", "Dropped {} of negative weight and kept the nodes.")
        return weights
    first = _weight_at(table, str(options.weight), int(is_negative.argmax()))
    answers = (Answer("Drop those edges", {"negative": "drop"}), Answer("Take their size", {"negative": "absolute"}))
    raise QuestionError(
        f"{first} is negative ({count:,} of the {int(kept.sum()):,} weights {'is' if count == 1 else 'are'}).",
        (*answers, _IGNORE_WEIGHTS),
    )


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

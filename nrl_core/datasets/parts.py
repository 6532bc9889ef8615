"""Parts of a graph: its k-core and its largest component."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csgraph

from nrl_core.base.dataset import Dataset, Labels, Split
from nrl_core.base.graph import Graph, as_csr
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import ReadOptions
from nrl_core.errors import InputError

PART_OPTIONS = ("core", "largest_component")


def components(graph: Graph) -> np.ndarray:
    """The number of each node's component, whatever the direction of the edges."""
    return csgraph.connected_components(graph.adjacency, directed=False)[1]


def core(graph: Graph, k: int) -> np.ndarray:
    """Which nodes remain once those with fewer than k neighbours are removed, again and again."""
    degrees, kept = graph.degrees.copy(), np.ones(graph.nodes, dtype=bool)
    leaving = np.flatnonzero(degrees < k)
    while len(leaving):
        kept[leaving] = False
        touched, losses = np.unique(graph.simple[leaving].indices, return_counts=True)
        degrees[touched] -= losses
        leaving = touched[kept[touched] & (degrees[touched] < k)]
    return kept


def reduced(dataset: Dataset, options: ReadOptions) -> Dataset:
    """The k-core if the options ask for one, and then the largest component of that."""
    if dataset.graph.is_collection and (options.core or options.largest_component):
        raise InputError("A core or a largest component belongs to one graph, and this is a collection.")
    if options.core:
        kept = core(dataset.graph, options.core)
        if not kept.any():
            raise InputError(f"{dataset.card.title} has no {options.core}-core; choose a smaller one.")
        dataset = _only(dataset, kept, f"the {options.core}-core")
    if options.largest_component:
        found = components(dataset.graph)
        dataset = _only(dataset, found == np.bincount(found).argmax(), "the largest component")
    return dataset


def _only(dataset: Dataset, kept: np.ndarray, part: str) -> Dataset:
    graph, split, notes = dataset.graph, dataset.split, Notes(dataset.notes)
    notes.count_of(int((~kept).sum()), "node", f"Dropped {{}} outside {part}.")
    rows, position = np.flatnonzero(kept), np.cumsum(kept) - 1
    features = None if graph.features is None else graph.features[rows]
    sides, pairs = None if graph.sides is None else graph.sides[rows], kept[graph.pairs].all(axis=1)
    return replace(
        dataset,
        graph=replace(graph, adjacency=as_csr(graph.adjacency[rows][:, rows]), features=features, sides=sides),
        unprefixed_ids=None if dataset.unprefixed_ids is None else dataset.unprefixed_ids[rows],
        edge_times=None if dataset.edge_times is None else dataset.edge_times[pairs],
        ids=dataset.ids[rows],
        names=None if dataset.names is None else dataset.names[rows],
        labels=dataset.labels and _some(dataset.labels, rows),
        edge_labels=dataset.edge_labels and _some(dataset.edge_labels, pairs),
        split=split and Split(*(position[old[kept[old]]] for old in (split.train, split.validation, split.test))),
        columns={
            name: _some(values, rows) if isinstance(values, Labels) else values[rows]
            for name, values in dataset.columns.items()
        },
        notes=tuple(notes),
    )


def _some(labels: Labels, rows: np.ndarray) -> Labels:
    """The labels of these rows, without the classes that are left with no member."""
    values = labels.values[rows]
    present = values.any(axis=0) if labels.several else np.isin(np.arange(len(labels.names)), values)
    names = tuple(name for name, is_present in zip(labels.names, present, strict=True) if is_present)
    return Labels(names, values[:, present] if labels.several else np.append(np.cumsum(present) - 1, -1)[values])

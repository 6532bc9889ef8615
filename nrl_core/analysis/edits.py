"""A graph with some edges added or cut."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from nrl_core.analysis.columns import rows_of
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.graph import Graph, as_csr
from nrl_core.errors import InputError, NotApplicableError


def is_linked(graph: Graph, u: int, v: int) -> bool:
    return v in graph.neighbours(u)


def why_not_added(data: Dataset, u: int, v: int) -> str | None:
    sides = data.graph.sides
    if u == v:
        return "An edge needs two different nodes."
    return "In this graph an edge joins the two kinds of node." if sides is not None and sides[u] == sides[v] else None


def checked_pairs(data: Dataset, pairs: Iterable[Any], *, to_add: bool) -> np.ndarray:
    """Pairs of ids as pairs of rows. Each must be an edge to be cut, and must not be one to be added."""
    if data.graph.is_collection:
        raise NotApplicableError("Edges are edited in one graph, and this is a collection.")
    found = []
    for pair in pairs:
        if isinstance(pair, str) or not isinstance(pair, Iterable) or len(ends := list(pair)) != 2:
            raise InputError(f"Give edges as a list of pairs of ids, such as [(a, b)]; {pair!r} is not a pair.")
        rows = rows_of(data, ends)
        u, v = int(rows[0]), int(rows[-1])
        if to_add and (reason := why_not_added(data, u, v)):
            raise InputError(reason)
        if is_linked(data.graph, u, v) == to_add:
            raise InputError(f"{ends[0]} and {ends[1]} are {'linked already' if to_add else 'not linked'}.")
        found.append((u, v))
    return np.array(found, np.int64).reshape(-1, 2)


def edited(graph: Graph, added: np.ndarray, cut: np.ndarray) -> Graph:
    """A new edge has the median weight and, in a directed graph, leaves its first node. A cut takes both directions."""

    def marked(pairs: np.ndarray, both_ways: bool) -> sparse.csr_array:
        ends = np.vstack([pairs, pairs[:, ::-1]]) if both_ways else pairs
        return sparse.csr_array((np.ones(len(ends), np.float32), tuple(ends.T)), graph.adjacency.shape).sign()

    adjacency = graph.adjacency - graph.adjacency.multiply(marked(cut, True))
    if len(added):
        weight = np.median(graph.adjacency.data) if graph.adjacency.nnz else 1
        adjacency = adjacency + marked(added, not graph.directed) * weight
    return replace(graph, adjacency=as_csr(adjacency))


def edited_data(data: Dataset, added: np.ndarray, cut: np.ndarray) -> Dataset:
    """The edited graph as data of its own. The new edges have no class and no time."""
    graph, old = edited(data.graph, added, cut), data.graph.pairs.astype(np.int64) @ [data.graph.nodes, 1]
    new = graph.pairs.astype(np.int64) @ [graph.nodes, 1]
    places = np.where(np.isin(new, old), np.searchsorted(old, new), len(old))
    classes, times = data.edge_labels, data.edge_times
    return replace(
        data,
        graph=graph,
        card=replace(data.card, title=f"{data.card.title}, edited"),
        edge_labels=classes and Labels(classes.names, np.append(classes.values, -1)[places]),
        edge_times=None if times is None else np.append(times, np.nan)[places],
        notes=(*data.notes, f"Edited: {len(added):,} of its edges were added, and {len(cut):,} were cut."),
    )

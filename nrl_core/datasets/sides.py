"""Two kinds of node, such as users and films. User 1 is not film 1, so the reader marks each id with its side."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph
from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.table import Table, as_labels
from nrl_core.errors import InputError

MARKS = ("0", "1")
UNNAMED_SIDES = ("first side", "second side")


@dataclass(frozen=True)
class Sides:
    """What the two sides are called, and what goes before their ids where they share one."""

    names: tuple[str, str]
    prefixes: tuple[str, str]

    @classmethod
    def called(cls, first: str, second: str) -> "Sides":
        return cls((first, second), (f"{first}:", f"{second}:"))

    def public_ids(self, keys: pd.Index) -> pd.Index:
        """The file's own ids, or `userId:1` and `movieId:1`."""
        own, sides = unmarked(keys)
        return own if own.is_unique else pd.Index(np.where(sides, *self.prefixes[::-1]), dtype="str") + own

    def added_to(self, dataset: Dataset, keys: pd.Index) -> Dataset:
        own, sides = unmarked(keys)
        unprefixed = None if own.is_unique else own.to_numpy(object)
        return replace(_two_mode(dataset, sides, self.names), unprefixed_ids=unprefixed)

    def named_by(self, column: str) -> int | None:
        """The side whose ids a column of a node table is headed for."""
        sides = [side for side, name in enumerate(self.names) if known.stem(name) == known.stem(column)]
        return sides[0] if len(sides) == 1 else None

    def table_keys(self, table: Table, column: str, keys: pd.Index) -> pd.Index:
        """The marked id of each row of a node table, which may describe one side or both."""
        ids, (own, sides) = pd.Index(table.text(column)), unmarked(keys)
        if (side := self.named_by(column)) is not None:
            return marked(ids, side)
        rows = self.public_ids(keys).get_indexer(ids)
        if (rows >= 0).any():
            # Nodes without an edge join the side that most of the table describes.
            return marked(ids, int(sides[rows[rows >= 0]].mean() > 0.5)).where(rows < 0, keys[rows])
        shares = [_jaccard(ids, own[sides == side]) for side in (False, True)]
        if min(shares) > 0.8 * max(shares):
            first, second = self.names
            raise InputError(
                f"The ids of {table.name} fit both {first} and {second}; head their column with one of those names."
            )
        return marked(ids, int(np.argmax(shares)))


def marked(ids: pd.Index, sides: np.ndarray | int) -> pd.Index:
    """Each id behind the mark of its side. An empty id stays empty."""
    marks = pd.Index(np.broadcast_to(np.where(sides, MARKS[1], MARKS[0]), len(ids)), dtype="str")
    return (marks + ids).where(ids != "", "")


def unmarked(keys: pd.Index) -> tuple[pd.Index, np.ndarray]:
    """The file's own ids, and which are on the second side."""
    return keys.str[1:], np.asarray(keys.str.startswith(MARKS[1]))


def _jaccard(one: pd.Index, other: pd.Index) -> float:
    return len(one.intersection(other)) / len(one.union(other))


def _two_mode(dataset: Dataset, sides: np.ndarray, names: tuple[str, ...]) -> Dataset:
    return replace(dataset, graph=replace(dataset.graph, sides=sides), side_names=names)


def with_found_sides(dataset: Dataset, table: Table | None, wanted: bool | None, name: str) -> Dataset:
    """For a graph whose ids are distinct: the sides that a node attribute declares, or on request any two."""
    if wanted is False:
        return dataset
    for column in known.find(table.columns, known.SIDES) if table else ():
        kinds = as_labels(table.text(column)) if table else None
        if kinds and len(kinds.names) == 2 and len(kinds.known) == len(kinds.values):
            sides = kinds.values == 1
            if dataset.graph.edges and _all_cross(dataset.graph, sides):
                are_flags = {each.lower() for each in kinds.names} <= {"0", "1", "2", "true", "false"}
                return _two_mode(dataset, sides, UNNAMED_SIDES if are_flags else kinds.names)
    if not wanted:
        return dataset
    sides = _two_colouring(dataset.graph)
    if not _all_cross(dataset.graph, sides):
        raise InputError(f"{name} cannot have two kinds of node: it has a loop, or a cycle of odd length.")
    return _two_mode(dataset, sides, UNNAMED_SIDES)


def _all_cross(graph: Graph, sides: np.ndarray) -> bool:
    return not graph.self_loops and bool(np.not_equal(*sides[graph.pairs.T]).all())


def _two_colouring(graph: Graph) -> np.ndarray:
    """True for nodes at an odd distance from the first node of their component."""
    # In the double cover, where every edge changes the copy, the two sides of a component fall apart.
    cover = sparse.block_array([[None, graph.simple], [graph.simple, None]])
    parts = csgraph.connected_components(cover, directed=False)[1]
    return parts[: graph.nodes] > parts[graph.nodes :]

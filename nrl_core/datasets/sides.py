"""Two kinds of node, such as users and films. User 1 is not film 1, so the reader marks each id with its side."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nrl_core.base.dataset import Dataset
from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError

MARKS = ("0", "1")


def marked(ids: pd.Index, sides: np.ndarray | int) -> pd.Index:
    """Each id behind the mark of its side. An empty id stays empty."""
    marks = pd.Index(np.broadcast_to(np.where(sides, MARKS[1], MARKS[0]), len(ids)), dtype="str")
    return (marks + ids).where(ids != "", "")


def unmarked(keys: pd.Index) -> tuple[pd.Index, np.ndarray]:
    """The file's own ids, and which are on the second side."""
    return keys.str[1:], np.asarray(keys.str.startswith(MARKS[1]))


def public_ids(keys: pd.Index, names: tuple[str, ...]) -> pd.Index:
    """The file's own ids, or `userId:1` and `movieId:1` where the sides share one."""
    own, sides = unmarked(keys)
    return own if own.is_unique else pd.Index(np.where(sides, f"{names[1]}:", f"{names[0]}:"), dtype="str") + own


def with_sides(dataset: Dataset, keys: pd.Index, names: tuple[str, ...]) -> Dataset:
    own, sides = unmarked(keys)
    return replace(
        dataset,
        graph=replace(dataset.graph, sides=sides),
        side_names=names,
        unprefixed_ids=None if own.is_unique else own.to_numpy(object),
    )


def table_keys(table: Table, column: str, keys: pd.Index, names: tuple[str, ...]) -> pd.Index:
    """The marked id of each row of a node table, which may describe one side or both."""
    ids = pd.Index(table.text(column))
    own, sides = unmarked(keys)
    named = [side for side, name in enumerate(names) if known.plain(name) == known.plain(column)]
    if named:
        return marked(ids, named[0])
    rows = public_ids(keys, names).get_indexer(ids)
    if (rows >= 0).any():
        # Nodes without an edge join the side that most of the table describes.
        return marked(ids, int(sides[rows[rows >= 0]].mean() > 0.5)).where(rows < 0, keys[rows])
    shares = [_jaccard(ids, own[sides == side]) for side in (False, True)]
    if min(shares) > 0.8 * max(shares):
        raise InputError(
            f"The ids of {table.name} fit both {names[0]} and {names[1]}; head their column with one of those names."
        )
    return marked(ids, int(np.argmax(shares)))


def _jaccard(one: pd.Index, other: pd.Index) -> float:
    return len(one.intersection(other)) / len(one.union(other))

"""A graph together with what people know about it: ids, labels and where it came from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from nrl_core.base.card import Card, Level
from nrl_core.base.graph import Graph
from nrl_core.base.options import RunOptions
from nrl_core.base.pickling import Sendable

UNLABELLED = -1


def _copied(part: Any) -> Any:
    if is_dataclass(part) and not isinstance(part, type):
        return replace(part, **{each.name: _copied(getattr(part, each.name)) for each in fields(part)})
    if isinstance(part, Mapping):
        return {name: _copied(value) for name, value in part.items()}
    return part.copy() if isinstance(part, np.ndarray) or sparse.issparse(part) else part


@dataclass(frozen=True, eq=False)
class Labels(Sendable):
    """The classes of some rows."""

    names: tuple[str, ...]
    values: np.ndarray
    """An index into `names` per row, or UNLABELLED; or, where a row can have several, a bool matrix of rows × names."""

    @property
    def several(self) -> bool:
        return self.values.ndim == 2

    @property
    def known(self) -> np.ndarray:
        """The rows that have a label."""
        return np.flatnonzero(self.values.any(axis=1) if self.several else self.values != UNLABELLED)

    @cached_property
    def primary(self) -> np.ndarray:
        """One class per row, for colours and strata: of several, the commonest in the data."""
        if not self.several:
            return self.values
        commonest = (self.values * self.values.sum(axis=0)).argmax(axis=1)
        return np.where(self.values.any(axis=1), commonest, UNLABELLED)


@dataclass(frozen=True, eq=False)
class Split:
    """Disjoint arrays of row numbers."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Dataset(Sendable):
    """What `load` returns. A row is a node, or a graph of a collection."""

    graph: Graph
    ids: np.ndarray
    """The source's own id of each row, as an object array of str."""
    card: Card
    labels: Labels | None = None
    split: Split | None = None
    """The published split, where there is one."""
    names: np.ndarray | None = None
    """A name to show for each row, where the source has one besides the id."""
    columns: Mapping[str, Labels | np.ndarray] = field(default_factory=dict)
    """Other facts about each row, to colour by: categories, or floats with NaN for none."""
    edge_labels: Labels | None = None
    """A class for each row of `graph.pairs`."""
    kind_names: tuple[str, ...] = ()
    """What the codes in `graph.node_kinds` stand for."""
    notes: tuple[str, ...] = ()
    """What the reader dropped, merged or assumed, a sentence each."""
    how_read: str = ""
    """One sentence on what the reader took for the ends, weight, direction, label and so on. Empty for a named set."""
    feature_names: tuple[str, ...] = ()
    """A name for each column of `graph.features`, such as `age` or `town = Oslo`. Empty where they have none."""
    side_names: tuple[str, ...] = ()
    """What the first and the second side of a two-mode graph are called."""
    unprefixed_ids: np.ndarray | None = None
    """Where the sides share an id, `ids` read `userId:1` and `movieId:1`, and these read `1`."""
    edge_times: np.ndarray | None = None
    """When each row of `graph.pairs` first appeared: the file's number, or a date's seconds since 1970; or NaN."""

    @property
    def level(self) -> Level:
        return "graph" if self.graph.is_collection else "node"

    @property
    def display_names(self) -> np.ndarray:
        return self.ids if self.names is None else self.names

    @property
    def source_ids(self) -> np.ndarray:
        """The ids as the file has them. They repeat where two sides share one."""
        return self.ids if self.unprefixed_ids is None else self.unprefixed_ids

    @cached_property
    def homophily(self) -> tuple[float, float] | None:
        """The share of edges that join two nodes of one class, and the share expected if edges ignored classes.

        These are the two terms of adjusted homophily (Platonov et al. 2023), over edges with both ends labelled.
        """
        if self.labels is None or self.labels.several or self.graph.is_collection:
            return None
        ends = self.labels.values[self.graph.pairs]
        ends = ends[(ends != UNLABELLED).all(axis=1)]
        if not len(ends):
            return None
        shares = np.bincount(ends.ravel()) / ends.size
        return float((ends[:, 0] == ends[:, 1]).mean()), float(shares @ shares)

    @cached_property
    def digest(self) -> str:
        """A hash of everything that a result can depend on."""
        graph = self.graph
        parts: list[Any] = [graph.adjacency, graph.directed, graph.features, graph.graph_index, graph.node_kinds]
        parts.append(self.ids.tolist())
        for labels in (self.labels, self.edge_labels):
            parts += [labels.names, labels.values] if labels else [None]
        if self.split:
            parts += [self.split.train, self.split.validation, self.split.test]
        for name, values in (("sides", graph.sides), ("edge_times", self.edge_times)):
            if values is not None:
                parts += [name, values]
        digest = hashlib.sha256()
        for part in parts:
            for piece in (part.shape, part.indptr, part.indices, part.data) if sparse.issparse(part) else (part,):
                is_array = isinstance(piece, np.ndarray)
                digest.update(repr(piece.shape if is_array else piece).encode())
                digest.update(piece.tobytes() if is_array else b"")
        return digest.hexdigest()[:24]

    def copy(self) -> "Dataset":
        """The same data in arrays of its own, with nothing cached.

        A caller may change arrays in place, which the cached digest would not follow. So whatever trains, scores or
        stores a caller's data takes a copy first.
        """
        copied: Dataset = _copied(self)
        return copied

    def to_pyg(self, **options: Any) -> Any:
        """A PyG `Data` whose masks are a run's split. The options are `split_seed` and `labelled_share`."""
        from nrl_core.runs.to_pyg import to_pyg

        return to_pyg(self, RunOptions.given(options))

    def summary(self) -> dict[str, Any]:
        """The counts that `nrl info` prints."""
        graph = self.graph
        homophily, by_chance = (round(share, 3) for share in self.homophily) if self.homophily else (None, None)
        sizes = () if graph.sides is None else np.bincount(graph.sides, minlength=2).tolist()
        return {
            "title": self.card.title,
            "level": self.level,
            "graphs": len(graph.offsets) - 1,
            "nodes": graph.nodes,
            "edges": graph.edges,
            "self_loops": graph.self_loops,
            "directed": graph.directed,
            "weighted": graph.weighted,
            "features": 0 if graph.features is None else int(graph.features.shape[1]),
            "classes": len(self.labels.names) if self.labels else 0,
            "labelled": len(self.labels.known) if self.labels else 0,
            "homophily": homophily,
            "homophily_by_chance": by_chance,
            "sides": dict(zip(self.side_names, sizes, strict=False)),
            "edge_times": self.edge_times is not None,
            "how_read": self.how_read,
            "notes": list(self.notes),
        }

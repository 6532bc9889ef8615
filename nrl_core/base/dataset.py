"""A graph together with what people know about it: ids, labels and where it came from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from nrl_core.base.card import Card, Level
from nrl_core.base.graph import Graph
from nrl_core.base.pickling import Sendable

UNLABELLED = -1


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

    @property
    def level(self) -> Level:
        return "graph" if self.graph.is_collection else "node"

    @property
    def display_names(self) -> np.ndarray:
        return self.ids if self.names is None else self.names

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
        digest = hashlib.sha256()
        for part in parts:
            for piece in (part.shape, part.indptr, part.indices, part.data) if sparse.issparse(part) else (part,):
                is_array = isinstance(piece, np.ndarray)
                digest.update(repr(piece.shape if is_array else piece).encode())
                digest.update(piece.tobytes() if is_array else b"")
        return digest.hexdigest()[:24]

    def summary(self) -> dict[str, Any]:
        """The counts that `nrl info` prints."""
        graph = self.graph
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
            "notes": list(self.notes),
        }

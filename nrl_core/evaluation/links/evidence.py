"""What the graph alone says about a pair of nodes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Graph

SEARCHED = ("adamic_adar", "allocation", "l3", "likeness")
"""The indices whose best pairs are the candidates."""
COLUMNS = (
    *SEARCHED,
    "degree",
    "shared",
    "weighted_allocation",
    "paths",
    "allocation3",
    "closest_jaccard",
    "closest",
    "closest_shared",
)
"""Of a pair (u, v), seen from u.

Over shared neighbours: their number, Adamic–Adar, and resource allocation (1 / degree) without and with edge weights.
Over paths of three edges: their number, L3, and resource allocation. Over v's neighbours, by the Jaccard similarity
of their neighbours to u's: the sum of its squares (`likeness`), and the `closest` node, with what it shares with u.
"""
MOST_NEIGHBOURS = 10_000
"""A path goes on from a larger hub to this many of its neighbours only, or a star would cost its size squared."""
PAIRS_PER_PIECE = 30_000
SCALES = {"shared": 1, "adamic_adar": 1, "allocation": 5, "weighted_allocation": 5, "l3": 2, "allocation3": 10}
LIKENESS_SCALE = 10
"""Each brings a small but telling value near 1, where log(1 + x) starts to bend."""
FEATURE_COUNT, DEGREE_FEATURES = 13, 2


def node_shares(graph: Graph) -> np.ndarray:
    """Per node: its degree, and what a path through it counts for in Adamic–Adar, resource allocation and L3."""
    degrees = np.maximum(graph.degrees, 1).astype(np.float32)
    return np.column_stack([degrees, 1 / np.log(np.maximum(degrees, 2)), 1 / degrees, degrees**-0.5])


@dataclass(frozen=True, eq=False)
class Evidence:
    graph: Graph
    pairs: np.ndarray
    sums: np.ndarray
    """Shaped (pairs, 2, COLUMNS): as seen from each end. An edge is measured as if it were missing."""

    @classmethod
    def of(cls, graph: Graph, pairs: np.ndarray) -> Self:
        from nrl_core.evaluation.links.paths import path_sums

        simple, shares = graph.simple, node_shares(graph)
        strengths = simple.sum(axis=1, dtype=np.float64)
        directed = np.stack([pairs, pairs[:, ::-1]], axis=1).reshape(-1, 2).astype(np.int32)
        order = np.argsort(directed[:, 0])
        sums = np.empty((len(directed), len(COLUMNS)), np.float32)

        def measure(rows: np.ndarray) -> None:
            sums[rows] = path_sums(simple.indptr, simple.indices, simple.data, strengths, shares, directed[rows])

        side_by_side(measure, np.array_split(order, len(order) // PAIRS_PER_PIECE + 1))
        return cls(graph, pairs, sums.reshape(len(pairs), 2, len(COLUMNS)))

    def from_each_end(self, column: str) -> np.ndarray:
        return self.sums[:, :, COLUMNS.index(column)]

    def mutual(self, column: str) -> np.ndarray:
        """A sum that is the same from both ends, unless MOST_NEIGHBOURS cut one of them short."""
        return np.maximum(*self.from_each_end(column).T)

    def features(self) -> np.ndarray:
        """The two log degrees, then measures of which more can only speak for a link.

        Of the two ends, the first side's comes first, or else the one of lower degree.
        """
        degrees, likeness = self.from_each_end("degree"), self.from_each_end("likeness")
        if self.graph.sides is None:
            is_turned = np.where(degrees[:, 0] == degrees[:, 1], np.greater(*likeness.T), np.greater(*degrees.T))
        else:
            is_turned = self.graph.sides[self.pairs[:, 0]]

        def in_order(values: np.ndarray) -> np.ndarray:
            return np.where(is_turned[:, None], values[:, ::-1], values)

        shared = self.mutual("shared")
        return np.column_stack(
            [
                np.log1p(in_order(degrees)),
                *(np.log1p(scale * self.mutual(column)) for column, scale in SCALES.items()),
                np.sqrt(shared / np.maximum(degrees[:, 0] + degrees[:, 1] - shared, 1)),
                np.log1p(LIKENESS_SCALE * in_order(likeness)),
                np.sqrt(in_order(self.from_each_end("closest_jaccard"))),
            ]
        )

"""Drawings of a graph."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from nrl_core.base.graph import Graph
from nrl_core.layouts.packing import pack
from nrl_core.layouts.stress import stress_layout

LIGHT_NODES = 300
"""Up to this many nodes, `draw` takes milliseconds and needs only NumPy and SciPy."""


def seconds_to_draw(graph: Graph) -> float:
    """About how long `draw` takes on one core, to within a factor of two or three."""
    return 3.5e-5 * graph.nodes + 8e-7 * graph.edges


def draw(graph: Graph, seed: int = 0, watch: Callable[[float], None] = lambda progress: None) -> np.ndarray:
    """A position for each node, in units of about one short edge, for a pane a little wider than it is tall.

    Each component is drawn on its own, and the smaller ones are set beside the largest. Weights and direction are
    ignored, because a weight may as well mean a distance as a closeness. `watch` is told the share that is done.
    """
    count, component = csgraph.connected_components(graph.simple, directed=False)
    order = np.argsort(component, kind="stable")
    links = graph.simple[order][:, order] if count > 1 else graph.simple
    bounds = np.concatenate([[0], np.cumsum(np.bincount(component))]).tolist()

    def watch_rows(first: int, end: int, share: float) -> None:
        watch((first + share * (end - first)) / graph.nodes)

    drawn: dict[tuple[bytes, bytes], np.ndarray] = {}  # Small components come in few shapes.
    drawings = []
    for first, end in pairwise(bounds):
        indptr = links.indptr[first : end + 1] - links.indptr[first]
        indices = links.indices[links.indptr[first] : links.indptr[end]] - first
        shape = (indptr.tobytes(), indices.tobytes())
        if shape not in drawn:
            piece = sparse.csr_array((np.ones(len(indices), np.float32), indices, indptr), shape=(end - first,) * 2)
            drawn[shape] = _draw_connected(piece, seed, partial(watch_rows, first, end))
        drawings.append(drawn[shape])

    points = np.empty((graph.nodes, 2), np.float32)
    points[order] = pack(drawings)
    return points


def _draw_connected(links: sparse.csr_array, seed: int, watch: Callable[[float], None]) -> np.ndarray:
    if links.shape[0] <= LIGHT_NODES:
        return stress_layout(links, seed)
    from nrl_core.layouts.neighbourhoods import neighbourhood_layout

    return neighbourhood_layout(links, seed, watch)

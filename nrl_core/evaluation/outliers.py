"""Outliers: the nodes whose vectors lie furthest from those of their graph neighbours."""

import numpy as np

from nrl_core.backends.linalg import in_blocks
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.geometry import centred, for_metric


def why_no_outliers(graph: Graph) -> str | None:
    if graph.is_collection:
        return "Outliers are found among the nodes of one graph, and this is a collection."
    return None if graph.edges else "Outliers are judged against neighbours, and this graph has no edges."


def outliers(graph: Graph, vectors: np.ndarray, metric: str) -> Record:
    """A node's root mean squared distance to its neighbours, over that to all nodes.

    So 1 means that its neighbours are no nearer than strangers. A node without neighbours gets NaN.
    """
    if reason := why_no_outliers(graph):
        raise NotApplicableError(reason)
    points = centred(for_metric(vectors, metric))
    lengths = np.einsum("ij,ij->i", points, points)
    links, degrees = (graph.simple > 0).astype(np.float32), np.where(graph.degrees, graph.degrees, np.nan)
    products = in_blocks(lambda rows: np.einsum("ij,ij->i", points[rows], links[rows] @ points), np.arange(graph.nodes))
    to_neighbours = lengths + (links @ lengths - 2 * products) / degrees
    ratios = np.sqrt(np.maximum(to_neighbours, 0) / np.maximum(lengths + lengths.mean(), 1e-12))
    scores = {
        "neighbour_distance": float(np.nanmean(ratios)),
        "outlier_share": float((ratios[graph.degrees > 0] >= 1).mean()),
    }
    return Record(scores, arrays={"outlier_distance": ratios.astype(np.float32)})

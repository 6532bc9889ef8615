"""Pairs of graphs under the Weisfeiler-Lehman test and an untrained GIN, and bags of neighbours under each readout."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from nrl_core.algorithms.kernels.shared.counts import histograms
from nrl_core.algorithms.kernels.wl_kernel.model import colour_rounds
from nrl_core.base.graph import Graph, as_csr
from nrl_core.base.record import Record
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.lessons.study import Recipe, Study

ROUNDS, WIDTH = 3, 32
PAIRS = {
    "Two trees": ([[0, 1, 2, 3, 4, 5], [1, 6]], [[0, 1, 2, 3, 4, 5], [2, 6]]),
    "Ring and triangles": ([[0, 1, 2, 3, 4, 5, 0]], [[0, 1, 2, 0], [3, 4, 5, 3]]),
    "Two molecules": (
        [[0, 1, 2, 3, 4, 5, 0], [0, 6, 7, 8, 9, 5]],
        [[0, 1, 2, 3, 4, 0], [5, 6, 7, 8, 9, 5], [0, 5]],
    ),
}
"""Each graph as paths along its edges. The molecules are the carbon skeletons of decalin and bicyclopentyl."""
BAGS = (((1, 1), (2, 2)), ((1, 1), (3, 1)), ((2, 0), (1, 1)))
"""Pairs of neighbourhoods, each as its numbers of blue and of orange neighbours."""
READOUTS = ("sum", "mean", "max")
RECIPE = Recipe("mutag", "wl_kernel", {"rounds": ROUNDS})


def collection(pair: str) -> Graph:
    edges = [np.array([edge for path in paths for edge in pairwise(path)]) for paths in PAIRS[pair]]
    blocks = [simple_adjacency(each, each.max() + 1) for each in edges]
    index = np.repeat([0, 1], [block.shape[0] for block in blocks])
    return Graph(as_csr(sparse.block_diag(blocks)), graph_index=index)


def _gin_gaps(graph: Graph, seed: int) -> np.ndarray:
    """After each layer, the distance between the two graphs' summed node vectors."""
    import torch

    from nrl_core.algorithms.pooling.gin.model import GINEncoder
    from nrl_core.algorithms.pooling.shared.batch import GraphBatch
    from nrl_core.backends.device import device

    batch = GraphBatch(graph.simple, np.diff(graph.offsets), torch.ones(graph.nodes, 1, device=device()))
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(seed)
        layers = [batch.features, *GINEncoder(1, WIDTH, ROUNDS, "sum").to(device()).node_states(batch)]
        summaries = [batch.readout(states, "sum").numpy(force=True) for states in layers]
    return np.array([np.linalg.norm(first - second) for first, second in summaries])


def refine(pair: str, seed: int = 0) -> Record:
    graph = collection(pair)
    colours = colour_rounds(graph.simple, np.zeros(graph.nodes, np.int32), ROUNDS)
    counts = {f"counts_{number}": histograms(graph, row).toarray() for number, row in enumerate(colours)}
    arrays = {"colours": colours, "gin_gaps": _gin_gaps(graph, seed), **counts}
    return Record(facts={"explore": RECIPE.address}, arrays=arrays)


def aggregate() -> Record:
    """Pairs × 2 × 2 for each readout: what it makes of the neighbours' one-hot colours."""
    import torch

    from nrl_core.algorithms.pooling.shared.batch import GraphBatch
    from nrl_core.backends.device import device

    counts = np.array(BAGS).reshape(-1, 2)
    colours = torch.eye(2, device=device())[np.concatenate([np.repeat([0, 1], each) for each in counts])]
    batch = GraphBatch(sparse.csr_array((len(colours), len(colours))), counts.sum(axis=1), colours)
    arrays = {mode: batch.readout(colours, mode).numpy(force=True).reshape(-1, 2, 2) for mode in READOUTS}
    return Record(facts={"explore": Recipe("mutag", "gin").address}, arrays=arrays)


REFINE = Study(refine, {"pair": tuple(PAIRS)})
AGGREGATE = Study(aggregate, {})

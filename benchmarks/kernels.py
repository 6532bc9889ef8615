"""The Weisfeiler–Lehman kernel against GraKeL's. Run with `python -m benchmarks.kernels`."""

from collections import deque

import grakel
import numpy as np

import nrl_core as nrl
from benchmarks.timing import report, timed
from nrl_core.algorithms.kernels.wl_kernel import WeisfeilerLehman
from nrl_core.base.graph import Graph
from nrl_core.method import Inputs

ROUNDS = 5
REPEATS = 3


def as_lists(graph: Graph) -> list[dict]:
    """Neighbour lists and labels: the form that GraKeL's kernel uses, so that it is not charged for converting."""
    neighbours = {node: dict.fromkeys(graph.neighbours(node).tolist(), 1.0) for node in range(graph.nodes)}
    return [neighbours, dict(enumerate(graph.node_kinds.tolist()))]


def compare(name: str) -> None:
    data = nrl.load(name)
    graph, method = data.graph, WeisfeilerLehman(rounds=ROUNDS, normalise=True, gaussian=False)
    members = [grakel.Graph(*as_lists(graph.member(row)), graph_format="dictionary") for row in range(graph.rows)]

    def peer(seed: int) -> np.ndarray:
        return grakel.WeisfeilerLehman(n_iter=ROUNDS, normalize=True).fit_transform(members)

    def matrix(seed: int) -> np.ndarray:
        return method.similarity.gram(method.similarity.rescale(deque(method.stages(graph, seed), 1)[0].features))

    def with_pictures(seed: int) -> np.ndarray:
        return deque(method.steps(Inputs(graph), seed), 1)[0].gram

    expected = peer(0)
    theirs = timed(peer, REPEATS).seconds
    for what, work in (("Gram matrix", matrix), ("Gram matrix and a picture per round", with_pictures)):
        error = np.abs(work(0) - expected).max()
        title = f"WL kernel, {ROUNDS} rounds, {data.card.title}: {what}"
        report(
            title, "GraKeL, Gram matrix", theirs, timed(work, REPEATS).seconds, f"entries differ by {error:.0e} at most"
        )


if __name__ == "__main__":
    for collection in ("proteins", "nci1"):
        compare(collection)

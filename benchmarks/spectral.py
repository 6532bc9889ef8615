"""How Spectral's CPU time grows from 10,000 to 100,000 nodes: `python -m benchmarks.spectral [DATA…]`.

The generated graphs have heavy-tailed degrees, 20 communities and five edges per node. The smaller one, and any data
sets that are named, are also solved tightly by ARPACK, which shows how near the default's answer is.
"""

import argparse
import statistics
import time
from collections import deque

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

import nrl_core as nrl
from benchmarks.million import generate
from nrl_core.algorithms.factorization.shared.tables import relative_weights
from nrl_core.algorithms.factorization.spectral import Spectral
from nrl_core.base import cores
from nrl_core.base.graph import Graph
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.method import Inputs, Step

METHOD = Spectral()
SIZES, EDGES_PER_NODE, REPEATS = (10_000, 100_000), 5, 3


def ours(graph: Graph, repeats: int) -> tuple[float, Step]:
    """The median CPU time, and a result."""
    seconds = []
    for seed in range(repeats):
        start = time.process_time()
        last = deque(METHOD.steps(Inputs(graph), seed), maxlen=1)[0]
        seconds.append(time.process_time() - start)
    return statistics.median(seconds), last


def beside_arpack(graph: Graph, found: Step) -> str:
    adjacency = relative_weights(graph.simple).astype(np.float64)
    added = METHOD.regularisation * adjacency.sum() / graph.nodes
    roots = np.sqrt(adjacency.sum(axis=1) + added)
    normalised = sparse.diags_array(1 / roots) @ adjacency @ sparse.diags_array(1 / roots)
    operator = LinearOperator(
        normalised.shape, lambda x: normalised @ x + added * (x / roots).mean() / roots, dtype=float
    )
    start = time.process_time()
    values, vectors = eigsh(operator, METHOD.dimensions + 1, which="LA", tol=1e-8, rng=0)
    seconds = time.process_time() - start
    basis = np.linalg.qr(found.vectors * roots[:, None])[0]
    shared = np.square(basis.T @ vectors[:, :-1]).sum() / METHOD.dimensions
    return (
        f"eigenvalues sum to {found.loss:.5f} against ARPACK's {(1 - values[:-1]).sum():.5f}, which takes "
        f"{seconds:.1f} s; {shared:.2%} of its subspace is found"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["dblp"], help="real graphs to solve as well")
    names = parser.parse_args().data
    cores.allow(lambda: 1)
    with cores.one_blas_thread():
        small, large = (Graph(simple_adjacency(generate(size, EDGES_PER_NODE * size)[0], size)) for size in SIZES)
        ours(small, 1)
        (short, found), (long, _) = ours(small, REPEATS), ours(large, REPEATS)
        print(f"| {small.nodes:,} nodes | {short:.2f} s | {beside_arpack(small, found)} |")
        print(f"| {large.nodes:,} nodes | {long:.2f} s | {long / short:.1f} times as long |", flush=True)
        for data in map(nrl.load, names):
            seconds, found = ours(data.graph, 1)
            print(f"| {data.card.title} | {seconds:.2f} s | {beside_arpack(data.graph, found)} |", flush=True)


if __name__ == "__main__":
    main()

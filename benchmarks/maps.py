"""t-SNE, UMAP and the graph drawing beside their peers: `python -m benchmarks.maps`."""

import argparse
import random
from collections.abc import Callable
from functools import partial

import igraph
import numpy as np
import openTSNE
from sklearn.manifold import TSNE

import nrl_core as nrl
from benchmarks.timing import Timed, report, timed
from nrl_core import catalog
from nrl_core.backends.neighbours import nearest
from nrl_core.base.graph import Graph
from nrl_core.evaluation.trustworthiness import trustworthiness

Peer = Callable[[np.ndarray, int], np.ndarray]


def neighbour_recall(graph: Graph, points: np.ndarray) -> float:
    """The share of a node's graph neighbours among as many of its nearest points, averaged over linked nodes."""
    linked = np.flatnonzero(graph.degrees)
    closest, _ = nearest(points, int(graph.degrees.max()), rows=linked)
    hits = (np.isin(row[: graph.degrees[u]], graph.neighbours(u)) for u, row in zip(linked, closest, strict=True))
    return float(np.mean([each.mean() for each in hits]))


def mean_trust(vectors: np.ndarray, run: Timed[np.ndarray]) -> float:
    return float(np.mean([trustworthiness(vectors, points) for points in run.results]))


def compare_projection(name: str, cora: np.ndarray, peers: dict[str, Peer], repeats: int) -> None:
    """Each peer has its own defaults, and every core where it can use them."""
    nrl.project(cora, name)
    ours = timed(lambda seed: nrl.project(cora, name, seed=seed), repeats)
    for title, peer in peers.items():
        peer(cora, 0)
        theirs = timed(partial(peer, cora), repeats)
        quality = f"trustworthiness {mean_trust(cora, ours):.4f} against {mean_trust(cora, theirs):.4f}"
        work = f"{catalog.projections()[name].info.title} of Cora's node2vec vectors"
        report(work, title, theirs.seconds, ours.seconds, quality)


def scikit_tsne(vectors: np.ndarray, seed: int) -> np.ndarray:
    return TSNE(random_state=seed).fit_transform(vectors)


def open_tsne(vectors: np.ndarray, seed: int) -> np.ndarray:
    return np.asarray(openTSNE.TSNE(n_jobs=-1, random_state=seed).fit(vectors))


def whole_umap(vectors: np.ndarray, seed: int) -> np.ndarray:
    """A seed would hold it to one thread, so it gets none."""
    import umap

    return umap.UMAP().fit_transform(vectors)


def compare_layout(repeats: int) -> None:
    data = nrl.load("cora")
    network = igraph.Graph(data.graph.nodes, data.graph.pairs.tolist())

    def drl(seed: int) -> np.ndarray:
        random.seed(seed)
        return np.array(network.layout_drl().coords)

    nrl.layout(data)
    ours, theirs = timed(lambda seed: nrl.layout(data, seed=seed), repeats), timed(drl, repeats)
    recalls = [np.mean([neighbour_recall(data.graph, points) for points in run.results]) for run in (ours, theirs)]
    quality = f"neighbour recall {recalls[0]:.2f} against {recalls[1]:.2f}"
    report("Layout of Cora", "igraph DrL", theirs.seconds, ours.seconds, quality)


def time_large() -> None:
    """The work that has no peer here, every point included."""
    vectors = nrl.embed("pubmed", "node2vec").vectors
    for dimensions in (2, 3):
        run = timed(lambda seed, d=dimensions: nrl.project(vectors, "tsne", dimensions=d, seed=seed), 1)
        trust = mean_trust(vectors, run)
        print(f"| t-SNE of PubMed in {dimensions}-D | {run.seconds:.1f} s | trustworthiness {trust:.4f} |", flush=True)
    for name in ("pubmed", "blogcatalog", "github", "routers"):
        data = nrl.load(name)
        run = timed(lambda seed, data=data: nrl.layout(data, seed=seed), 1)
        print(f"| Layout of {data.card.title} | {run.seconds:.1f} s | {data.graph.nodes:,} nodes |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    cora = nrl.embed("cora", "node2vec").vectors
    compare_projection("tsne", cora, {"scikit-learn": scikit_tsne, "openTSNE": open_tsne}, arguments.repeats)
    compare_projection("umap", cora, {"umap-learn's UMAP()": whole_umap}, arguments.repeats)
    compare_layout(arguments.repeats)
    print()
    time_large()


if __name__ == "__main__":
    main()

"""node2vec against gensim's skip-gram and GRAPE: `python -m benchmarks.node2vec [cora] [blogcatalog]`.

Each may use every core. Our time includes the walks and every step's snapshot, and GRAPE's includes its walks; gensim
gets ready-made ones. A last row has the `paper` preset, which like gensim has no weight decay and adds no contexts.
"""

import argparse
from collections import deque
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
from gensim.models import Word2Vec

import nrl_core as nrl
from benchmarks.timing import Timed, report, timed
from nrl_core.algorithms.walks.node2vec import Node2Vec
from nrl_core.algorithms.walks.shared.blocks import FEWEST_NODES
from nrl_core.algorithms.walks.shared.corpus import Corpus
from nrl_core.backends.random_walks import END, Walker
from nrl_core.base import cores
from nrl_core.base.cores import one_blas_thread
from nrl_core.base.dataset import Dataset
from nrl_core.evaluation.classify import classify
from nrl_core.evaluation.splits import split_labels
from nrl_core.method import Inputs, Step

METHOD = Node2Vec(
    dimensions=128,
    walks_per_node=10,
    walk_length=80,
    window=10,
    negatives=5,
    epochs=1,
    learning_rate=0.025,
)
PLAIN = METHOD.model_copy(update={"add_context": False, "weight_decay": 0})
REPEATS = {"cora": 3, "blogcatalog": 1}
SPLITS = 3
HAS_GRAPE = find_spec("ensmallen") is not None


def ours(data: Dataset, method: Node2Vec, seed: int) -> np.ndarray:
    return deque(method.steps(Inputs(data.graph), seed), maxlen=1)[0].vectors


def sentences(data: Dataset, seed: int) -> list[list[str]]:
    corpus = Corpus(Walker(data.graph.adjacency), METHOD.walks_per_node, METHOD.walk_length, seed)
    return [data.ids[walk[walk != END]].tolist() for batch in corpus for walk in batch]


def gensim(data: Dataset, walks: list[list[str]], seed: int) -> np.ndarray:
    model = Word2Vec(
        walks,
        vector_size=METHOD.dimensions,
        window=METHOD.window,
        negative=METHOD.negatives,
        epochs=METHOD.epochs,
        alpha=METHOD.learning_rate,
        sg=1,
        min_count=0,
        workers=cores.on_machine(),
        seed=seed,
    )
    return model.wv[data.ids.tolist()]


def grape(data: Dataset, repeats: int) -> Timed[list[np.ndarray]]:
    """GRAPE's node and context vectors, at its own learning rate. Building its graph is not timed."""
    from ensmallen import Graph, models

    names = np.arange(data.graph.nodes).astype(str)
    edges = pd.DataFrame(names[data.graph.pairs], columns=["subject", "object"], dtype=object)
    graph = Graph.from_pd(directed=False, edges_df=edges, nodes_df=pd.DataFrame({"name": names}, dtype=object))
    graph.enable()
    rows = graph.get_node_ids_from_node_names(names.tolist())

    def train(seed: int) -> list[np.ndarray]:
        model = models.SkipGram(
            embedding_size=METHOD.dimensions,
            window_size=METHOD.window,
            number_of_negative_samples=METHOD.negatives,
            walk_length=METHOD.walk_length,
            iterations=METHOD.walks_per_node,
            epochs=METHOD.epochs,
            return_weight=1.0,
            explore_weight=1.0,
            random_state=seed,
            verbose=False,
        )
        return [vectors[rows] for vectors in model.fit_transform(graph)]

    return timed(train, repeats)


def quality(data: Dataset, results: list[np.ndarray]) -> str:
    """Mean test micro- and macro-F1 with half the labels, over several splits so that a point's difference shows."""
    assert data.labels
    splits = [split_labels(data.labels, 0.5, seed) for seed in range(SPLITS)]
    with one_blas_thread():
        scores = [
            classify(Step(1, each), data.labels, split, refit=True).scores for each in results for split in splits
        ]
    return "/".join(f"{100 * np.mean([each[name] for each in scores]):.1f}" for name in ("micro_f1", "macro_f1"))


def compare(name: str, repeats: int) -> None:
    data = nrl.load(name)
    walks = [sentences(data, seed) for seed in range(repeats)]
    own, plain = (timed(partial(ours, data, method), repeats) for method in (METHOD, PLAIN))
    peer = timed(lambda seed: gensim(data, walks[seed], seed), repeats)
    own_quality, peer_quality = quality(data, own.results), quality(data, peer.results)
    work, workers = f"node2vec, {data.card.title}", f"gensim, {cores.on_machine()} workers"
    report(work, workers, peer.seconds, own.seconds, f"micro/macro-F1 {own_quality} against {peer_quality}")
    if HAS_GRAPE:
        fast = grape(data, repeats)
        alone = quality(data, [vectors for vectors, _ in fast.results])
        summed = quality(data, [vectors + contexts for vectors, contexts in fast.results])
        scores = f"micro/macro-F1 {own_quality} against {alone}, or {summed} with its context vectors added"
        report(work, "GRAPE", fast.seconds, own.seconds, scores)
    scores = f"micro/macro-F1 {quality(data, plain.results)} against {peer_quality}"
    report(f"{work}, `preset=paper`", workers, peer.seconds, plain.seconds, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=list(REPEATS), help="labelled data sets")
    parser.add_argument("--repeats", type=int, help="how many seeds to time and score")
    arguments = parser.parse_args()
    karate = nrl.load("karate")
    ours(nrl.load("communities", size=FEWEST_NODES), METHOD, 0)
    gensim(karate, sentences(karate, 0), 0)
    if HAS_GRAPE:
        grape(karate, 1)
    else:
        print("GRAPE is left out, since `ensmallen` is not installed.")
    for name in arguments.data:
        compare(name, arguments.repeats or REPEATS.get(name, 1))


if __name__ == "__main__":
    main()

"""The top of the link list: hide a tenth of the edges, give the product the rest, and count them among its first pairs.

`python -m benchmarks.links [METHOD…]`. Each finished case is kept in the results file, and is not run again.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import nrl_core as nrl
from nrl_core.base.dataset import Dataset
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.links import RANKINGS, rankings
from nrl_core.evaluation.splits import without_pairs

GRAPHS = ("karate", "les-miserables", "airports-usa", "cora", "citeseer", "ppi", "ca-grqc")
METHODS = ("node2vec", "spectral", "gae", "gcn")
HIDDEN_SHARE, TOP, PER_USER = 0.1, 100, 10
SMALL_NODES, SMALL_SPLITS = 300, 5

Scores = dict[str, float]


def _hide(data: Dataset, seed: int) -> tuple[Dataset, np.ndarray]:
    """The data without a random tenth of its edges, and those edges."""
    pairs = data.graph.pairs
    hidden = pairs[np.random.default_rng(seed).permutation(len(pairs))[: round(HIDDEN_SHARE * len(pairs))]]
    return replace(data, graph=without_pairs(data.graph, hidden), edge_labels=None, edge_times=None), hidden


def _listed(table: pd.DataFrame) -> list[tuple[str, str]]:
    return list(zip(table["source"], table["target"], strict=True))


def top_of_list(data: Dataset, method: str, seed: int) -> Scores:
    """Nothing if the method needs labels that the graph lacks."""
    rest, hidden = _hide(data, seed)
    try:
        run = nrl.run(rest, method, tasks="links")
    except NotApplicableError:
        return {}
    k, wanted = min(TOP, len(hidden) // 2), set(map(frozenset, data.ids[hidden]))
    return {
        ranking: len(wanted.intersection(map(frozenset, _listed(run.predicted_links(k, ranking=ranking))))) / k
        for ranking in rankings(data.graph)
    }


def per_user(data: Dataset, method: str) -> Scores:
    """The mean over the users who have a hidden edge."""
    rest, hidden = _hide(data, 0)
    assert data.graph.sides is not None
    wanted = set(map(tuple, data.source_ids[np.where(data.graph.sides[hidden[:, :1]], hidden[:, ::-1], hidden)]))
    run, places = nrl.run(rest, method, tasks="links"), PER_USER * len({user for user, _ in wanted})
    return {
        ranking: len(wanted.intersection(_listed(run.predicted_links(PER_USER, ranking=ranking, per_node=True))))
        / places
        for ranking in rankings(data.graph)
    }


def random_graphs() -> dict[str, Dataset]:
    plain, sparse = nx.gnm_random_graph(1000, 5000, seed=0), nx.gnm_random_graph(3000, 3000, seed=0)
    two_mode = pd.DataFrame(nx.bipartite.gnmk_random_graph(400, 600, 5000, seed=0).edges, columns=["user", "item"])
    return {
        "random": nrl.load(plain),
        "with 500 isolated nodes": nrl.load(nx.disjoint_union(plain, nx.empty_graph(500))),
        "of mean degree 2": nrl.load(sparse),
        "two-mode": nrl.load(two_mode, two_mode=True),
    }


def guessing(data: Dataset, method: str) -> Scores:
    scores = nrl.run(data, method, tasks="links").scores
    return {name: scores[name] for name in ("link_auc", "combined_precision_at_k")}


def _kept(path: Path, case: str, measure: Callable[[], Scores]) -> Scores:
    results = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    if case not in results:
        results[case] = measure()
        path.write_text(json.dumps(results, indent=1), encoding="utf-8")
    return dict(results[case])


def _show(title: str, table: pd.DataFrame) -> None:
    table = table.rename(index={name: ranking.title for name, ranking in RANKINGS.items()})
    rows = [[title, *table.columns], ["---"] * (1 + len(table.columns))]
    rows += [[str(name), *(f"{value:.3f}" for value in values)] for name, values in table.iterrows()]
    print(*(f"| {' | '.join(row)} |" for row in rows), "", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.links", description=__doc__)
    parser.add_argument("methods", nargs="*", metavar="METHOD", default=METHODS, help="default: %(default)s")
    parser.add_argument("--also", action="append", default=[], metavar="FILE", help="a further graph")
    parser.add_argument("--results", type=Path, default=Path("build/bench/links.json"), help="default: %(default)s")
    arguments = parser.parse_args()
    arguments.results.parent.mkdir(parents=True, exist_ok=True)
    kept = partial(_kept, arguments.results)
    for method in arguments.methods:
        columns = {}
        for source in (*GRAPHS, *arguments.also):
            data, name = nrl.load(source), Path(source).stem
            seeds = range(SMALL_SPLITS if data.graph.nodes < SMALL_NODES else 1)
            splits = [kept(f"{method} {name} {seed}", partial(top_of_list, data, method, seed)) for seed in seeds]
            if all(splits):
                columns[name] = pd.DataFrame(splits).mean()
        table = pd.DataFrame(columns)
        _show(method, table.assign(mean=table.mean(axis=1)))
        if method == METHODS[0]:
            films = kept(f"{method} movielens", partial(per_user, nrl.load("movielens"), method))
            _show(f"{method}, each user's first {PER_USER}", pd.DataFrame({"movielens": films}))
            graphs = random_graphs().items()
            blind = {name: kept(f"{method} {name}", partial(guessing, data, method)) for name, data in graphs}
            _show(f"{method}, random graphs", pd.DataFrame(blind))


if __name__ == "__main__":
    main()

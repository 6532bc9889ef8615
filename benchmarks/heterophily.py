"""The node networks beside PyTorch Geometric's plain models, on graphs whose linked nodes often differ in class.

Run `python -m benchmarks.heterophily [--data A,B] [--models A,B] [--side ours|peer]`. Each training is saved as it
ends, so it can be stopped and resumed; `--fresh` forgets ours, as is needed after changing a method.

The peer has 2 layers of 64, dropout 0.5 between them, Adam at 0.01 with decay 5e-4, and the best of 200 epochs on
validation labels. The three small graphs are scored over their ten published splits, and Minesweeper on its first.
The seed is the split's number.
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch.nn import functional

import nrl_core as nrl
from nrl_core.base.dataset import Dataset, Split
from nrl_core.base.options import RunOptions
from nrl_core.datasets.catalog import entries
from nrl_core.datasets.download import fetch
from nrl_core.evaluation.classify import classify
from nrl_core.runs import experiment
from nrl_core.runs.request import Request

SPLITS = {"wisconsin": 10, "texas": 10, "chameleon": 10, "minesweeper": 1}
MODELS = ("mlp", "gcn", "gat", "graphsage", "jknet")
WITH_SKIP = {"minesweeper": ("gcn", "gat", "graphsage")}
Scores = dict[str, float]


def published_splits(name: str) -> Iterator[Dataset]:
    data, file = nrl.load(name), np.load(fetch(entries()[name])[0])
    for number in range(SPLITS[name]):
        parts = (np.flatnonzero(file[f"{part}_masks"][number]) for part in ("train", "val", "test"))
        yield replace(data, split=Split(*parts))


def peer_model(name: str, features: int, classes: int) -> torch.nn.Module:
    from torch_geometric.nn import models

    if name == "mlp":
        return models.MLP([features, 64, classes], dropout=0.5, norm=None)
    kind, extra = {
        "gcn": (models.GCN, {"cached": True}),
        "gat": (models.GAT, {"heads": 8}),
        "graphsage": (models.GraphSAGE, {}),
        "jknet": (models.GCN, {"cached": True, "jk": "max"}),
    }[name]
    return kind(features, 64, 2, classes, dropout=0.5, **extra)


def peer(data: Dataset, name: str, seed: int) -> Scores:
    torch.manual_seed(seed)
    graph, split, truth = data.graph, data.split, torch.tensor(data.labels.values).long()
    features = torch.tensor(graph.features if isinstance(graph.features, np.ndarray) else graph.features.toarray())
    edges = torch.tensor(np.array(graph.simple.nonzero())).long()
    if name == "graphsage":  # Its layer would otherwise copy a row of features for each edge.
        edges = torch.sparse_coo_tensor(edges, torch.ones(edges.shape[1]), graph.simple.shape).to_sparse_csr()
    given = (features,) if name == "mlp" else (features, edges)
    model = peer_model(name, features.shape[1], len(data.labels.names))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
    best: Scores = {"validation_accuracy": -1}
    for _ in range(200):
        optimiser.zero_grad()
        functional.cross_entropy(model.train()(*given)[split.train], truth[split.train]).backward()
        optimiser.step()
        with torch.no_grad():
            scores = model.eval()(*given)
        right = (scores.argmax(dim=1) == truth).numpy()
        if right[split.validation].mean() > best["validation_accuracy"]:
            best = {"validation_accuracy": right[split.validation].mean(), "accuracy": right[split.test].mean()}
            if scores.shape[1] == 2:
                best["roc_auc"] = roc_auc_score(truth[split.test], scores.diff()[split.test, 0])
    return best


def ours(data: Dataset, name: str, seed: int) -> Scores:
    algorithm, _, skip = name.partition(" with ")
    request = Request.checked(data, algorithm, {"skip": bool(skip)}, RunOptions(seed=seed), ["classify"])
    return classify(experiment.train(request), data.labels, data.split, refit=False).scores


def cell(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return ""
    accuracies = [100 * row["accuracy"] for row in rows]
    area = f", AUC {np.mean([100 * row['roc_auc'] for row in rows]):.1f}" if "roc_auc" in rows[0] else ""
    return f"{np.mean(accuracies):.1f} ± {np.std(accuracies):.1f}{area}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default=",".join(SPLITS))
    parser.add_argument("--models", default=",".join(MODELS))
    parser.add_argument("--side", choices=["ours", "peer"], help="train only this side")
    parser.add_argument("--saved", type=Path, default=Path("build/bench/heterophily"), help="default: %(default)s")
    parser.add_argument("--fresh", action="store_true", help="train ours again")
    options = parser.parse_args()
    options.saved.mkdir(parents=True, exist_ok=True)
    warnings.filterwarnings("ignore", "Sparse (CSR|invariant)")
    torch.set_num_threads(1)

    def trainings(side: str, name: str, model: str) -> Iterator[dict[str, Any]]:
        for seed, data in enumerate(published_splits(name)):
            file = options.saved / f"{side} {name} {model} {seed}.json"
            if options.side in (None, side) and (not file.exists() or (options.fresh and side == "ours")):
                file.write_text(json.dumps({"ours": ours, "peer": peer}[side](data, model, seed)))
            if file.exists():
                yield json.loads(file.read_text())

    print("| Data | Network | Ours | Plain PyG |\n|---|---|---|---|")
    for name in options.data.split(","):
        for model in options.models.split(","):
            mine, theirs = (cell(list(trainings(side, name, model))) for side in ("ours", "peer"))
            print(f"| {name} | {model} | {mine} | {theirs} |", flush=True)
            if model in WITH_SKIP.get(name, ()):
                skipping = f"{model} with skip"
                print(f"| {name} | {skipping} | {cell(list(trainings('ours', name, skipping)))} | |", flush=True)


if __name__ == "__main__":
    main()

"""An epoch of GCN, GraphSAGE and GAT on GitHub's graph with 128 dense features, against PyTorch Geometric.

Run `python -m benchmarks.dense_gnn [gcn] [graphsage] [gat]`. The graph and labels are real. The features are generated:
noise with a faint trace of the class. Both sides have 2 layers of 64, the same split and every core, and validate after
each epoch. The peer gets whichever of a CSR adjacency and an edge list is quicker for it. Our time includes preparing
the input and the frames for the live picture.
"""

import argparse
import time
import warnings
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

import nrl_core as nrl
from benchmarks.heterophily import peer_model
from benchmarks.timing import report
from nrl_core.base.dataset import Dataset
from nrl_core.runs import experiment
from nrl_core.runs.request import Request

FEATURES, TRACE = 128, 0.1
EPOCHS = 200
PEER_EPOCHS = {"gcn": EPOCHS, "graphsage": EPOCHS, "gat": 40}
"""PyG's GAT is timed for fewer, since all would take minutes."""
TITLES = {"gcn": "GCN", "graphsage": "GraphSAGE", "gat": "GAT"}


def with_features(data: Dataset) -> Dataset:
    random = np.random.default_rng(0)
    centres = TRACE * random.standard_normal((len(data.labels.names), FEATURES))
    features = centres[data.labels.values] + random.standard_normal((data.graph.nodes, FEATURES))
    return replace(data, graph=replace(data.graph, features=features.astype(np.float32)))


def ours(request: Request) -> tuple[float, float]:
    """Seconds per epoch, and test accuracy."""
    start = time.perf_counter()
    last = experiment.train(request)
    seconds = (time.perf_counter() - start) / request.method.epochs
    return seconds, (last.class_scores.argmax(axis=1) == request.data.labels.values)[request.splits[0].test].mean()


def theirs(request: Request, name: str, as_csr: bool, epochs: int) -> tuple[float, float]:
    """The median epoch, which leaves out its preparations, and test accuracy."""
    torch.manual_seed(0)
    data, split = request.data, request.splits[0]
    features, truth = torch.tensor(data.graph.features), torch.tensor(data.labels.values).long()
    edges = torch.tensor(np.array(data.graph.simple.nonzero())).long()
    if as_csr:
        edges = torch.sparse_coo_tensor(edges, torch.ones(edges.shape[1]), data.graph.simple.shape).to_sparse_csr()
    model = peer_model(name, FEATURES, len(data.labels.names))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
    best, accuracy, laps = -1.0, 0.0, []
    for _ in range(epochs):
        start = time.perf_counter()
        optimiser.zero_grad()
        functional.cross_entropy(model.train()(features, edges)[split.train], truth[split.train]).backward()
        optimiser.step()
        with torch.no_grad():
            right = (model.eval()(features, edges).argmax(dim=1) == truth).numpy()
        laps.append(time.perf_counter() - start)
        if right[split.validation].mean() > best:
            best, accuracy = right[split.validation].mean(), right[split.test].mean()
    return float(np.median(laps)), accuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(TITLES))
    warnings.filterwarnings("ignore", "Sparse (CSR|invariant)")
    data = with_features(nrl.load("github"))
    for name in parser.parse_args().methods:
        ours(Request.checked(data, name, {"epochs": 2}))
        request = Request.checked(data, name, {"epochs": EPOCHS})
        mine, my_accuracy = ours(request)
        as_csr = min((True, False), key=lambda as_csr: theirs(request, name, as_csr, 3))
        peer, accuracy = theirs(request, name, as_csr, PEER_EPOCHS[name])
        report(
            f"{TITLES[name]}, GitHub, 100 epochs' time",
            f"PyG with {'CSR' if as_csr else 'an edge list'}",
            100 * peer,
            100 * mine,
            f"accuracy {my_accuracy:.3f} against {accuracy:.3f} after {PEER_EPOCHS[name]} epochs",
        )


if __name__ == "__main__":
    main()

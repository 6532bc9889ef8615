"""GCN and GAT on Cora against PyTorch Geometric: 200 epochs, validated after each.

Run `python -m benchmarks.gnn [gcn] [gat] [--repeats N]`. The peer has every core and ours has one. Our time includes
preparing the features and the 61 frames for the live picture.
"""

import argparse
from functools import partial

import numpy as np
import torch
from torch.nn import functional
from torch_geometric.nn import GATConv, GCNConv

import nrl_core as nrl
from benchmarks.timing import report, timed
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.method import Examples, Inputs

EPOCHS = 200
WIDTHS = {"gcn": 16, "gat": 64}
"""The hidden widths of PyG's examples, which both sides use."""


class Peer(torch.nn.Module):
    """The model of PyG's gcn.py or gat.py example."""

    def __init__(self, name: str, features: int, classes: int, input_dropout: bool) -> None:
        super().__init__()
        width, self.input_dropout = WIDTHS[name], input_dropout
        if name == "gcn":
            self.first, self.second = GCNConv(features, width, cached=True), GCNConv(width, classes, cached=True)
            self.activation, self.rate, self.learning_rate = functional.relu, 0.5, 0.01
        else:
            self.first, self.second = (
                GATConv(features, width // 8, 8, dropout=0.6),
                GATConv(width, classes, dropout=0.6),
            )
            self.activation, self.rate, self.learning_rate = functional.elu, 0.6, 0.005

    def forward(self, features: torch.Tensor, edges: torch.Tensor) -> torch.Tensor:
        features = functional.dropout(features, self.rate, self.training and self.input_dropout)
        hidden = self.activation(self.first(features, edges))
        return self.second(functional.dropout(hidden, self.rate, self.training), edges)


def theirs(data: Dataset, name: str, input_dropout: bool, seed: int, epochs: int = EPOCHS) -> float:
    torch.manual_seed(seed)
    features = functional.normalize(torch.tensor(data.graph.features.toarray()), p=1)
    edges, truth = torch.tensor(np.array(data.graph.simple.nonzero())).long(), torch.tensor(data.labels.values).long()
    split, model = data.split, Peer(name, features.shape[1], len(data.labels.names), input_dropout)
    optimiser = torch.optim.Adam(model.parameters(), lr=model.learning_rate, weight_decay=5e-4)
    best, accuracy = -1.0, 0.0
    for _ in range(epochs):
        optimiser.zero_grad()
        functional.cross_entropy(model.train()(features, edges)[split.train], truth[split.train]).backward()
        optimiser.step()
        with torch.no_grad():
            right = (model.eval()(features, edges).argmax(dim=1) == truth).numpy()
        if right[split.validation].mean() > best:
            best, accuracy = right[split.validation].mean(), right[split.test].mean()
    return accuracy


def ours(data: Dataset, name: str, seed: int) -> float:
    truth, split = data.labels.values, data.split
    train, validation = (Examples(rows, truth[rows]) for rows in (split.train, split.validation))
    method = catalog.algorithm(name, {"dimensions": WIDTHS[name], "epochs": EPOCHS})
    *_, last = method.steps(Inputs(data.graph, len(data.labels.names), train, validation), seed)
    return (last.class_scores.argmax(axis=1) == truth)[split.test].mean()


def compare(data: Dataset, name: str, repeats: int, variants: dict[str, bool]) -> None:
    ours(data, name, 0)
    mine = timed(partial(ours, data, name), repeats)
    for title, input_dropout in variants.items():
        theirs(data, name, input_dropout, 0, epochs=3)
        peer = timed(partial(theirs, data, name, input_dropout), repeats)
        quality = f"accuracy {np.mean(mine.results):.3f} against {np.mean(peer.results):.3f}"
        report(f"{name.upper()}, Cora, {EPOCHS} epochs", title, peer.seconds, mine.seconds, quality)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(WIDTHS), help="gcn, gat or both")
    parser.add_argument("--repeats", type=int, default=3, help="seeds to time")
    parser.add_argument("--quick", action="store_true", help="time only PyG's faster variant")
    options = parser.parse_args()
    variants = {"PyG without input dropout": False} | ({} if options.quick else {"PyG as in its example": True})
    data = nrl.load("cora")
    for name in options.methods:
        compare(data, name, options.repeats, variants)


if __name__ == "__main__":
    main()

"""An epoch of DiffPool on PROTEINS, against PyTorch Geometric's padded dense batches: python -m benchmarks.diffpool

Both sides get the same graphs, batch size, widths, depths and cluster counts, and one thread. PyG's own example drops
the graphs over a size limit and pads the rest to that limit. Here it keeps them all, and pads each batch only to its
own largest graph.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import DenseSAGEConv, dense_diff_pool
from torch_geometric.utils import to_dense_adj, to_dense_batch

import nrl_core as nrl
from benchmarks.timing import report, timed
from nrl_core.algorithms.pooling.diffpool import DiffPool
from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.collection import Collection
from nrl_core.backends.device import device
from nrl_core.backends.training import Learner, classification_loss
from nrl_core.evaluation.splits import split_labels
from nrl_core.method import Examples, Inputs


class DenseBlock(nn.Module):
    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(DenseSAGEConv(size, width) for size in [inputs] + [width] * (layers - 1))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in range(layers))

    def forward(self, states: Tensor, adjacency: Tensor, mask: Tensor | None) -> Tensor:
        for layer, norm in zip(self.layers, self.norms, strict=True):
            states = layer(states, adjacency, mask)
            states = norm(states.flatten(0, 1)).view_as(states).relu()
        return states if mask is None else states * mask[..., None]


def padded(batch: GraphBatch) -> tuple[Tensor, Tensor, Tensor | None]:
    owners = torch.tensor(batch.owners, device=device())
    features, mask = to_dense_batch(batch.features, owners)
    edges = torch.tensor(np.array(batch.adjacency.nonzero()), dtype=torch.long, device=device())
    return features, to_dense_adj(edges, owners), mask


class DenseDiffPool(Learner):
    """Its batches are padded beforehand, so the padding itself is not timed."""

    def __init__(self, method: DiffPool, collection: Collection, inputs: Inputs) -> None:
        super().__init__()
        assert inputs.train is not None
        width, clusters = method.dimensions, method.clusters(collection.median_size)
        shapes = [(collection.width, width, method.layers)] + [(width, width, 1)] * len(clusters)
        self.embed = nn.ModuleList(DenseBlock(*shape) for shape in shapes)
        self.assign = nn.ModuleList(DenseBlock(*shape) for shape in shapes[:-1])
        self.logits = nn.ModuleList(nn.Linear(width, count) for count in clusters)
        summary = width * len(shapes)
        self.classify = nn.Sequential(
            nn.BatchNorm1d(summary), nn.Linear(summary, width), nn.ReLU(), nn.Linear(width, inputs.classes)
        )
        self.collection, rows, targets = collection, inputs.train.rows, inputs.train.targets
        hands = collection.deal(rows, method.batch_size)
        self.lessons = [(padded(collection.batch(rows[hand])), targets[hand]) for hand in hands]

    def forward(self, states: Tensor, adjacency: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        summaries, penalty = [], states.new_zeros(())
        for level, embed in enumerate(self.embed):
            features, states = states, embed(states, adjacency, mask)
            summaries.append(states.sum(dim=1))
            if level < len(self.assign):
                logits = self.logits[level](self.assign[level](features, adjacency, mask))
                states, adjacency, link, entropy = dense_diff_pool(states, adjacency, logits, mask)
                penalty, mask = penalty + link + entropy, None
        return self.classify(torch.cat(summaries, dim=1)), penalty

    def losses(self) -> Iterator[Tensor]:
        for batch, targets in self.lessons:
            scores, penalty = self(*batch)
            yield classification_loss(scores, targets) + penalty

    def class_scores(self, rows: np.ndarray) -> Tensor:
        parts = np.array_split(rows, max(len(rows) // 32, 1))
        return torch.cat([self(*padded(self.collection.batch(part)))[0] for part in parts])


def train(learner: Learner, learning_rate: float, epochs: int, held_out: Examples) -> tuple[float, float]:
    """The median seconds of an epoch after the first, and the accuracy after the last."""
    optimiser = torch.optim.Adam(learner.to(device()).parameters(), lr=learning_rate, fused=True)

    def epoch(_: int) -> None:
        for loss in learner.losses():
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    epoch(0)
    seconds = timed(epoch, epochs - 1).seconds
    with torch.no_grad():
        predicted = learner.eval().class_scores(held_out.rows).argmax(dim=1).cpu().numpy()
    return seconds, float(np.mean(predicted == held_out.targets))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=10, choices=range(2, 301), metavar="N")
    epochs = parser.parse_args().epochs
    torch.set_num_threads(1)
    torch.manual_seed(0)
    data, method = nrl.load("proteins"), DiffPool()
    assert data.labels
    split = split_labels(data.labels, 0.8, seed=0)
    seen, held_out = (
        Examples(rows, data.labels.values[rows]) for rows in (np.union1d(split.train, split.validation), split.test)
    )
    inputs, collection = Inputs(data.graph, len(data.labels.names), seen), Collection(data.graph)
    ours, our_accuracy = train(method.learner(collection, inputs), method.learning_rate, epochs, held_out)
    theirs, their_accuracy = train(DenseDiffPool(method, collection, inputs), method.learning_rate, epochs, held_out)
    quality = f"accuracy {our_accuracy:.3f} against {their_accuracy:.3f} after {epochs} epochs"
    report("DiffPool, an epoch on PROTEINS", "PyG, padded dense batches", theirs, ours, quality)


if __name__ == "__main__":
    main()

"""The share of a PyG training loop on Cora that `watch.log` takes, with one call per epoch."""

import time

import torch
from torch_geometric.nn import GCNConv

import nrl_core as nrl

EPOCHS = 200


def main() -> None:
    data = nrl.load("cora")
    graph = data.to_pyg()
    for width in (16, 64):
        first, second = GCNConv(graph.num_features, width, cached=True), GCNConv(width, 7, cached=True)
        optimiser, logging = torch.optim.Adam([*first.parameters(), *second.parameters()], lr=0.01), 0.0
        with nrl.watch(data) as watch:
            start = time.perf_counter()
            for _ in range(EPOCHS):
                scores = second(vectors := first(graph.x, graph.edge_index).relu(), graph.edge_index)
                loss = torch.nn.functional.cross_entropy(scores[graph.train_mask], graph.y[graph.train_mask])
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                called = time.perf_counter()
                watch.log(vectors, loss=loss, class_scores=scores)
                logging += time.perf_counter() - called
            end = time.perf_counter()
        own, saving = end - start - logging, time.perf_counter() - end
        print(
            f"| GCN of width {width}, {own:.2f} s | log adds {logging / own:.1%} | scoring and saving {saving:.2f} s |"
        )


if __name__ == "__main__":
    main()

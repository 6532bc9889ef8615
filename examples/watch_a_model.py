"""Start `nrl-dashboard`, run this, and watch the model's embedding form on the page."""

import torch
from torch_geometric.nn import ChebConv

import nrl_core as nrl

data = nrl.load("digits")
graph = data.to_pyg()
hidden, head = ChebConv(graph.num_features, 32, K=3), torch.nn.Linear(32, len(data.labels.names))
optimiser = torch.optim.Adam([*hidden.parameters(), *head.parameters()], lr=0.003)
with nrl.watch(data, name="ChebNet") as watch:
    for _ in range(200):
        scores = head(vectors := hidden(graph.x, graph.edge_index).relu())
        loss = torch.nn.functional.cross_entropy(scores[graph.train_mask], graph.y[graph.train_mask])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        watch.log(vectors, loss=loss, class_scores=scores)
print(watch.run.scores["accuracy"])

"""DiffPool's network. The input graphs stay sparse; only the coarsened ones, all of one size, are dense."""

import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, Encoder, Norm
from nrl_core.backends.sparse import Sparse, tensor

SHARPNESS = 6
"""Smoothing flattens the logits; this factor gives them their contrast back."""
SMOOTHING_HOPS = 3
LEAST_USE = 0.01


class Convolutions(nn.Module):
    """Layers of relu(norm(W [x, Â x])), which see a node and its neighbourhood apart."""

    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(2 * size, width, bias=False), Norm(width), nn.ReLU(inplace=True))
            for size in [inputs] + [width] * (layers - 1)
        )

    def forward(self, operator: Sparse | Tensor, states: Tensor) -> Tensor:
        for layer in self.layers:
            states = layer(torch.cat([states, operator @ states], dim=-1))
        return states


class Assignment(nn.Module):
    """Each node's logit for each cluster, averaged over some hops so that linked nodes choose alike."""

    def __init__(self, inputs: int, width: int, layers: int, clusters: int, hops: int) -> None:
        super().__init__()
        self.convolutions, self.hops = Convolutions(inputs, width, layers), hops
        self.logits = nn.Sequential(nn.Linear(width, clusters, bias=False), Norm(clusters))

    def forward(self, operator: Sparse | Tensor, states: Tensor) -> Tensor:
        logits = self.logits(self.convolutions(operator, states))
        for _ in range(self.hops):
            logits = operator @ logits
        return logits * SHARPNESS


def balanced(batch: GraphBatch, logits: Tensor) -> Tensor:
    """Lower each cluster's logits by how much a graph uses it, so that every graph is cut into several parts."""
    use = batch.readout(logits.softmax(dim=1), "mean")
    return logits - batch.spread((use + LEAST_USE).log())


def link_loss(entries: Tensor, coarse: Tensor, overlap: Tensor) -> Tensor:
    """The mean of ‖T − SSᵀ‖ / ‖T‖ with T = A + I, from ‖T‖², SᵀAS and SᵀS, so that no n × n matrix is formed."""
    agreement = (coarse + overlap).diagonal(dim1=1, dim2=2).sum(dim=1)
    return (1 + (overlap.square().sum(dim=(1, 2)) - 2 * agreement) / entries).clamp(min=1e-6).sqrt().mean()


def shares_and_entropy(logits: Tensor) -> tuple[Tensor, Tensor]:
    logarithms = logits.log_softmax(dim=-1)
    shares = logarithms.exp()
    return shares, -(shares * logarithms).sum(dim=-1).mean()


class SoftPooling(Encoder):
    def __init__(
        self, inputs: int, width: int, layers: int, clusters: list[int], readout: str, link: float, entropy: float
    ) -> None:
        super().__init__()
        self.embed = nn.ModuleList([Convolutions(inputs, width, layers)])
        self.embed.extend(Convolutions(width, width, 1) for _ in clusters)
        self.assign = nn.ModuleList([Assignment(inputs, width, layers, clusters[0], SMOOTHING_HOPS)])
        self.assign.extend(Assignment(width, width, 1, count, 1) for count in clusters[1:])
        self.width, self.readout, self.link, self.entropy = width * len(self.embed), readout, link, entropy

    def forward(self, batch: GraphBatch) -> Encoded:
        states = self.embed[0](batch.convolution, batch.features)
        shares, entropies = shares_and_entropy(balanced(batch, self.assign[0](batch.convolution, batch.features)))
        summaries = [batch.readout(states, self.readout)]
        parts = [states, batch.neighbour_sum @ shares, shares]
        states, coarse, overlap = batch.products(shares, torch.cat(parts, 1)).split([p.shape[1] for p in parts], 2)
        entries = tensor(batch.adjacency.indptr[batch.offsets] + batch.offsets).diff()
        links = link_loss(entries, coarse, overlap)
        inside = {"assignment_1": shares, "coarse_1": coarse}

        for level in range(1, len(self.embed)):
            operator = coarse / (coarse.sum(dim=2, keepdim=True) + 1)
            features, states = states, self.embed[level](operator, states)
            summaries.append(getattr(states, "amax" if self.readout == "max" else self.readout)(dim=1))
            if level < len(self.assign):
                shares, entropy = shares_and_entropy(self.assign[level](operator, features))
                states, coarse, overlap = shares.mT @ states, shares.mT @ coarse @ shares, shares.mT @ overlap @ shares
                links, entropies = links + link_loss(entries, coarse, overlap), entropies + entropy
                inside |= {f"assignment_{level + 1}": shares, f"coarse_{level + 1}": coarse}
        return Encoded(torch.cat(summaries, dim=1), self.link * links + self.entropy * entropies, inside)

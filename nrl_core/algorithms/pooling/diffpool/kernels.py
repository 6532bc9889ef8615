"""Sinkhorn's iteration on a CPU, a graph at a time while it is in the cache, with one softmax for all the rounds."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from nrl_core.backends.jit import njit

_kernel = njit(cache=True, fastmath={"contract", "reassoc"}, error_model="numpy", nogil=True)


class FusedBalancing(torch.autograd.Function):
    """What `model.balanced` adds to the logits of each graph's nodes: graphs × clusters."""

    @staticmethod
    def forward(context: Any, logits: Tensor, offsets: np.ndarray, rounds: int, enough: float, least: float) -> Tensor:
        scales = np.ones((len(offsets) - 1, rounds + 1, logits.shape[1]), np.float32)
        K, uses = logits.detach().softmax(dim=1).numpy(), np.zeros_like(scales)
        context.given = K, offsets, np.float32(enough), np.float32(least), scales, uses
        _rounds(*context.given)
        return torch.from_numpy(np.log(scales[:, -1]))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Any, ...]:
        of_logits = torch.zeros(context.given[0].shape)
        _backward(*context.given, gradient.numpy().copy(), of_logits.numpy())
        return of_logits, None, None, None, None


@njit(inline="always")
def _assign(K: Any, node: Any, scale: Any, S: Any) -> None:
    """A node's softmax, once its logits are raised by log(scale)."""
    total = np.float32(0)
    for cluster in range(len(S)):
        S[cluster] = K[node, cluster] * scale[cluster]
        total += S[cluster]
    inverse = np.float32(1) / total
    for cluster in range(len(S)):
        S[cluster] *= inverse


@_kernel
def _rounds(K: Any, offsets: Any, enough: Any, least: Any, scales: Any, uses: Any) -> None:
    S = np.empty(K.shape[1], np.float32)
    for graph in range(len(scales)):
        share = np.float32(1 / (offsets[graph + 1] - offsets[graph]))
        for turn in range(scales.shape[1] - 1):
            scale, use = scales[graph, turn], uses[graph, turn]
            for node in range(offsets[graph], offsets[graph + 1]):
                _assign(K, node, scale, S)
                for cluster in range(len(S)):
                    use[cluster] += S[cluster] * share
            for cluster in range(len(S)):
                scales[graph, turn + 1, cluster] = scale[cluster] / (min(use[cluster], enough) + least)


@_kernel
def _backward(
    K: Any, offsets: Any, enough: Any, least: Any, scales: Any, uses: Any, of_shifts: Any, of_logits: Any
) -> None:
    S, of_S = np.empty(K.shape[1], np.float32), np.empty(K.shape[1], np.float32)
    for graph in range(len(scales)):
        share, of_shift = np.float32(1 / (offsets[graph + 1] - offsets[graph])), of_shifts[graph]
        for turn in range(scales.shape[1] - 2, -1, -1):
            scale, use = scales[graph, turn], uses[graph, turn]
            for cluster in range(len(S)):
                of_S[cluster] = -share * of_shift[cluster] / (use[cluster] + least) if use[cluster] <= enough else 0
            for node in range(offsets[graph], offsets[graph + 1]):
                _assign(K, node, scale, S)
                mean = np.float32(0)
                for cluster in range(len(S)):
                    mean += S[cluster] * of_S[cluster]
                for cluster in range(len(S)):
                    change = S[cluster] * (of_S[cluster] - mean)
                    of_logits[node, cluster] += change
                    of_shift[cluster] += change

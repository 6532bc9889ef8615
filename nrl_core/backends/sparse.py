"""Sparse products and dropout that are quick on a CPU and run unchanged on CUDA."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from nrl_core.backends.device import device
from nrl_core.base.graph import Matrix


def tensor(array: np.ndarray) -> Tensor:
    return torch.tensor(array, device=device())


class Pattern:
    """Where the entries of a CSR matrix are. As a graph, row v lists the nodes that v hears from."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix = matrix
        self.starts = tensor(matrix.indptr.astype(np.int32))
        self.columns = tensor(matrix.indices.astype(np.int32))

    @cached_property
    def rows(self) -> Tensor:
        return torch.repeat_interleave(self.starts.diff())

    @cached_property
    def transposed(self) -> tuple["Pattern", Tensor]:
        """The pattern of the transpose, and where each of its entries is in this one."""
        matrix = self.matrix
        places = sparse.csr_array((np.arange(matrix.nnz, dtype=np.int32), matrix.indices, matrix.indptr), matrix.shape)
        flipped = places.T.tocsr()
        return Pattern(flipped), tensor(flipped.data)

    def reduce(self, dense: Tensor, mode: str, values: Tensor | None = None) -> Tensor:
        """For each row, the sum or max of the rows of `dense` that it lists; zero where it lists none."""
        # An embedding bag is a CSR product, and several times quicker than torch.sparse on a CPU.
        return functional.embedding_bag(
            self.columns,
            dense.contiguous(),
            self.starts,
            mode=mode,
            per_sample_weights=values,
            include_last_offset=True,
        )


@dataclass(frozen=True, eq=False)
class Sparse:
    """A constant sparse matrix. `matrix @ dense` has a gradient for `dense`."""

    pattern: Pattern
    values: Tensor

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> Self:
        return cls(Pattern(matrix), tensor(matrix.data.astype(np.float32)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.pattern.matrix.shape

    def __matmul__(self, dense: Tensor) -> Tensor:
        if dense.requires_grad and torch.is_grad_enabled():
            return _Product.apply(dense, self)
        return self.pattern.reduce(dense.detach(), "sum", self.values)


Rows = Tensor | Sparse
"""A row per node: hidden states, or input features, which may be sparse."""


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, dense: Tensor, matrix: Sparse) -> Tensor:
        context.matrix = matrix
        return matrix @ dense.detach()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        pattern, places = context.matrix.pattern.transposed
        return pattern.reduce(gradient, "sum", context.matrix.values.index_select(0, places)), None


def as_rows(matrix: Matrix) -> Rows:
    return tensor(matrix) if isinstance(matrix, np.ndarray) else Sparse.of(matrix)


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    """Zeros at the rate, to the nearest 1/256, and elsewhere the factor that keeps the mean at one."""
    # Each random 64-bit word decides eight entries, where torch's own dropout draws once for each.
    kept = 256 - round(rate * 256)
    words = torch.empty((like.numel() + 7) // 8, dtype=torch.int64, device=like.device).random_(-(2**63), None)
    draws = words.view(torch.uint8)[: like.numel()].view(like.shape).to(like.dtype)
    return draws.lt_(kept).mul_(256 / kept)


def dropout(rows: Rows, rate: float) -> Any:
    """Dropout. The zeros of a sparse matrix stay zero, so only its stored values are drawn for."""
    if not rate:
        return rows
    if isinstance(rows, Sparse):
        return Sparse(rows.pattern, dropout(rows.values, rate))
    return rows * dropout_mask(rows, rate)

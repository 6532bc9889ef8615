"""Sparse products and dropout that are quick on a CPU and run unchanged on CUDA."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from nrl_core.backends.blocks import BLOCK_VALUES, empty, side_by_side
from nrl_core.backends.device import device, using
from nrl_core.base.graph import Matrix

BLOCK_WORK, ROW_WORK = 50_000, 4
"""In entries: what a thread takes at a time, and what a row costs besides its entries."""
LEAST_WIDTH_IN_BLOCKS = 8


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
        with using(self.starts.device):  # A GPU's gradients are found on a thread of torch's own.
            return Pattern(flipped), tensor(flipped.data)

    @cached_property
    def blocks(self) -> list[tuple[slice, slice]]:
        """Runs of rows that take about equally long, each with its entries. A GPU takes them all at once."""
        starts, rows = self.matrix.indptr, self.matrix.shape[0]
        work = starts + ROW_WORK * np.arange(rows + 1)
        count = work[-1] // BLOCK_WORK if self.starts.is_cpu else 1
        cuts = np.searchsorted(work, np.arange(1, count) * BLOCK_WORK)
        bounds = [0, *np.unique(cuts[cuts < rows]).tolist(), rows]
        return [(slice(first, last), slice(int(starts[first]), int(starts[last]))) for first, last in pairwise(bounds)]

    def reduce(self, dense: Tensor, mode: str, values: Tensor | None = None) -> Tensor:
        """For each row, the sum or max of the rows of `dense` that it lists; zero where it lists none."""
        # An embedding bag is a CSR product, and several times quicker than torch.sparse on a CPU.
        bag = partial(functional.embedding_bag, weight=dense.contiguous(), mode=mode, include_last_offset=True)

        if dense.requires_grad or len(self.blocks) == 1 or dense.shape[1] < LEAST_WIDTH_IN_BLOCKS:
            return bag(self.columns, offsets=self.starts, per_sample_weights=values)
        result = empty(self.matrix.shape[0], dense.shape[1], like=dense)

        def fill(block: tuple[slice, slice]) -> None:
            rows, entries = block
            starts = self.starts[rows.start : rows.stop + 1] - entries.start
            weights = None if values is None else values[entries]
            result[rows] = bag(self.columns[entries], offsets=starts, per_sample_weights=weights)

        side_by_side(fill, self.blocks)
        return result


@dataclass(frozen=True, eq=False)
class Sparse:
    """A constant sparse matrix. `matrix @ dense` has a gradient for `dense`."""

    pattern: Pattern
    values: Tensor
    features: Tensor | None = None
    """Dense rows that never change, so that their product is found only once."""

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> Self:
        return cls(Pattern(matrix), tensor(matrix.data.astype(np.float32)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.pattern.matrix.shape

    @cached_property
    def _of_features(self) -> Tensor:
        assert self.features is not None
        return self.pattern.reduce(self.features, "sum", self.values)

    def transposed_times(self, dense: Tensor) -> Tensor:
        """A few columns are scattered sooner than a large matrix is transposed, and a sample is used only once."""
        if len(self.pattern.blocks) == 1 or dense.shape[1] >= LEAST_WIDTH_IN_BLOCKS:
            return self._transposed @ dense
        matrix = self.pattern.matrix
        transposed = sparse.csc_array((self.values.numpy(), matrix.indices, matrix.indptr), matrix.shape[::-1])
        return torch.from_numpy(transposed @ dense.numpy(force=True))

    @cached_property
    def _transposed(self) -> "Sparse":
        pattern, places = self.pattern.transposed
        return Sparse(pattern, self.values.index_select(0, places))

    def __matmul__(self, dense: Tensor) -> Tensor:
        if dense is self.features:
            return self._of_features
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
        return context.matrix.transposed_times(gradient), None


def affine(H: Rows, W: Tensor, b: Tensor) -> Tensor:
    """H W + b, where b is one row or has a row for each of H's."""
    return torch.addmm(b, H, W) if isinstance(H, Tensor) else H @ W + b


def convolve(A: Sparse, H: Rows, W: Tensor, b: Tensor) -> Tensor:
    """A H W + b, in the cheaper order. Where H needs no gradient, nor does A H, which saves a second pass over A."""
    if isinstance(H, Tensor) and isinstance(A, Sparse):
        saves_a_pass = torch.is_grad_enabled() and not H.requires_grad and len(W) <= 2 * W.shape[1]
        if H is A.features or saves_a_pass:
            return affine(A @ H, W, b)
    return affine(A, H @ W, b)


def as_rows(matrix: Matrix) -> Rows:
    return tensor(matrix) if isinstance(matrix, np.ndarray) else Sparse.of(matrix)


def _draws(like: Tensor) -> Tensor:
    """A random byte for each entry. One 64-bit draw serves eight, where torch's own dropout draws once for each."""
    words = empty((like.numel() + 7) // 8, like=like.new_empty(0, dtype=torch.int64)).random_(-(2**63), None)
    return words.view(torch.uint8)[: like.numel()].view(like.shape)


def _kept(rate: float) -> int:
    return 256 - round(rate * 256)


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    """Zeros at the rate, to the nearest 1/256, and elsewhere the factor that keeps the mean at one."""
    return _draws(like).to(like.dtype).lt_(_kept(rate)).mul_(256 / _kept(rate))


def dropout(rows: Rows, rate: float) -> Any:
    """Dropout. The zeros of a sparse matrix stay zero, so only its stored values are drawn for."""
    if _kept(rate) == 256:
        return rows
    if isinstance(rows, Sparse):
        return Sparse(rows.pattern, dropout(rows.values, rate))
    if rows.is_cpu and rows.numel() > BLOCK_VALUES:
        from nrl_core.backends.dropout_kernel import FusedDropout  # Only large data waits for numba's import.

        return FusedDropout.apply(rows, _draws(rows), _kept(rate))
    return rows * dropout_mask(rows, rate)

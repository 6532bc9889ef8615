"""The steps of any kernel: principal components of the features as they grow, and at the end the Gram matrix."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from nrl_core.algorithms.kernels.shared.gram import KernelForm
from nrl_core.base.cores import side_by_side
from nrl_core.method import Step

SPARE_AXES = 8
SWEEPS, LAST_SWEEPS = 1, 3
DENSE_SHARE = 0.1
AXES_AT_ONCE = 20


@dataclass(frozen=True, eq=False)
class Stage:
    """A kernel's features so far, a row per graph. The last has progress 1."""

    progress: float
    features: np.ndarray | sparse.csr_array
    inside: Mapping[str, np.ndarray] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


class KernelPCA:
    """Kernel PCA by subspace iteration on explicit features. Each call starts from the last, so frames flow."""

    def __init__(self, graphs: int, dimensions: int) -> None:
        self.dimensions = dimensions
        self.guess = np.random.default_rng(0).standard_normal((graphs, min(graphs, dimensions + SPARE_AXES)))
        self.basis = self.guess

    def __call__(self, features: sparse.csr_array, sweeps: int) -> np.ndarray:
        # Most deep features occur in one graph alone, and add only to the diagonal.
        is_shared = np.bincount(features.indices, minlength=features.shape[1]) > 1
        shared, alone = features[:, is_shared], features.power(2) @ ~is_shared
        is_dense = shared.nnz > DENSE_SHARE * np.prod(shared.shape)
        matrix = shared.toarray() if is_dense else shared

        def centred_gram_times(basis: np.ndarray) -> np.ndarray:
            centred = basis - basis.mean(axis=0)
            # There can be millions of sparse features, each with a value for every axis that is taken at once.
            groups = [centred] if is_dense else np.array_split(centred, -(-basis.shape[1] // AXES_AT_ONCE), axis=1)
            product = np.hstack(side_by_side(lambda axes: matrix @ (matrix.T @ axes), groups))
            product += alone[:, None] * centred
            return product - product.mean(axis=0)

        basis = self.basis
        for _ in range(sweeps):
            basis = np.linalg.qr(centred_gram_times(basis))[0]
        product = centred_gram_times(basis)
        values, rotation = (part[..., ::-1] for part in np.linalg.eigh(basis.T @ product))
        real = values > 1e-12 * max(values[0], 1)
        axes = product @ (rotation * real / np.where(real, values, 1))
        axes *= np.where((axes * self.basis).sum(axis=0) < 0, -1, 1)
        # Axes beyond the present rank start afresh, in case later features raise it.
        self.basis = np.where(real, axes, self.guess)
        return (axes * np.sqrt(values * real))[:, : self.dimensions].astype(np.float32)


def steps(stages: Iterable[Stage], graphs: int, dimensions: int, similarity: KernelForm) -> Iterator[Step]:
    components = KernelPCA(graphs, dimensions)
    for stage in stages:
        scaled = similarity.rescale(stage.features)
        if stage.progress < 1:
            yield Step(stage.progress, components(scaled, SWEEPS))
            continue
        vectors, notes = components(scaled, LAST_SWEEPS), stage.notes
        if (used := max(int(vectors.any(axis=0).sum()), min(graphs, 2))) < dimensions:
            notes += (f"dimensions was lowered from {dimensions} to {used}: these graphs differ in no more ways.",)
        yield Step(1.0, vectors[:, :used].copy(), gram=similarity.gram(scaled), inside=stage.inside, notes=notes)


def accumulate(blocks: Iterable[sparse.csr_array], rounds: int) -> Iterator[Stage]:
    """A stage for the block of round 0 and for each later one. Side by side, blocks give the sum of their kernels."""
    so_far = []
    for done, block in enumerate(blocks):
        so_far.append(block)
        yield Stage(done / rounds if rounds else 1.0, sparse.hstack(so_far, format="csr"))

"""Principal component analysis."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nrl_core.method import Info, Projection, Step

if TYPE_CHECKING:
    import numpy as np


class PCA(Projection):
    """The vectors seen along their directions of greatest variance.

    It is immediate and needs no seed. Above 20,000 rows the directions are found on a fixed sample.
    `inside["explained_variance"]` holds each axis's share of the variance.
    """

    info = Info(
        title="PCA",
        idea="Look at the vectors from the side on which they are most spread out.",
        paper="Pearson, On Lines and Planes of Closest Fit to Systems of Points in Space (1901)",
        equation=r"\max_{W^\top W = I} \lVert (Z - \bar Z) W \rVert_F^2",
    )

    def seconds(self, rows: int) -> float:
        return 2e-6 * rows

    def steps(self, vectors: np.ndarray, seed: int) -> Iterator[Step]:
        from nrl_core.backends.linalg import principal_components

        points, shares, _ = principal_components(vectors, self.dimensions)
        yield Step(1.0, points, inside={"explained_variance": shares})

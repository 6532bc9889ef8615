"""An autoencoder on the rows of the adjacency or the feature matrix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.neural import base, costs, departures
from nrl_core.method import Departure, Info, Inputs, TargetMatrix, Trained
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    import numpy as np

    from nrl_core.backends.training import Learner
    from nrl_core.base.graph import Graph, Matrix


class Autoencoder(base.Neural):
    """Dense tanh layers and a linear output, trained on the squared error of every entry.

    More than one layer makes it deep, noise makes it denoising, and sparsity adds an L1 penalty on the vectors. The
    noise hides entries rather than adding to them, so sparse rows stay sparse. Adjacency rows are those of the GCN's
    operator, at length 1. The error is computed without forming the reconstruction, so memory is linear in the edges.
    """

    info = Info(
        title="Autoencoder",
        idea="Each node's list of neighbours, or its features, is squeezed through a narrow layer and rebuilt.",
        when="You want to compress neighbour lists or features without labels, and a linear SVD is too rigid.",
        paper="Hinton and Salakhutdinov, Reducing the Dimensionality of Data with Neural Networks, Science 2006",
        equation=r"\min \sum_v \| x_v - g(f(\tilde x_v)) \|^2 + \frac{\lambda}{\sqrt d} \| f(\tilde x_v) \|_1",
        uses=frozenset({"weights", "features"}),
        departures=(
            Departure(
                "Part of each row is hidden and must be guessed back. The paper rebuilds rows that it sees whole.",
                off={"noise": 0},
            ),
            Departure(
                "It has tanh layers, trained by Adam from random weights. The paper has logistic ones, pretrained a "
                "layer at a time."
            ),
            departures.AVERAGED_WEIGHTS,
            departures.SCALED_FEATURES,
        ),
    )
    estimate = costs.AutoencoderCost

    dimensions: int = base.dimensions(32, main=False)
    matrix: Literal["adjacency", "features"] = choice("adjacency", "Which matrix's rows are rebuilt.", main=True)
    layers: int = number(1, 1, 4, "How many layers lead down to the vector, and as many back up.", main=True)
    noise: float = number(0.5, 0, 0.9, "The share of each row that is hidden and must be guessed back.", main=True)
    sparsity: float = number(0, 0, 1, "How hard the vectors' values are pushed to zero.")

    def unfit(self, graph: Graph) -> str | None:
        if self.matrix == "features" and graph.features is None:
            return "The autoencoder is set to rebuild features, and these nodes have none."
        return super().unfit(graph)

    def features(self, graph: Graph, seed: int) -> Matrix:
        from nrl_core.algorithms.neural.shared.operators import normalised
        from nrl_core.backends.features import scaled
        from nrl_core.backends.linalg import unit_rows

        if self.matrix == "features" and graph.features is not None:
            return scaled(graph.features)
        return unit_rows(normalised(graph.simple))

    def started_from(self, graph: Graph, inside: Mapping[str, np.ndarray]) -> base.Start:
        """It reads the rows that it rebuilds, never a spectral embedding."""
        return "features"

    def notes(self, graph: Graph) -> tuple[str, ...]:
        if self.matrix == "features":
            return ("Rebuilding features ignores the edges.",)
        return () if graph.features is None else ("Rebuilding the adjacency matrix ignores the features.",)

    def learner(self, inputs: Inputs, features: Matrix) -> Learner:
        from nrl_core.algorithms.neural.autoencoder.model import RowAutoencoder

        return RowAutoencoder(features, self.dimensions, self.layers, self.noise, self.sparsity)

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix | None:
        if "right_factor" not in trained.inside:
            return None
        rows, factors = self.features(trained.graph, trained.seed), ("left_factor", "right_factor")
        left, right = (trained.inside[name] for name in factors)
        columns: Literal["features", "nodes"] = "features" if self.matrix == "features" else "nodes"
        return TargetMatrix(f"Scaled {self.matrix}", rows, "The decoder's output", left, right, columns=columns)

"""struc2vec: skip-gram on walks between nodes whose surroundings look alike."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from nrl_core.algorithms.walks.walk_method import EXTRA_PASSES, IN_PARTS, WalkMethod, rate_setting, window_setting
from nrl_core.method import Departure, Info, Inputs, Step
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.walks.shared.corpus import Walks
    from nrl_core.base.graph import Graph


class Struc2Vec(WalkMethod):
    """Walks over a stack of similarity graphs, learnt by skip-gram.

    Layer k links nodes whose rings, out to k steps, hold similar degrees. Weights and direction are ignored. Nearby
    vectors mean similar roles, not linked nodes, so expect no communities and weak link prediction.
    """

    info = Info(
        title="struc2vec",
        idea="Nodes that play the same role, such as hub or bridge, get similar vectors however far apart they are.",
        when="You care what part a node plays, such as hub or leaf, and not which community it is in.",
        paper="Ribeiro, Saverese and Figueiredo, struc2vec: Learning Node Representations from Structural Identity, "
        "KDD 2017",
        equation=r"f_k(u, v) = f_{k-1}(u, v) + \mathrm{DTW}\big(s(R_k(u)), s(R_k(v))\big), \quad w_k = e^{-f_k}",
        max_nodes=20_000,
        departures=(
            Departure(
                "The window is 3 and the learning rate starts at 0.0125. The authors' code has 10 and 0.025.",
                off={"window": 10, "learning_rate": 0.025},
            ),
            Departure(
                "Training is node2vec's, with negative sampling and added context vectors. The paper has a "
                "hierarchical softmax."
            ),
            Departure(
                "The paper's three optional shortcuts are always on: runs of equal degrees are merged, each node is "
                "compared with only some of about its degree, and the layers are few."
            ),
            Departure(
                "Degrees within 9% count as equal, ties in degree are settled by the outer rings, and the time "
                "warping is exact where the paper's is approximate."
            ),
            EXTRA_PASSES,
            IN_PARTS,
        ),
    )
    views = ("walks", "visits", "window")

    layers: int = number(5, 1, 6, "How many rings around a node make up its role; 1 is its degree alone.", main=True)
    stay: float = number(0.3, 0.05, 1, "The chance that a walk steps within its layer instead of changing layer.")
    window: int = window_setting(3)
    learning_rate: float = rate_setting(0.0125)

    def walker(self, graph: Graph, seed: int) -> Walks:
        import numpy as np

        from nrl_core.algorithms.walks.struc2vec.role_walks import RoleWalker
        from nrl_core.algorithms.walks.struc2vec.structural_distance import (
            candidate_pairs,
            ring_distances,
            ring_histograms,
        )
        from nrl_core.base.cores import side_by_side

        # 1. The structural distance f_k(u, v), between the degrees in the rings R_k(u) and R_k(v).
        rings, degrees = ring_histograms(graph.simple, self.layers)
        pairs = candidate_pairs(rings, degrees, np.random.default_rng(seed))
        distances = np.cumsum(side_by_side(lambda ring: ring_distances(ring, degrees, pairs), rings), axis=0)
        # 2. The multilayer graph, whose layer k has the weights exp(-f_k).
        return RoleWalker(graph.nodes, pairs, distances, self.stay)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.backends.skipgram.model import untrained

        # The distances take a while, so the untrained picture goes first.
        yield Step(0.0, untrained(inputs.graph.nodes, self.dimensions, seed))
        # 3. Walks on that graph, and 4. skip-gram on them.
        yield from islice(self.learn(self.walker(inputs.graph, seed), seed, add_context=True), 1, None)

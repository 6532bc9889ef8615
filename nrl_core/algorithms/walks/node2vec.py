"""node2vec: skip-gram on walks that remember where they came from."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from nrl_core.algorithms.walks.walk_method import EXTRA_PASSES, IN_PARTS, SHARED_NEGATIVES, WalkMethod
from nrl_core.method import Demo, Departure, Info, Inputs, Step
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.walks.shared.corpus import Walks
    from nrl_core.base.graph import Graph


def search_bias(d_tx: int, p: float, q: float) -> float:
    """α_pq(t, x), for a walk that came from t and may go on to x, which is d_tx edges from t (section 3.2.2)."""
    return (1 / p, 1, 1 / q)[d_tx]


def chance_strength(graph: Graph) -> float:
    """1 / √(mean degree): a pattern whose eigenvalue in the walk's matrix is below this cannot be told from chance.

    Weight decay erases the patterns below a threshold, so a fixed one would erase the real but faint ones of a dense
    graph.
    """
    starts = graph.adjacency.indptr
    return math.sqrt((starts[1:] > starts[:-1]).sum() / max(starts[-1], 1))


class Node2Vec(WalkMethod):
    """Second-order random walks, learnt by skip-gram with negative sampling.

    The walks are exact for any p and q. They follow weights and direction, and need no table per pair of edges.
    A walk ends at a node with no way out. An isolated node is in no pair, so its vector means nothing.

    Adding the context vectors scores about a point higher. From 2,048 nodes on, training runs on several cores, and
    above 40,000 the default walks are fewer and shorter.

    The preset `wide_window` suits sparse graphs such as citations, and `many_close_pairs` dense ones with hubs.
    """

    info = Info(
        title="node2vec",
        idea="Nodes that meet on random walks get similar vectors; p and q steer the walks to stay close or to roam.",
        when="You have only the edges and want a sound first choice for communities, classes or missing links.",
        paper="Grover and Leskovec, node2vec: Scalable Feature Learning for Networks, KDD 2016",
        equation=r"P(x \mid t \to v) \propto w_{vx} \cdot \begin{cases} 1/p & x = t \\ 1 & t \to x \text{ is an edge}"
        r" \\ 1/q & \text{otherwise} \end{cases}",
        uses=frozenset({"weights", "direction"}),
        presets={
            "wide_window": {"window": 20},
            "many_close_pairs": {"p": 0.25, "q": 0.25, "window": 5, "walks_per_node": 30},
        },
        demos={
            "p": Demo(
                "rings",
                "At low p a walk dithers and the rings are a tangle; at high p it sweeps round its ring, and the four "
                "come apart.",
                values=(1 / 16, 16),
            ),
            "q": Demo(
                "two-truths",
                "Circles (the colours) are full of triangles and markets have none: low q shuns triangles and sorts by "
                "market, and high q sorts by circle.",
                values=(0.25, 4),
            ),
        },
        departures=(
            Departure(
                "Each node's context vector is added to its own, which draws small graphs more cleanly. The paper "
                "keeps only the node's own.",
                off={"add_context": False},
            ),
            Departure(
                "Weight decay shrinks all vectors as they train, so that they keep the broad patterns and fit fewer "
                "chance edges. It is divided by the root of the mean degree, since denser graphs are less noisy. The "
                "paper has none.",
                off={"weight_decay": 0},
            ),
            SHARED_NEGATIVES,
            EXTRA_PASSES,
            IN_PARTS,
        ),
    )
    views = ("walks", "second_order_step", "visits", "window")

    p: float = number(
        1, 1 / 16, 16, "Low p makes a walk step back to where it just was.", main=True, log=True, label="Return p"
    )
    q: float = number(
        1, 1 / 16, 16, "Low q sends a walk outward; high q keeps it close by.", main=True, log=True, label="In-out q"
    )
    add_context: bool = choice(True, "Add each node's context vector, which skip-gram also learns, to its own.")
    weight_decay: float = number(0.5, 0, 4, "Shrinks the vectors as they train, which removes noise and fine detail.")

    @classmethod
    def restated(cls, parameters: Mapping[str, Any], training_labels: int) -> dict[str, Any]:
        """Up to release 0.2.0 there was no weight decay."""
        return {"weight_decay": 0.0, **parameters}

    def walker(self, graph: Graph, seed: int) -> Walks:
        """Takes the edge from v to x in proportion to π_vx = α_pq(t, x) · w_vx: `search_bias`, in a compiled loop."""
        from nrl_core.backends.random_walks import Walker

        return Walker(graph.adjacency, self.p, self.q)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        """The paper's Algorithm 1."""
        from nrl_core.algorithms.walks.shared.corpus import Corpus
        from nrl_core.algorithms.walks.shared.skip_gram import skip_gram
        from nrl_core.backends.skipgram.objectives import NegativeSampling

        # 1. Walk: r biased walks of length l from every node u. Their windows are its neighbourhood N_S(u).
        walks = Corpus(self.walker(inputs.graph, seed), self.walks_per_node, self.walk_length, seed)
        # 2. Skip-gram: maximise Σ_u log Pr(N_S(u) | f(u)) (Eq. 1). Negative samples stand in for the sum Z_u of Eq. 2.
        softmax = partial(NegativeSampling, negatives=self.negatives)
        decay = self.weight_decay * chance_strength(inputs.graph)
        return skip_gram(walks, softmax, self, add_context=self.add_context, weight_decay=decay)

"""DeepWalk: word2vec on plain random walks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.walks.walk_method import WalkMethod, rate_setting
from nrl_core.method import Info, Inputs, Step
from nrl_core.parameters import choice

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph


class DeepWalk(WalkMethod):
    """Plain random walks, learnt by skip-gram with a hierarchical softmax.

    The softmax is a Huffman tree over how often the walks visit each node, and `negatives` has no effect on it. With
    negative sampling this is node2vec at p = q = 1, without its added context vectors. CBOW separates communities much
    less well than skip-gram does, above all with the tree.

    Unlike the paper's, the walks follow weights. There are fewer and longer ones (10 of 80 nodes, against 80 of 40),
    and the learning rate is lower. An epoch repeats its walks on a graph of up to 100 nodes, and where sinks cut the
    walks short. The preset `wide_window` suits sparse graphs such as citations.

    From 4,096 nodes on, skip-gram runs on several cores. The nodes are then dealt at random into 2 to 16 parts, and
    each part has a tree of its own. Above 40,000 nodes the default walks are fewer and shorter.
    """

    info = Info(
        title="DeepWalk",
        idea="Treat random walks as sentences and nodes as words, and learn to predict each node's companions.",
        when="You have only the edges and want communities from the plainest walk method, with little to tune.",
        paper="Perozzi, Al-Rfou and Skiena, DeepWalk: Online Learning of Social Representations, KDD 2014",
        equation=r"\max_z \sum_{i} \sum_{0 < |j| \le w} \log P(v_{i+j} \mid z_{v_i})",
        uses=frozenset({"weights", "direction"}),
        presets={"wide_window": {"window": 20}},
    )

    objective: Literal["hierarchical", "negative_sampling"] = choice(
        "hierarchical", "Pick a node by a path down a tree, or tell it from a few random nodes.", main=True
    )
    architecture: Literal["skipgram", "cbow"] = choice(
        "skipgram", "Predict a node from each of its companions in turn, or from their average.", main=True
    )
    learning_rate: float = rate_setting(0.01)

    def questions(self, graph: Graph) -> float:
        """Each level of the tree counts as half a question, which is about what it costs."""
        return math.log2(graph.nodes + 1) / 2 if self.objective == "hierarchical" else super().questions(graph)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        walker = self.walker(inputs.graph, seed)
        return self.learn(walker, seed, hierarchical=self.objective == "hierarchical", cbow=self.architecture == "cbow")

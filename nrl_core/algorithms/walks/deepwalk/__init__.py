"""DeepWalk: word2vec on plain random walks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.walks import costs
from nrl_core.algorithms.walks.walk_method import EXTRA_PASSES, IN_PARTS, WalkMethod, rate_setting
from nrl_core.method import Departure, Info, Inputs, Step
from nrl_core.parameters import choice

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph


class DeepWalk(WalkMethod):
    """Plain random walks, learnt by skip-gram with a hierarchical softmax.

    The softmax is a Huffman tree over how often the walks visit each node, and `negatives` has no effect on it. With
    negative sampling this is node2vec at p = q = 1, without its added context vectors. CBOW separates communities much
    less well than skip-gram does, above all with the tree.

    The preset `wide_window` suits sparse graphs such as citations. From 2,048 nodes on, skip-gram runs on several
    cores, and each part of the nodes has a tree of its own. Above 40,000 nodes the default walks are fewer and shorter.
    """

    info = Info(
        title="DeepWalk",
        idea="Treat random walks as sentences and nodes as words, and learn to predict each node's companions.",
        when="You have only the edges and want communities from the plainest walk method, with little to tune.",
        paper="Perozzi, Al-Rfou and Skiena, DeepWalk: Online Learning of Social Representations, KDD 2014",
        equation=r"\max_z \sum_{i} \sum_{0 < |j| \le w} \log P(v_{i+j} \mid z_{v_i})",
        uses=frozenset({"weights", "direction"}),
        presets={"wide_window": {"window": 20}},
        departures=(
            Departure(
                "There are 10 walks of 80 nodes from each node, a quarter of the paper's work. The paper has 80 walks "
                "of 40.",
                off={"walks_per_node": 80, "walk_length": 40},
            ),
            Departure("The learning rate starts at 0.01. The paper's starts at 0.025.", off={"learning_rate": 0.025}),
            Departure("A walk follows the weights of the edges. The paper's takes every edge with the same chance."),
            Departure(
                "As in word2vec's code, each window is cut to a random width up to w, so that nearer nodes count for "
                "more, and its nodes are updated together."
            ),
            EXTRA_PASSES,
            IN_PARTS,
        ),
    )

    objective: Literal["hierarchical", "negative_sampling"] = choice(
        "hierarchical", "Pick a node by a path down a tree, or tell it from a few random nodes.", main=True
    )
    architecture: Literal["skipgram", "cbow"] = choice(
        "skipgram", "Predict a node from each of its companions in turn, or from their average.", main=True
    )
    learning_rate: float = rate_setting(0.01)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        """The paper's Algorithm 1."""
        from nrl_core.algorithms.walks.deepwalk.hierarchical_softmax import HierarchicalSoftmax
        from nrl_core.algorithms.walks.shared.corpus import Corpus
        from nrl_core.algorithms.walks.shared.skip_gram import skip_gram
        from nrl_core.backends.skipgram.objectives import NegativeSampling

        # 1. Walk: γ random walks of length t from every node.
        walks = Corpus(self.walker(inputs.graph, seed), self.walks_per_node, self.walk_length, seed)
        # 2. Skip-gram (Algorithm 2): maximise log Pr(u_k | Φ(v_j)) for each u_k within w steps of v_j.
        negative_sampling = partial(NegativeSampling, negatives=self.negatives)
        softmax = HierarchicalSoftmax if self.objective == "hierarchical" else negative_sampling
        return skip_gram(walks, softmax, self, cbow=self.architecture == "cbow")

    def seconds(self, graph: Graph) -> float:
        return costs.walk_seconds(self, graph, hierarchical=self.objective == "hierarchical")

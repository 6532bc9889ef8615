"""LINE: skip-gram on single edges."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.walks import costs
from nrl_core.algorithms.walks.walk_method import rate_setting
from nrl_core.method import Departure, Info, Inputs, Method, Step
from nrl_core.parameters import Value, choice, number

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph

FEW_EDGES = 1_000
"""A graph with fewer edges is trained for as long as one with this many."""


class Line(Method):
    """Edges drawn by weight, learnt with negative sampling.

    The first order ignores direction, as it must; the second follows it. For both, each order gets half of the
    dimensions, and the halves are scaled to length 1 and joined. An undirected edge is learnt both ways when drawn.

    Its time grows with the edges, where theirs grows with the nodes.
    """

    info = Info(
        title="LINE",
        idea="Linked nodes get similar vectors (first order), and so do nodes with the same neighbours (second order).",
        when="The graph is dense, weighted or directed, and direct neighbours already say most of what matters.",
        paper="Tang et al., LINE: Large-scale Information Network Embedding, WWW 2015",
        equation=r"\max \sum_{(u, v)} w_{uv} \big( \log \sigma(c_v^\top z_u) + K \, \mathbb{E}_{x}"
        r" \log \sigma(-c_x^\top z_u) \big), \quad c = z \text{ for the first order}",
        uses=frozenset({"weights", "direction"}),
        departures=(
            Departure(
                "Both orders together have 128 dimensions. In the paper each order has 128 before they are joined.",
                off={"dimensions": 256},
            ),
            Departure("The learning rate starts at 0.05. The paper's starts at 0.025.", off={"learning_rate": 0.025}),
            Departure(
                "The paper links nodes of low degree to their neighbours' neighbours. That is left out, so LINE sees "
                "one step only and trails the walk methods on sparse graphs."
            ),
            Departure(
                "The number of edges drawn grows with the graph, and is that of 1,000 edges at least. The paper draws "
                "10 billion."
            ),
            Departure(
                "The two halves are each scaled to length 1 and joined. The paper leaves their balance to a classifier."
            ),
        ),
    )
    views = ("matrices", "step")

    order: Literal["first", "second", "both"] = choice(
        "both", "Draw together linked nodes, nodes that share neighbours, or half the vector for each.", main=True
    )
    dimensions: int = number(128, 2, 512, "How many numbers describe each node.", log=True)
    epochs: int = number(75, 1, 1000, "How many times each edge is drawn, on average.", main=True, log=True)
    negatives: int = number(5, 1, 20, "How many random nodes are pushed away for each edge drawn.")
    learning_rate: float = rate_setting(0.05)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        import numpy as np

        from nrl_core.backends.linalg import unit_rows
        from nrl_core.base.cores import side_by_side

        if self.order != "both":
            yield from self._learn(inputs.graph, self.order, self.dimensions, seed)
            return
        first = self._learn(inputs.graph, "first", self.dimensions // 2, 2 * seed)
        second = self._learn(inputs.graph, "second", self.dimensions - self.dimensions // 2, 2 * seed + 1)
        while len(halves := list(filter(None, side_by_side(lambda half: next(half, None), (first, second))))) == 2:
            losses = [half.loss for half in halves if half.loss is not None]
            vectors = np.hstack([unit_rows(half.vectors) for half in halves])
            yield Step(halves[0].progress, vectors, sum(losses) / len(losses) if losses else None)

    def _learn(self, graph: Graph, order: str, dimensions: int, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.walks.line.edge_sampling import sampled_edges
        from nrl_core.backends.skipgram.model import SkipGram
        from nrl_core.backends.skipgram.objectives import NegativeSampling
        from nrl_core.backends.skipgram.schedule import train

        first = order == "first"
        adjacency = graph.simple if first else graph.adjacency
        # Negatives are drawn in proportion to degree^(3/4). The first order has no separate context vectors.
        objective = NegativeSampling(adjacency.sum(axis=0, dtype=float), self.negatives)
        model = SkipGram(
            graph.nodes, dimensions, objective, seed, window=1, forward=graph.directed and not first, tied=first
        )
        total = self.epochs * max(graph.edges, FEW_EDGES)
        return train(model, sampled_edges(adjacency, total, seed), total, self.learning_rate, seed)

    def unfit(self, graph: Graph) -> str | None:
        return None if graph.edges else "LINE learns from edges, and this graph has none."

    @classmethod
    def defaults_for(cls, graph: Graph) -> Mapping[str, Value]:
        return costs.lighter_edge_sampling(cls().epochs, graph)

    def seconds(self, graph: Graph) -> float:
        orders = 2 if self.order == "both" else 1
        tokens = 2 * orders * self.epochs * max(graph.edges, FEW_EDGES)
        return tokens * costs.token_seconds(self.dimensions // orders, 1, 1 + self.negatives)

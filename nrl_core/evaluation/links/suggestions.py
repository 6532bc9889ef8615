"""New links to suggest, from the whole graph and the vectors that were trained on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nrl_core.base.graph import Graph
from nrl_core.base.progress import Advance
from nrl_core.base.record import Record
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.links import candidates
from nrl_core.evaluation.links.candidates import POOL, POOL_PER_NODE, Candidates, places_within
from nrl_core.evaluation.links.learning import learn
from nrl_core.evaluation.links.names import MOST_SUGGESTIONS, PARTNERS, RANKINGS, rankings
from nrl_core.evaluation.links.path_search import first_side, shortlist
from nrl_core.evaluation.links.ranker import Ranker, Similarity
from nrl_core.evaluation.links.scorers import cosine_scorer
from nrl_core.evaluation.links.trial import hit_rates
from nrl_core.evaluation.links.vector_search import best_pairs, regions
from nrl_core.evaluation.splits import why_no_links
from nrl_core.parameters import unknown

NODES_AT_ONCE = 10_000
"""A hub is a candidate for most nodes, and its paths are followed once for each batch."""


@dataclass(frozen=True, eq=False)
class Suggester:
    graph: Graph
    vectors: np.ndarray
    ranking: str
    tested: Record
    """The run's link test, whose ranker it uses. It may be empty."""

    @classmethod
    def of(cls, graph: Graph, vectors: np.ndarray, ranking: str, record: Record) -> Self:
        """Keeps only what it needs of a run's record, since it is sent to a worker."""
        if reason := why_no_links(graph):
            raise NotApplicableError(reason)
        if ranking not in rankings(graph):
            raise unknown("link ranking", ranking, rankings(graph))
        ranker, prefix = Ranker.of(record), RANKINGS[ranking].prefix
        # A run without a ranker ordered the embedding's list otherwise, so its test says nothing of this one.
        is_tested = ranker or ranking == "adamic_adar"
        names = (f"{prefix}_precision", f"{prefix}_node_precision") if is_tested else ()
        curves = Record(arrays={name: record.arrays[name] for name in names if name in record.arrays})
        return cls(graph, vectors, ranking, Record.merge([curves, ranker.record]) if ranker else curves)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker.of(self.tested) or learn(self.graph, self.vectors, np.empty((0, 2), np.int32)).ranker

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity.of(self.ranker.similarity, self.graph, self.vectors)

    def _listed(self, pool: Candidates, count: int) -> Record:
        rows = pool.ranked(self.ranking, self.ranker, count)
        pairs, evidence = pool.pairs[rows], pool.evidence
        places = places_within(pairs[:, 0]) if pool.per_node else np.arange(len(rows))
        curve = f"{RANKINGS[self.ranking].prefix}_{'node_' if pool.per_node else ''}precision"
        arrays = {
            "pairs": pairs,
            "scores": pool.scores(self.ranking, self.ranker)[rows],
            "ranks": places + 1,
            "hit_rates": hit_rates(self.tested.arrays.get(curve, np.empty(0)), places, per_node=pool.per_node),
            "cosines": cosine_scorer(self.vectors).pairs(pairs),
            **{name: evidence.mutual(name)[rows] for name in ("adamic_adar", "paths", "l3")},
            **{name: evidence.from_each_end(name)[rows].astype(np.int32) for name in ("closest", "closest_shared")},
        }
        return Record({}, {"ranking": self.ranking}, arrays, pool.notes)

    def overall(self, count: int = MOST_SUGGESTIONS) -> Record:
        """The likeliest unlinked pairs of the graph, best first."""
        graph, similarity, size = self.graph, self.similarity, max(POOL, count)
        groups, weight = regions(graph, self.vectors), self.ranker.degree_weight * similarity.spread
        [(by_embedding, _)] = best_pairs(similarity.scorer, graph, groups, size, [weight])
        return self._listed(candidates.overall(graph, similarity, shortlist(graph, size), by_embedding, groups), count)

    def _of_nodes(self, nodes: np.ndarray, count: int) -> Record:
        weight, size = self.ranker.degree_weight, max(POOL_PER_NODE, count)
        return self._listed(candidates.of_each(self.graph, self.similarity, weight, nodes, size, self.ranking), count)

    def per_node(self, count: int = PARTNERS, advance: Advance = lambda share: None) -> Record:
        """Rows (node, partner): the best partners of each node, or of each on the first side."""
        nodes = first_side(self.graph, np.arange(self.graph.nodes))
        batches, parts = np.array_split(nodes, len(nodes) // NODES_AT_ONCE + 1), []
        for batch in batches:
            parts.append(self._of_nodes(batch, count))
            advance(len(parts) / len(batches))
        arrays = {name: np.concatenate([part.arrays[name] for part in parts]) for name in parts[0].arrays}
        return replace(parts[0], arrays=arrays)

    def partners(self, node: int) -> Record:
        """One node's best partners and, in a two-mode graph, the nodes of its own side that are most like it."""
        found, sides = self._of_nodes(np.array([node]), PARTNERS), self.graph.sides
        if sides is None:
            return found
        peers = np.setdiff1d(np.flatnonzero((sides == sides[node]) & (self.graph.degrees > 0)), [node])
        cosines = cosine_scorer(self.vectors).pairs(np.column_stack([np.full(len(peers), node), peers]))
        best = np.argsort(-cosines, kind="stable")[:PARTNERS]
        return Record.merge([found, Record(arrays={"alike": peers[best], "alike_scores": cosines[best]})])

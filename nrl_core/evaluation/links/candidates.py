"""The pairs that compete for the top of a list, and their order under each ranking."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nrl_core.base.graph import Graph
from nrl_core.evaluation.links.evidence import Evidence
from nrl_core.evaluation.links.path_search import Shortlist, shortlist_of_each
from nrl_core.evaluation.links.ranker import Ranker, Similarity
from nrl_core.evaluation.links.scorers import log_degrees, popularity_scorer
from nrl_core.evaluation.links.vector_search import REGION_NOTE, best_pairs, best_partners
from nrl_core.evaluation.splits import pair_keys

POOL, POOL_PER_NODE = 1_000, 25
"""How many pairs each index, and the embedding, puts forward."""
NOMINATORS = {
    "combined": ("paths", "popularity", "embedding"),
    "structure": ("paths", "popularity"),
    **{name: (name,) for name in ("embedding", "adamic_adar", "l3", "popularity")},
}
"""Whose pairs each ranking orders. Those that need no vectors never see a pair that only the vectors put forward."""


@dataclass(frozen=True, eq=False)
class Candidates:
    graph: Graph
    similarity: Similarity
    nominated: Mapping[str, np.ndarray]
    per_node: bool = False
    """Whether pairs are (node, partner) and compete within a node. Otherwise they are unordered."""
    notes: tuple[str, ...] = ()

    def _keys(self, pairs: np.ndarray) -> np.ndarray:
        if self.per_node:
            return pairs[:, 0].astype(np.int64) * self.graph.nodes + pairs[:, 1]
        return pair_keys(pairs, self.graph.nodes)

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        keys, rows = np.unique(self._keys(np.concatenate([*self.nominated.values()])), return_inverse=True)
        ends = np.cumsum([len(pairs) for pairs in self.nominated.values()])
        pairs = np.column_stack(np.divmod(keys, self.graph.nodes)).astype(np.int32)
        return pairs, dict(zip(self.nominated, np.split(rows, ends[:-1]), strict=True))

    @property
    def pairs(self) -> np.ndarray:
        return self._distinct[0]

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.of(self.graph, self.pairs)

    @cached_property
    def _features(self) -> np.ndarray:
        return self.evidence.features()

    @cached_property
    def _similarity_and_degrees(self) -> np.ndarray:
        logs = log_degrees(self.graph)
        return np.column_stack([self.similarity.pairs(self.pairs), logs[self.pairs[:, 0]] + logs[self.pairs[:, 1]]])

    def ingredients(self, structure_weights: np.ndarray) -> np.ndarray:
        """What `Ranker.mix` weighs."""
        return np.column_stack([self._features @ structure_weights, self._similarity_and_degrees])

    def scores(self, ranking: str, ranker: Ranker) -> np.ndarray:
        match ranking:
            case "combined":
                scores = self.ingredients(ranker.structure_weights) @ ranker.mix
            case "structure":
                scores = self._features @ ranker.structure_weights
            case "embedding":
                scores = self._similarity_and_degrees @ [1, ranker.degree_weight]
            case "popularity":
                scores = popularity_scorer(self.graph).pairs(self.pairs)
            case _:
                scores = self.evidence.mutual(ranking)
        return np.asarray(scores, np.float32)

    def ranked(self, ranking: str, ranker: Ranker, count: int, known: np.ndarray | None = None) -> np.ndarray:
        """The rows of the best pairs, or of each node's best, less those that `known` marks. Ties go to lower nodes."""
        is_entered, nominated = np.zeros(len(self.pairs), bool), self._distinct[1]
        for name in nominated.keys() & NOMINATORS[ranking]:
            is_entered[nominated[name]] = True
        rows = np.flatnonzero(is_entered if known is None else is_entered & ~known)
        rows = rows[np.argsort(-self.scores(ranking, ranker)[rows], kind="stable")]
        if not self.per_node:
            return rows[:count]
        rows = rows[np.argsort(self.pairs[rows, 0], kind="stable")]
        return rows[places_within(self.pairs[rows, 0]) < count]

    def among(self, pairs: np.ndarray) -> np.ndarray:
        """For each candidate, whether it is one of these unordered pairs."""
        return np.isin(pair_keys(self.pairs, self.graph.nodes), pair_keys(pairs, self.graph.nodes))


def places_within(nodes: np.ndarray) -> np.ndarray:
    """For ascending nodes: each row's place among the rows of its node, from 0."""
    return np.arange(len(nodes)) - np.searchsorted(nodes, nodes)


def _by_paths(listed: Shortlist) -> dict[str, np.ndarray]:
    return {"paths": listed.pairs(), "adamic_adar": listed.pairs("adamic_adar"), "l3": listed.pairs("l3")}


def overall(
    graph: Graph, similarity: Similarity, listed: Shortlist, by_embedding: np.ndarray, groups: list[np.ndarray]
) -> Candidates:
    """The candidates for the list of the whole graph, from searches that have been made."""
    nominated = _by_paths(listed) | {"embedding": by_embedding}
    if graph.sides is not None:
        count = listed.keys.shape[2]
        [(nominated["popularity"], _)] = best_pairs(popularity_scorer(graph), graph, groups, count)
    notes = (*listed.notes, REGION_NOTE) if len(groups) > 1 else listed.notes
    return Candidates(graph, similarity, nominated, notes=notes)


def of_each(
    graph: Graph,
    similarity: Similarity,
    degree_weight: float,
    nodes: np.ndarray,
    count: int = POOL_PER_NODE,
    ranking: str = "combined",
) -> Candidates:
    """The candidates for each node's own list. Those of the combined ranking include every other's."""
    wanted, nominated = set(NOMINATORS[ranking]), {}
    if wanted - {"embedding", "popularity"}:
        by_paths = _by_paths(shortlist_of_each(graph, nodes, count))
        nominated = by_paths if "paths" in wanted else {ranking: by_paths[ranking]}
    if "embedding" in wanted:
        weight = degree_weight * similarity.spread
        nominated["embedding"] = best_partners(similarity.scorer, graph, nodes, count, weight)
    if "popularity" in wanted and graph.sides is not None:
        nominated["popularity"] = best_partners(popularity_scorer(graph), graph, nodes, count)
    return Candidates(graph, similarity, nominated, per_node=True)

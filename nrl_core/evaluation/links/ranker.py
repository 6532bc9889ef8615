"""The weights that turn evidence about a pair into a score. They are learned on one graph and saved with the run."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.evaluation.links.evidence import FEATURE_COUNT
from nrl_core.evaluation.links.scorers import SCORERS, Scorer, example_pairs, make_scorer


@dataclass(frozen=True, eq=False)
class Similarity:
    """A scorer of vectors on a scale that is the same for every training: standard deviations above unlinked pairs."""

    scorer: Scorer
    centre: float
    spread: float

    @classmethod
    def of(cls, name: str, graph: Graph, vectors: np.ndarray) -> Self:
        examples = example_pairs(graph)
        if not len(examples.unlinked):  # nothing to rank, and no classifier could be fitted
            return cls(make_scorer("cosine", vectors, examples), 0, 1)
        scorer = make_scorer(name, vectors, examples)
        usual = scorer.pairs(examples.unlinked).astype(np.float64)
        return cls(scorer, float(usual.mean()), float(usual.std()) or 1)

    def pairs(self, pairs: np.ndarray) -> np.ndarray:
        return (self.scorer.pairs(pairs).astype(np.float64) - self.centre) / self.spread


@dataclass(frozen=True, eq=False)
class Ranker:
    """
    embedding = similarity + degree_weight × (log degree + log degree)
    structure = structure_weights · Evidence.features()
    combined  = mix · (structure, similarity, log degree + log degree)
    """

    similarity: str
    degree_weight: float
    structure_weights: np.ndarray
    mix: np.ndarray

    @property
    def record(self) -> Record:
        facts = {"link_similarity": self.similarity, "link_degree_weight": self.degree_weight}
        return Record({}, facts, {"ranker_structure": self.structure_weights, "ranker_mix": self.mix})

    @classmethod
    def of(cls, record: Record) -> Self | None:
        """None if the run learned none. Raises a ValueError or a KeyError if the record is malformed."""
        if "link_similarity" not in record.facts:
            return None
        name, weight = record.facts["link_similarity"], float(record.facts["link_degree_weight"])
        structure, mix = record.arrays["ranker_structure"], record.arrays["ranker_mix"]
        is_shaped = (structure.shape, mix.shape) == ((FEATURE_COUNT,), (3,))
        if not (name in SCORERS and is_shaped and weight >= 0 and np.isfinite([weight, *structure, *mix]).all()):
            raise ValueError("something is wrong with its link ranking")
        return cls(name, weight, structure, mix)

"""A run's link test as people read it: how many hidden edges each ranking had at the top of its list."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.evaluation.links.names import DEFAULT_RANKING, INDICES, RANKINGS
from nrl_core.evaluation.splits import unlinked_count

FEW_EDGES = 100
STRETCHES, STRETCHES_PER_NODE = (10, 30, 100, 250, 500), (1, 3, 10)
"""The last rank of each part of a list that has a hit rate of its own."""


def hit_rates(precision: np.ndarray, places: np.ndarray, *, per_node: bool) -> np.ndarray:
    """For places in a list, from 0: the share of hidden edges in the same stretch of the test's list, or NaN."""
    ends = np.unique(np.minimum([0, *(STRETCHES_PER_NODE if per_node else STRETCHES)], len(precision)))
    hits = np.append(0, precision)[ends] * ends
    rates = np.append(np.diff(hits) / np.diff(ends), np.nan)
    return np.asarray(rates[np.searchsorted(ends[1:], places, side="right")].round(4) + 0.0)


def _and(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


@dataclass(frozen=True, eq=False)
class Trial:
    """AUC says little about the top of a list, since nearly all of the pairs that it compares lie far below."""

    data: Dataset
    record: Record

    @classmethod
    def of(cls, data: Dataset, record: Record | None) -> Self | None:
        """None if no edges were held out."""
        return cls(data, record) if record and "link_k" in record.facts else None

    @property
    def pairs(self) -> np.ndarray:
        return self.record.arrays["held_out_pairs"]

    @property
    def hidden(self) -> int:
        return len(self.pairs)

    @property
    def top(self) -> int:
        return int(self.record.facts["link_k"])

    @cached_property
    def hits(self) -> dict[str, int]:
        """For each ranking that was tested, the hidden edges among its first `top` pairs."""
        names = {ranking: f"{about.prefix}_precision_at_k" for ranking, about in RANKINGS.items()}
        scores = self.record.scores
        return {ranking: round(self.top * scores[name]) for ranking, name in names.items() if name in scores}

    @property
    def chance_hits(self) -> float:
        return self.top * self.hidden / (self.hidden + unlinked_count(self.data.graph))

    @property
    def ranking(self) -> str:
        """The one to lead with. Releases up to 0.2.0 tested only the embedding's."""
        return DEFAULT_RANKING if DEFAULT_RANKING in self.hits else "embedding"

    @property
    def best_index(self) -> str:
        return max((name for name in INDICES if name in self.hits), key=self.hits.__getitem__)

    @property
    def words(self) -> str:
        is_current = self.ranking == DEFAULT_RANKING
        rivals = [f"{RANKINGS[name].title} found {self.hits[name]}" for name in INDICES if name in self.hits]
        guessing = f"about {self.chance_hits:.1f}" if self.chance_hits >= 0.05 else "none"
        edges = f"the {self.hidden:,} latest" if self.record.facts.get("link_by_time") else f"{self.hidden:,} known"
        sentences = [
            f"With {edges} edges hidden, the first {self.top} pairs of the "
            f"{'combined' if is_current else 'embedding’s'} list held {self.hits[self.ranking]} of them.",
            _and([*rivals, f"guessing would find {guessing}."]),
        ]
        if self.hidden < FEW_EDGES:
            sentences.append("So small a test is rough.")
        if not is_current:
            sentences.append("An earlier release ranked that list by the vectors alone; train again to test today’s.")
        return " ".join(sentences)

    @property
    def vectors_words(self) -> str:
        if "structure" not in self.hits:
            return ""
        alone, gain = self.hits["structure"], self.hits["combined"] - self.hits["structure"]
        effect = "add nothing" if gain == 0 else f"add {gain}" if gain > 0 else f"cost {-gain}"
        return (
            f"Structure alone found {alone}, so the vectors {effect} here. "
            f"The embedding’s own list found {self.hits['embedding']}."
        )

    def found(self, ranking: str) -> np.ndarray:
        """For each hidden edge, whether the ranking found it, in the sense of `found_words`."""
        if self.ranking == DEFAULT_RANKING:
            return self.record.arrays[f"{RANKINGS[ranking].prefix}_at_top"]
        return self.record.arrays["link_found"]

    def found_words(self, ranking: str) -> str:
        hidden = f"These {self.hidden:,} edges were hidden from a second training"
        if self.ranking == DEFAULT_RANKING:
            return f"{hidden}. An edge counts as found when it is among the first {self.top} pairs of its list."
        return (
            f"{hidden} and mixed with as many unlinked pairs. "
            "An edge counts as found when its vectors score in the better half."
        )

    def curves(self, kind: str) -> dict[str, np.ndarray]:
        """The "precision", "node_precision" or "roc" curve of each ranking that has one, by title."""
        names = {about.title: f"{about.prefix}_{kind}" for about in RANKINGS.values()}
        return {title: self.record.arrays[name] for title, name in names.items() if name in self.record.arrays}

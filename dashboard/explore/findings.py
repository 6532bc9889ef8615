"""A finished run as the page shows it: its own results, or the answers to what the widgets ask instead."""

from dataclasses import dataclass

import numpy as np

from dashboard.explore.session import Session
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.evaluation.links import DEFAULT_RANKING, SCORERS, rankings
from nrl_core.evaluation.outliers import outliers, why_no_outliers
from nrl_core.runs import questions
from nrl_core.runs.run import Run

NAMED_NODES = 130
"""Up to this size the view names every node, which leaves less room for links."""


def _outliers(run: Run) -> Record | None:
    graph = run.data.graph
    return None if why_no_outliers(graph) else outliers(graph, run.vectors, run.record.facts["metric"])


@dataclass(frozen=True)
class Findings:
    session: Session
    run: Run

    @property
    def data(self) -> Dataset:
        return self.run.data

    @property
    def unit(self) -> str:
        return self.data.level

    def clusters(self) -> Record | None:
        k, own = int(self.session.choices.amounts["k"]), self.run.record
        if "k" in own.facts and k in (0, own.facts["k"]):
            return own
        return self.session.asker.answer("clusters", questions.clusters(self.run, k or None))

    def scorer(self) -> str:
        """Empty where the run's own choice is on show."""
        return chosen if (chosen := self.session.choices.scorer) in SCORERS else ""

    def link_scores(self) -> Record | None:
        own = self.run.record
        if "link_scorer" not in own.facts:
            return None
        if not self.scorer():
            return own
        return self.session.asker.answer("link scores", questions.link_scores(self.run, self.scorer()))

    def ranking(self) -> str:
        """The one whose new links are drawn, listed and exported."""
        return chosen if (chosen := self.session.choices.ranking) in rankings(self.data.graph) else DEFAULT_RANKING

    def new_links(self) -> Record | None:
        tested = self.link_scores()
        if tested is None and self.session.asker.is_running("link scores"):
            return None
        return self.session.asker.answer("new links", questions.new_links(self.run, self.ranking(), tested))

    def link_count(self, amount: str = "links") -> int:
        """How many links to draw. By default, few enough that each can be read."""
        count = int(self.session.choices.amounts[amount])
        graph = self.data.graph
        return count if count >= 0 else int(np.clip(graph.edges // 15, 2, 5 if graph.nodes <= NAMED_NODES else 8))

    def outliers(self) -> Record | None:
        return self.session.kept("outliers", _outliers, self.run)

    def is_right(self) -> np.ndarray | None:
        """Per row, whether the top predicted class is one of its labels."""
        labels, top = self.data.labels, self.run.record.arrays.get("predicted_top")
        if labels is None or top is None:
            return None
        return labels.values[np.arange(len(top)), top] if labels.several else labels.values == top

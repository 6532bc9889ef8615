"""A run as someone is looking at it: with a drawing, a projection, clusters, links and a selection."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from nrl_core.analysis import questions as analyses
from nrl_core.base.cores import one_blas_thread
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.evaluation.links import RANKINGS
from nrl_core.evaluation.splits import why_no_links
from nrl_core.export.recipe import Source
from nrl_core.runs import questions
from nrl_core.runs.imported import method_title
from nrl_core.runs.replay import aligned, ignore
from nrl_core.runs.run import Run
from nrl_core.storage import store
from nrl_core.storage.selections import Selections
from nrl_core.view import colouring as paint
from nrl_core.view.colouring import Colouring
from nrl_core.view.look import Look
from nrl_core.view.messages import LinkSet, Marking, ranked_links
from nrl_core.view.playback import run_frames

HEADLINE = {
    "purity": "Purity",
    "nmi": "NMI",
    "modularity": "Modularity",
    "accuracy": "Accuracy",
    "combined_precision_at_k": "Link precision@{link_k}",
    "link_auc": "Link AUC",
}


def _answer(question: questions.Question) -> Record:
    with one_blas_thread():
        return store.cached(question.key) or store.keep_in_cache(question.key, question.work(ignore))


@dataclass(frozen=True, eq=False)
class Outcome:
    run: Run
    source: Source | None = None
    layout: Record | None = None
    clusters: Record | None = None
    centrality: Record | None = None
    communities: Record | None = None
    selections: Mapping[str, np.ndarray] = field(default_factory=dict)
    """The rows of each kept selection."""
    link_scores: Record | None = None
    new_links: Record | None = None
    projected: Record | None = None
    """The answer of another projection than PCA, which `projection` names."""
    projection: str = "PCA"
    dimensions: int = 2
    colouring: Colouring | None = None
    marking: Marking | None = None
    links_drawn: int = 0
    selection: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    look: Look = field(default_factory=Look)
    prefix: str = ""
    """Goes before the name of each file."""

    @classmethod
    def of(cls, run: Run, source: Source | None = None, drawn: bool = True, *, with_links: bool = True) -> Self:
        """The run's own findings, with the drawing and the new links worked out in this process."""
        has_edges = run.data.level == "node" and run.data.graph.edges > 0
        return cls(
            run,
            source,
            layout=_answer(questions.layout(run.data)) if drawn and run.data.level == "node" else None,
            centrality=_answer(analyses.centrality(run.data)) if drawn and has_edges else None,
            communities=_answer(analyses.communities(run)) if drawn and has_edges else None,
            selections=Selections(store.Store(), run.data).all(),
            clusters=run.record if "clusters" in run.record.arrays else None,
            new_links=None if not with_links or why_no_links(run.data.graph) else _answer(questions.new_links(run)),
        )

    @property
    def data(self) -> Dataset:
        return self.run.data

    @property
    def title(self) -> str:
        return self.run.record.facts.get("name") or f"{method_title(self.run.algorithm)} on {self.data.card.title}"

    @cached_property
    def shown_run(self) -> Run:
        """The run with the k and the link scorer on show in place of its own."""
        own = self.run.record
        others = [each for each in (self.clusters, self.link_scores) if each and each is not own]
        record = Record.merge([own, *others])
        if self.link_scores in others:
            record.facts["options"] = own.facts["options"] | {"link_scorer": record.facts["link_scorer"]}
        return replace(self.run, record=record)

    @property
    def headline(self) -> dict[str, float]:
        scores, facts = self.shown_run.scores, self.shown_run.record.facts
        is_redundant = {"modularity": "purity" in scores, "link_auc": "combined_precision_at_k" in scores}
        shown = [name for name in HEADLINE if name in scores and not is_redundant.get(name)]
        return {HEADLINE[name].format_map(facts): scores[name] for name in shown}

    @cached_property
    def drawing(self) -> np.ndarray | None:
        return next(aligned([self.layout.arrays["points"]], 2)) if self.layout else None

    @cached_property
    def frames(self) -> np.ndarray:
        return run_frames(self.run, self.dimensions, self.drawing)

    @cached_property
    def points(self) -> np.ndarray:
        """The embedding, turned as on the page."""
        other = [self.projected.arrays["points"]] if self.projected else []
        return list(aligned([self.frames[-1], *other], self.dimensions))[-1]

    @cached_property
    def colourings(self) -> list[Colouring]:
        """The chosen one first."""
        labels, predicted = self.data.labels, self.run.record.arrays.get("predicted_top")
        found = [
            self.colouring,
            paint.by_labels("Class", labels) if labels else None,
            paint.by_cluster(self.data, self.clusters),
            paint.by_labels("Predicted class", labels, predicted) if labels and predicted is not None else None,
        ]
        distinct = {each.title: each for each in found if each}
        return list(distinct.values()) or [paint.plain(self.data)]

    @property
    def link_sets(self) -> list[LinkSet]:
        if not (found := self.new_links):
            return []
        legend = RANKINGS[found.facts["ranking"]].legend
        sets = ranked_links(legend, found.arrays["pairs"], self.links_drawn, self.selection)
        return [each for each in sets if len(each.pairs)]

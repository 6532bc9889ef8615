"""A run as the public functions return it, with what a program can go on to ask."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from nrl_core.analysis.columns import rows_of
from nrl_core.analysis.edits import checked_pairs
from nrl_core.analysis.explanation import Explanation, explain
from nrl_core.analysis.profile import Profile, Profiler
from nrl_core.analysis.similar import similar
from nrl_core.analysis.what_if import WhatIf, seed_movement, what_if
from nrl_core.errors import InputError
from nrl_core.runs.imported import method_title
from nrl_core.runs.run import Run
from nrl_core.view.messages import why_too_large

if TYPE_CHECKING:
    import pandas as pd

    from nrl_core.export.notebook import NotebookView

MOST_SHOWN_NODES = 50_000


class Result(Run):
    @classmethod
    def of(cls, run: Run) -> Result:
        return cls(run.id, run.data, run.record, run.unsaved, run.method)

    def node_table(self) -> pd.DataFrame:
        """The columns of node_table.csv, the data's own included."""
        import pandas as pd

        from nrl_core.export import Outcome
        from nrl_core.export.tables import row_table

        return pd.DataFrame(row_table(Outcome.of(self, with_links=False)))

    def profile(self, ids: Any) -> Profile:
        """What sets these rows apart from the rest."""
        return Profiler(self.data).profile(rows_of(self.data, ids), self.vectors, self.record.facts["metric"])

    def similar(self, ids: Any, k: int = 20) -> pd.DataFrame:
        """The k other rows most like these, by `id` and `score`. Its `attrs` hold the leave-one-out check."""
        import pandas as pd

        if not isinstance(k, int) or k < 1:
            raise InputError(f"k must be a whole number from 1, not {k!r}.")
        found = similar(self.data.graph, self.vectors, self.record.facts["metric"], rows_of(self.data, ids), k)
        table = pd.DataFrame({"id": self.data.ids[found.arrays["rows"]], "score": found.arrays["likeness"]})
        table.attrs = found.facts | found.scores
        return table

    def explain(self, id: Any) -> Explanation:
        """Why this row has its predicted class."""
        rows = rows_of(self.data, id)
        if len(rows) > 1:
            raise InputError("Explain one id at a time.")
        return Explanation.of(self.data, explain(self, int(rows[0])))

    def what_if(self, add: Iterable[Any] = (), remove: Iterable[Any] = ()) -> WhatIf:
        """The vectors and class probabilities with these pairs of ids linked or cut. The run stays as it is."""
        added, cut = checked_pairs(self.data, add, to_add=True), checked_pairs(self.data, remove, to_add=False)
        found = what_if(self, added, cut)
        by_seed = seed_movement(self).arrays["movement"] if found.facts["retrained"] else None
        arrays = found.arrays
        return WhatIf(
            self.data.ids.tolist(), arrays["vectors"], arrays.get("probabilities"), arrays["movement"], by_seed
        )

    def show(self) -> NotebookView:
        """The linked view, for a notebook. Its `selection` has the ids that are selected in it."""
        from nrl_core.export import Outcome
        from nrl_core.export.notebook import NotebookView

        if refusal := why_too_large(self.data):
            raise InputError(refusal)
        return NotebookView(Outcome.of(self))

    def _repr_html_(self) -> str | None:
        """A large run at the end of a cell would take long to draw and bloat the notebook, so it waits for `show`."""
        return self.show()._repr_html_() if self.data.graph.nodes <= MOST_SHOWN_NODES else None

    def __repr__(self) -> str:
        title = self.record.facts.get("name") or method_title(self.algorithm)
        return f"<Run {self.id}: {title} on {self.data.card.title}; see .scores, .embedding and .show()>"

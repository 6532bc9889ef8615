"""A run as the public functions return it, with what a program can go on to ask."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nrl_core.analysis.columns import rows_of
from nrl_core.analysis.profile import Profile, Profiler
from nrl_core.analysis.similar import similar
from nrl_core.errors import InputError
from nrl_core.runs.run import Run

if TYPE_CHECKING:
    import pandas as pd


class Result(Run):
    @classmethod
    def of(cls, run: Run) -> Result:
        return cls(run.id, run.data, run.record, run.unsaved)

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

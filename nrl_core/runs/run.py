"""A finished run, as programs and pages read it."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from nrl_core import catalog
from nrl_core.base.cores import one_blas_thread
from nrl_core.base.dataset import Dataset, Split
from nrl_core.base.options import RunOptions
from nrl_core.base.progress import notebook_progress
from nrl_core.base.record import Record
from nrl_core.errors import InputError
from nrl_core.evaluation.geometry import for_metric
from nrl_core.evaluation.links import DEFAULT_RANKING
from nrl_core.evaluation.links.suggestions import Suggester
from nrl_core.evaluation.links.table import link_table
from nrl_core.evaluation.splits import unlinked_count
from nrl_core.method import Method

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Embedding:
    ids: list[str]
    vectors: np.ndarray
    """Float32, a row per id."""
    notes: tuple[str, ...] = ()
    """What you should know about them, such as a default that was lowered for a large graph."""

    def to_frame(self) -> pd.DataFrame:
        """The vectors as a table, indexed by id."""
        import pandas as pd

        return pd.DataFrame(self.vectors, index=pd.Index(self.ids, name="id")).add_prefix("dim_")


@dataclass(frozen=True, eq=False)
class Run:
    id: str
    data: Dataset
    record: Record
    unsaved: str = ""
    """Why it could not be saved, if so."""
    method: Method | None = None
    """For a program that handed in a class of its own, which no saved run can name."""

    @property
    def scores(self) -> dict[str, float]:
        return self.record.scores

    @property
    def notes(self) -> tuple[str, ...]:
        return self.record.notes

    @property
    def vectors(self) -> np.ndarray:
        return self.record.arrays["vectors"]

    @property
    def picture_metric(self) -> str:
        return str(self.record.facts.get("picture_metric", "euclidean"))

    @property
    def pictured(self) -> np.ndarray:
        """What its projections are made from."""
        return for_metric(self.vectors, self.picture_metric)

    @property
    def embedding(self) -> Embedding:
        return Embedding(self.data.ids.tolist(), self.vectors, self.notes)

    @property
    def algorithm(self) -> str:
        return str(self.record.facts["algorithm"])

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.record.facts["parameters"])

    @property
    def is_repeatable(self) -> bool:
        """Whether this release knows the run's algorithm and settings."""
        try:
            catalog.algorithm(self.algorithm, self.parameters)
        except InputError:
            return False
        return True

    @property
    def options(self) -> RunOptions:
        return RunOptions.parse(self.record.facts["options"])

    @property
    def seconds(self) -> float:
        """How long the run took when it was first computed."""
        return float(self.record.facts["seconds"])

    @property
    def split(self) -> Split | None:
        """The rows whose labels were used for training, validation and testing."""
        arrays = self.record.arrays
        return Split(*(arrays[f"split_{part}"] for part in Split.__annotations__)) if "split_test" in arrays else None

    def predicted_links(self, k: int = 100, *, ranking: str = DEFAULT_RANKING, per_node: bool = False) -> pd.DataFrame:
        """The k likeliest new links, with the columns of predicted_links.csv.

        `ranking` is "combined", "embedding", "l3", or "adamic_adar" ("popularity" in a two-mode graph).
        With `per_node`, the k best partners of each node instead; in a two-mode graph, of each on the first side.
        """
        import pandas as pd

        if isinstance(k, bool) or not isinstance(k, Integral) or k < 1:
            raise InputError(f"k must be a whole number of 1 or more, not {k!r}.")
        graph = self.data.graph
        suggester = Suggester.of(graph, self.vectors, ranking, self.record)
        count = min(int(k), graph.nodes if per_node else unlinked_count(graph))
        with one_blas_thread(), notebook_progress("Ranking") as advance:
            found = suggester.per_node(count, advance) if per_node else suggester.overall(count)
        return pd.DataFrame(link_table(self.data, found))

    @property
    def inside(self) -> dict[str, np.ndarray]:
        """What the method shows of its workings, such as attention or cluster assignments."""
        arrays = self.record.arrays.items()
        return {name.removeprefix("inside_"): array for name, array in arrays if name.startswith("inside_")}

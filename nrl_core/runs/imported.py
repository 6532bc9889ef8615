"""Vectors trained elsewhere, as a request that is scored and saved like any other."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import ConfigDict, Field

from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.datasets.files import open_file
from nrl_core.datasets.vectors import read_vectors
from nrl_core.errors import InputError
from nrl_core.method import Info, Inputs, Method, Step
from nrl_core.runs import watched
from nrl_core.runs.request import Request, why_not

ALGORITHM = "imported"
LARGEST_VALUE = 1e15
"""Squared distances must fit float32."""
CAUTION = "If they were trained on these labels, the scores are too high."


class Imported(Method):
    """Its only step is the finished vectors. It is in no catalog, since nobody can repeat it."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    info = Info("Imported vectors", "Vectors that were trained elsewhere.")

    file: str
    euclidean: bool
    vectors: np.ndarray = Field(exclude=True)
    notes: tuple[str, ...] = Field(exclude=True)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        yield Step(1, self.vectors, notes=self.notes)


@dataclass(frozen=True, eq=False)
class ImportRequest(Request):
    method: Imported

    @cached_property
    def description(self) -> dict[str, Any]:
        return super().description | {"vectors_hash": hashlib.sha256(self.method.vectors.tobytes()).hexdigest()}

    def metric(self, dimensions: int) -> str:
        return "euclidean" if self.method.euclidean or self.data.level == "graph" else super().metric(dimensions)


def import_request(data: Dataset, source: Any, *, euclidean: bool = False) -> ImportRequest:
    """No edges are held out: the vectors have most likely seen them all, so a link score would flatter them."""
    file = open_file(source)
    vectors, notes = read_vectors(file, data)
    if np.abs(vectors).max() > LARGEST_VALUE:
        raise InputError(f"{file.name} holds numbers beyond {LARGEST_VALUE:g}; scale the vectors down.")
    told = f"These {vectors.shape[1]:,}-dimensional vectors were imported from {file.name}."
    notes = (told, *([CAUTION] if data.labels else []), *notes)
    method = Imported(file=file.name, euclidean=euclidean, vectors=np.ascontiguousarray(vectors), notes=notes)
    tasks = tuple(task for task in ("classify", "cluster") if not why_not(task, data))
    return ImportRequest(data, method, RunOptions(), tasks)


def method_title(algorithm: str) -> str:
    """What to call a saved run's algorithm, whether or not this release has it."""
    kinds: dict[str, type[Method]] = {ALGORITHM: Imported, watched.ALGORITHM: watched.Watched}
    kind = (kinds | catalog.algorithms()).get(algorithm)
    return kind.info.title if kind else algorithm

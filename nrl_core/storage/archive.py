"""A saved run and its data as one zip file, to open on another machine."""

import hashlib
import io
import zipfile
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nrl_core import catalog
from nrl_core.base.options import TASKS, RunOptions
from nrl_core.base.record import Record
from nrl_core.datasets.arrays import to_arrays
from nrl_core.datasets.files import open_file, reading_as
from nrl_core.datasets.formats import run_file
from nrl_core.datasets.formats.run_file import are_codes, are_numbers, require
from nrl_core.errors import InputError
from nrl_core.evaluation.links import SCORERS
from nrl_core.evaluation.links.ranker import Ranker
from nrl_core.parameters import Value
from nrl_core.runs.run import Run

SUFFIX = ".nrl"
FOREIGN_PREFIX = "opened-"
"""No request has such an id, so a file is never taken for a result, or given the answers, of this machine's work."""


class Facts(BaseModel):
    """The facts that pages rely on."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    algorithm: str
    parameters: dict[str, Value]
    options: dict[str, Value]
    given: dict[str, Value] = {}
    tasks: list[str]
    metric: Literal["cosine", "euclidean"]
    supervised: bool
    seconds: float
    created: str
    version: str
    name: str = ""
    k: int = Field(1, ge=1)
    link_scorer: str = "cosine"
    link_scorer_auc: dict[str, float] = {}
    fold_accuracies: list[float] = []


def pack(run: Run) -> bytes:
    facts, arrays = to_arrays(run.data)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        run.record.pack(archive, run_file.RUN)
        Record(facts={"dataset": facts}, arrays=arrays).pack(archive, run_file.DATA)
    return buffer.getvalue()


def _checked_facts(run: Run) -> Facts:
    try:
        facts = Facts.model_validate(run.record.facts)
    except ValidationError as error:
        raise ValueError(f"something is wrong with its {error.errors()[0]['loc'][0]}") from None
    require(datetime.fromisoformat(facts.created).year in range(2000, 3000), "time created")
    try:
        RunOptions.parse(facts.options)
    except InputError as error:
        raise ValueError(error) from None
    require(set(facts.tasks) <= set(TASKS), "tasks")
    require({facts.link_scorer, *facts.link_scorer_auc} <= set(SCORERS), "link scorer")
    require(all(isinstance(score, int | float) for score in run.scores.values()), "scores")
    require(run_file.are_texts(run.notes), "notes")
    require(facts.k <= run.data.graph.rows, "clusters")
    return facts


def _check_arrays(run: Run, facts: Facts) -> None:
    arrays, rows, labels = run.record.arrays, run.data.graph.rows, run.data.labels
    classes = len(labels.names) if labels else 0
    needed = {"vectors", "losses", "frame_progress"}
    needed |= {"clusters"} if "k" in run.record.facts else set()
    needed |= {"held_out_vectors", "held_out_pairs"} if "link_scorer" in run.record.facts else set()
    require(needed <= arrays.keys() and all(array.dtype.kind in "biuf" for array in arrays.values()), "arrays")
    require(arrays["losses"].shape[1:] == (2,) and arrays["frame_progress"].ndim == 1, "replay")
    for name, array in arrays.items():
        if name in ("vectors", "held_out_vectors"):
            require(are_numbers(array, rows), "vectors")
        elif name == "frames":
            require(array.shape == (len(arrays["frame_progress"]), rows, 3), "replay")
            require(array.size and np.isfinite(array).all(), "replay")
        elif name == "clusters":
            require(are_codes(array, (rows,), facts.k), "clusters")
        elif name == "predicted" and labels and labels.several:
            require(array.dtype == bool and array.shape == (rows, classes), "predictions")
        elif name in ("predicted", "predicted_top"):
            require(are_codes(array, (rows,), classes), "predictions")
        elif name.startswith("split_") or name in ("cluster_rows", "held_out_pairs"):
            require(are_codes(array, array.shape, rows), "held-out rows")


def unpack(source: Any) -> Run:
    """The run in a file or an upload, checked, and named by the file's own content. `Store.keep` saves it."""
    file = open_file(source)
    record, data = run_file.read_part(file, run_file.RUN), run_file.read_data(file)
    record = replace(record, facts=record.facts | {"opened_from": file.name})
    run = Run(FOREIGN_PREFIX + hashlib.sha256(file.content).hexdigest()[:32], data, record)
    with reading_as(file.name, run_file.KIND):
        _check_arrays(run, _checked_facts(run))
        Ranker.of(run.record)
    return replace(run, record=catalog.restated(record))

"""The two kinds of work, a run and a question: their parts, where each part goes, and what becomes of the result."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Generic, TypeVar

from nrl_core import catalog
from nrl_core.algorithms.costs import Costed
from nrl_core.base.record import Record
from nrl_core.datasets.catalog import entries
from nrl_core.jobs import warming, worker
from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.hosting import admission
from nrl_core.jobs.hosting.limits import Limits
from nrl_core.jobs.pool import Workers
from nrl_core.runs import experiment
from nrl_core.runs.questions import Question
from nrl_core.runs.replay import Report, ignore
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store, cached, keep_in_cache

USUAL_WIDTH, BYTES_PER_NUMBER, BYTES_PER_EDGE = 64, 40, 300
"""A training holds about ten copies of its vectors: parameters, gradients, steps and the scorers' own."""
QUESTION_BYTES = 300_000_000
"""The memory to expect of a question that is not quick."""

Result = TypeVar("Result")


@dataclass(frozen=True)
class WorkPart:
    """One call in one worker: `function(*arguments, report)`."""

    workers: Workers
    function: Callable[..., Record]
    arguments: tuple[Any, ...] = ()
    is_watched: bool = True
    """Whether its updates come back while it runs."""

    def submit(self, claim: Claim, report: Report = ignore) -> Future[Record]:
        return self.workers.submit_for(claim, worker.perform, self.function, report, *self.arguments)


class Work(ABC, Generic[Result]):
    """What one subscriber asks for. Works with equal keys are computed once."""

    keeps_frames = True
    """Whether every live picture is kept, or only the newest."""

    @property
    @abstractmethod
    def key(self) -> str: ...

    @abstractmethod
    def find(self) -> Result | None:
        """The result, if it needs no worker."""

    @abstractmethod
    def claim(self) -> Claim: ...

    @abstractmethod
    def parts(self) -> list[WorkPart]: ...

    @abstractmethod
    def assemble(self, results: list[Record], wall_seconds: float) -> Record:
        """Called once, however many subscribers there are."""

    @abstractmethod
    def keep(self, record: Record) -> Result:
        """Called for each subscriber."""


@dataclass(frozen=True, eq=False)
class RunWork(Work[Run]):
    request: Request
    store: Store
    workers: Workers
    limits: Limits | None = None
    is_watched: bool = False
    """A page shows such a run as it forms, and shows it even if it cannot be saved."""
    cluster: Workers | None = None
    """Takes the further folds."""

    @property
    def key(self) -> str:
        return self.request.id

    @property
    def _is_public(self) -> bool:
        """Whether its result may be kept for other visitors: nothing in it is anyone's own."""
        if not self.limits or type(self.request) is not Request:
            return False
        return any(entry.card == self.request.data.card for entry in entries().values())

    def find(self) -> Run | None:
        if saved := self.store.find_run(self.request):
            return saved
        record = cached(self.key) if self._is_public else None
        return self.keep(record) if record else None

    def claim(self) -> Claim:
        return Claim(memory(self.request), warm_up=partial(warming.prepare, catalog.id_of(self.request.method)))

    def parts(self) -> list[WorkPart]:
        request = self.request
        if self.limits:
            admission.require_brief(request, self.limits)
        # The data is an argument of its own, so that a cluster can send it ahead, once.
        rest = {each.name: getattr(request, each.name) for each in fields(request) if each.name != "data"}
        # The first live picture need not wait for the scorers' imports.
        warm_up = partial(warming.prepare, catalog.id_of(request.method), scoring=not self.is_watched)
        count = len(experiment.parts(request))
        first_fold = count - max(len(request.splits) - 1, 0) if request.method.supervised else count
        found = []
        for index in range(count):
            train = partial(worker.train_part, partial(type(request), **rest), index, warm_up)
            if self.cluster and index >= first_fold:
                found.append(WorkPart(self.cluster, train, (request.data,), is_watched=False))
            else:
                found.append(WorkPart(self.workers, train, (request.data,), self.is_watched))
        return found

    def assemble(self, results: list[Record], wall_seconds: float) -> Record:
        """A sweep's runs wait for each other, so their time is what the workers spent."""
        record, worked = worker.assemble(self.request, results)
        record = Record.merge([record, Record(facts={"seconds": wall_seconds if self.is_watched else worked})])
        return keep_in_cache(self.key, record) if self._is_public else record

    def keep(self, record: Record) -> Run:
        save = self.store.save_if_possible if self.is_watched else self.store.save_run
        return save(self.request, record, record.facts["seconds"])


@dataclass(frozen=True, eq=False)
class QuestionWork(Work[Record]):
    question: Question
    workers: Workers

    keeps_frames = False

    @property
    def key(self) -> str:
        return self.question.key

    def find(self) -> Record | None:
        return cached(self.key)

    def claim(self) -> Claim:
        return Claim(0 if self.question.quick else QUESTION_BYTES, warm_up=warming.import_libraries)

    def parts(self) -> list[WorkPart]:
        return [WorkPart(self.workers, self.question.work)]

    def assemble(self, results: list[Record], wall_seconds: float) -> Record:
        return keep_in_cache(self.key, results[0])

    def keep(self, record: Record) -> Record:
        return record


def memory(request: Request) -> int:
    """Roughly how many bytes one part of a run takes in a warm worker."""
    if isinstance(request.method, Costed):
        return int(catalog.memory(request.method, request.data))
    graph, width = request.data.graph, getattr(request.method, "dimensions", USUAL_WIDTH)
    return BYTES_PER_NUMBER * graph.nodes * width + BYTES_PER_EDGE * graph.edges

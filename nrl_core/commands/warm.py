"""`nrl warm`: does beforehand whatever would make an audience wait."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from nrl_core import catalog
from nrl_core.base.cores import one_blas_thread
from nrl_core.base.home import home
from nrl_core.datasets import load
from nrl_core.datasets.catalog import entries
from nrl_core.errors import StoreError
from nrl_core.jobs.warming import WARMED, mark_compiled, rehearse
from nrl_core.lessons.study import studies
from nrl_core.parameters import unknown
from nrl_core.runs import questions
from nrl_core.runs.questions import Question
from nrl_core.runs.replay import ignore
from nrl_core.storage import store

Advance = Callable[[float], None]


@dataclass(frozen=True)
class WarmUpStage:
    title: str
    perform: Callable[[Advance], str]
    """Tells how far it has come, from 0 to 1, and returns what it achieved."""


def _answer(question: Question) -> None:
    if store.cached(question.key) is None:
        with one_blas_thread():
            store.keep_in_cache(question.key, question.work(ignore))
        if store.cached(question.key) is None:
            raise StoreError(f"Could not save to {home()}, so nothing stays warm.")


def _in_turn(tasks: list[Callable[[], object]], advance: Advance) -> None:
    for done, task in enumerate(tasks, start=1):
        task()
        advance(done / len(tasks))


def fetch(name: str, advance: Advance) -> str:
    data = load(name, progress=advance)
    if data.level == "graph":
        return f"{data.card.title} is on this machine."
    _answer(questions.layout(data))
    return f"{data.card.title} is on this machine and drawn."


def compile_kernels(advance: Advance) -> str:
    _in_turn([*WARMED.values(), *(partial(rehearse, name) for name in catalog.algorithms())], advance)
    try:
        mark_compiled()
    except OSError as error:
        raise StoreError("Could not save the compiled kernels; is the disk full or read-only?") from error
    return "The kernels are compiled."


def answer_lessons(advance: Advance) -> str:
    asked = [question for study in studies() for question in study.questions()]
    _in_turn([partial(_answer, question) for question in asked], advance)
    return f"The lessons' {len(asked)} answers are ready."


def stages(names: Iterable[str]) -> list[WarmUpStage]:
    """The downloads come first, while the network may still be there."""
    names = list(dict.fromkeys(name.lower() for name in names))
    for name in names:
        if name not in entries():
            raise unknown("data set", name, entries())
    fetches = [WarmUpStage(f"Fetching {name}", partial(fetch, name)) for name in names]
    return [*fetches, WarmUpStage("Working out the lessons", answer_lessons), WarmUpStage("Compiling", compile_kernels)]

"""What a lesson declares, and the scan that finds them all."""

import importlib
import operator
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

import dashboard.lessons
from dashboard.lessons.frame.context import LessonContext


@dataclass(frozen=True)
class Part:
    """One screen of a lesson."""

    show: Callable[[LessonContext], None]
    text: str
    equation: str
    try_this: str
    name: str = ""
    steps: tuple[str, Sequence[Any]] | None = None
    """The label of the control that a presenter's keys turn, and its stops. The part opens on the first."""
    then: Sequence[Mapping[str, Any]] = ()
    """The slides after those stops, each as the controls that it changes, by label."""

    @property
    def slides(self) -> list[dict[str, Any]]:
        """For each press, all the controls that have been set so far."""
        stops = [{self.steps[0]: stop} for stop in self.steps[1]] if self.steps else [{}]
        return list(accumulate([*stops, *map(dict, self.then)], operator.or_))


@dataclass(frozen=True)
class Lesson:
    number: int
    name: str
    question: str
    parts: tuple[Part, ...]


@cache
def lessons() -> dict[int, Lesson]:
    files = [each.name for each in pkgutil.iter_modules(dashboard.lessons.__path__) if not each.ispkg]
    found = [importlib.import_module(f"dashboard.lessons.{name}").LESSON for name in files]
    return {lesson.number: lesson for lesson in sorted(found, key=lambda lesson: lesson.number)}

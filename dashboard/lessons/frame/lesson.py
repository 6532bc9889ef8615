"""What a lesson declares, and the scan that finds them all."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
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
    steps: tuple[str, Sequence[Any]] = ("", (None,))
    """The label of the control that a presenter's keys turn, and its stops."""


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

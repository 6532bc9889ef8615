"""What the user can do about a reading, in the words of the front that shows it. Light: no NumPy or pandas.

Notes and errors name an option as `weight=none`, between backticks, which suits Python as it is.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nrl_core.datasets.options import ReadOptions
from nrl_core.errors import InputError

_ADVICE = re.compile(rf"`({'|'.join(ReadOptions.model_fields)})=([^`]*)`")
_OWN_FLAGS = {("directed", "true"): "--directed", ("directed", "false"): "--undirected"}
_PAGE_VALUES = {"true": "yes", "false": "no"}


@dataclass(frozen=True)
class Answer:
    """One way to go on: a few words for a button, and the ReadOptions that it sets."""

    text: str
    options: Mapping[str, Any]


class QuestionError(InputError):
    """The reader will not guess. Reading again with the options of one answer settles the question."""

    def __init__(self, question: str, answers: tuple[Answer, ...]) -> None:
        super().__init__(question, answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        offers = (f"{answer.text}: {advice(**answer.options)}." for answer in self.answers)
        return " ".join([self.question, *offers])


def advice(**options: Any) -> str:
    texts = {
        name: str(value).lower() if isinstance(value, bool) else value or "none" for name, value in options.items()
    }
    return " ".join(f"`{name}={text}`" for name, text in texts.items())


def for_shell(text: str) -> str:
    """The text with each option as the flag of `nrl`."""

    def flag(found: re.Match[str]) -> str:
        name, value = found.groups()
        if name == "label":
            return f"--label {shlex.quote(value)}"
        return _OWN_FLAGS.get((name, value)) or f"--data-set {shlex.quote(f'{name}={value}')}"

    return _ADVICE.sub(flag, text)


def for_page(text: str) -> str:
    """The text with each option as its control on the Data page."""

    def control(found: re.Match[str]) -> str:
        name, value = found.groups()
        return f"“{ReadOptions.model_fields[name].title}: {_PAGE_VALUES.get(value, value)}”"

    return _ADVICE.sub(control, text)

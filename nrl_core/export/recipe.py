"""The Python lines and the command that repeat a run."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import DEFAULT_TASKS, RunOptions
from nrl_core.datasets.catalog import entries
from nrl_core.runs.request import why_not
from nrl_core.runs.run import Run

SWITCHES = ("seed", "split_seed", "labelled_share", "folds", "link_scorer", "hold_out")
MOST_LINE_LETTERS = 60


@dataclass(frozen=True)
class Source:
    """The arguments of `load` that give a run's data."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if value is not None}

    @property
    def fits_a_command(self) -> bool:
        """The command trims its values and splits lists at commas."""
        lists = [value for value in self.given.values() if isinstance(value, list | tuple)]
        texts = [*self.given.values(), *(each for items in lists for each in items)]
        has_commas = any("," in each for items in lists for each in items)
        return not has_commas and all(text == text.strip() for text in texts if isinstance(text, str))


def changed_settings(facts: Mapping[str, Any], data: Dataset | None = None) -> dict[str, Any]:
    """The seed, and whatever else of a saved run differs from what `nrl.run` would assume."""
    name, parameters, options = facts["algorithm"], facts["parameters"], facts["options"]
    declared = catalog.algorithms()[name].declared() | RunOptions.declared()
    usual: dict[str, Any] = {key: each.default for key, each in declared.items()}
    usual |= {"seed": None, "standard_split": options.get("labelled_share") == usual["labelled_share"]}

    def changed(settings: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if value != usual.get(key)}

    given = catalog.given_settings(name, parameters, data) if data else facts.get("given", changed(parameters))
    return given | changed(options)


def _changed_tasks(run: Run) -> list[str] | None:
    tasks: list[str] = run.record.facts["tasks"]
    return None if tasks == [task for task in DEFAULT_TASKS if not why_not(task, run.data)] else tasks


def _call(target: str, function: str, first: list[str], named: Mapping[str, Any]) -> str:
    arguments = [*first, *(f"{name}={value!r}" for name, value in named.items())]
    line = f"{target} = nrl.{function}({', '.join(arguments)})"
    if len(line) <= MOST_LINE_LETTERS:
        return line
    return "\n".join([f"{target} = nrl.{function}(", *(f"    {each}," for each in arguments), ")"])


def python_lines(run: Run, source: Source) -> str:
    tasks = _changed_tasks(run)
    settings = changed_settings(run.record.facts, run.data) | ({} if tasks is None else {"tasks": tasks})
    lines = [
        "import nrl_core as nrl\n",
        _call("data", "load", [repr(source.name)], source.given),
        _call("run", "run", ["data", repr(run.algorithm)], settings),
        "print(run.scores)\n",
    ]
    return "\n".join(lines)


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _switch(name: str, text: str) -> list[str]:
    return [f"{name}={text}"] if text.startswith("-") else [name, text]


def command(run: Run, source: Source) -> str:
    """For a POSIX shell."""
    words = ["nrl", "run", ("./" if source.name.startswith("-") else "") + source.name, run.algorithm]
    for name, value in source.given.items():
        if name == "directed" and isinstance(value, bool):
            words.append("--directed" if value else "--undirected")
        elif name in ("nodes", "label"):
            words += _switch(f"--{name}", value)
        else:
            words += ["--data-set", f"{name}={_text(value)}"]
    for name, value in changed_settings(run.record.facts, run.data).items():
        words += (
            [f"--{name.replace('_', '-')}", _text(value)] if name in SWITCHES else ["--set", f"{name}={_text(value)}"]
        )
    if (tasks := _changed_tasks(run)) is not None:
        words += ["--tasks", _text(tasks)]
    return shlex.join(words) + "\n"


def files_needed(source: Source) -> list[str]:
    return [] if source.name in entries() else [source.name, *filter(None, [source.options.get("nodes")])]

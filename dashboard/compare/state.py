"""What one open Compare page remembers, and its form in the page's address."""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from dashboard.explore.choices import Choices, Values
from dashboard.explore.session import Kept, Session
from nrl_core import catalog
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import InputError
from nrl_core.jobs.job import Job
from nrl_core.parameters import Parameter, Parameters, number
from nrl_core.runs.questions import Question
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.sweeps.text import spelled

MODES = {"runs": "Side by side", "sweep": "Sweep", "methods": "Every method"}
LETTERS = "ABCDEF"
USUAL_SEEDS = {"runs": 2, "sweep": 3, "methods": 1}
USUAL_AXES = {"node2vec": {"p": "0.25, 1, 4", "q": "0.25, 1, 4"}}


class Repeats(Parameters):
    seeds: int = number(1, 1, 10, "How many times each setting is trained. Only the seed changes, never the splits.")


SEEDS: Parameter = Repeats.declared()["seeds"]


@dataclass
class Setup(Choices):
    """Explore's choices, and those of the three ways to compare."""

    data: str = "les-miserables"
    mode: str = "runs"
    runs: list[str] = field(default_factory=list)
    seeds: dict[str, int] = field(default_factory=USUAL_SEEDS.copy)
    axes: dict[str, dict[str, str]] = field(default_factory=lambda: {k: dict(v) for k, v in USUAL_AXES.items()})
    """For each algorithm, the swept parameters and their values as they were typed."""
    score: str = ""
    finalists: list[str] = field(default_factory=list)
    """The only methods that get further seeds on the leaderboard, if any are named."""
    methods: list[str] = field(default_factory=list)
    """The only methods on the leaderboard, if any are named."""

    def address(self, training: Values) -> dict[str, str]:
        """Only what the open mode uses, and of the settings only those that were changed."""
        declared = RunOptions.declared()
        query: dict[str, Any] = {"mode": self.mode, **data_address(self), "seeds": self.seeds[self.mode]}
        if self.mode == "runs":
            declared = {}
            query |= {"runs": ",".join(self.runs), "view": self.projection, "view.colour": self.colour}
        else:
            query["score"] = self.score
        if self.mode == "methods":
            query |= {"methods": ",".join(self.methods), "finalists": ",".join(self.finalists)}
        if self.mode == "sweep":
            declared |= catalog.algorithms()[self.algorithm].declared()
            query["algorithm"] = self.algorithm
            query |= {f"grid.{name}": text for name, text in self.axes.get(self.algorithm, {}).items()}
        query |= {name: training[name] for name in declared if training[name] != declared[name].default}
        return {
            name: value if isinstance(value, str) else _exact(value) for name, value in query.items() if value != ""
        }

    @classmethod
    def from_address(cls, query: Mapping[str, str]) -> tuple[Self, list[str]]:
        setup, problems = super().from_address(query)
        setup.mode = query["mode"] if query.get("mode") in MODES else setup.mode
        setup.runs = list(dict.fromkeys(re.findall(r"[a-z0-9-]{16,64}", query.get("runs", ""))))[: len(LETTERS)]
        setup.score = query.get("score", "")
        setup.methods, setup.finalists = (
            [name for name in query.get(key, "").split(",") if name in catalog.algorithms()]
            for key in ("methods", "finalists")
        )
        try:
            setup.seeds[setup.mode] = Repeats.parse({"seeds": query.get("seeds", setup.seeds[setup.mode])}).seeds
        except InputError as error:
            problems.append(str(error))
        declared = catalog.algorithms()[setup.algorithm].declared()
        swept = [name[5:] for name in query if name.startswith("grid.") and name[5:] in declared]
        if swept:
            setup.axes[setup.algorithm] = {name: query[f"grid.{name}"] for name in swept[:2]}
        return setup, problems


def _exact(value: Any) -> str:
    return repr(value) if isinstance(value, float) else spelled(value)


def data_address(choices: Choices) -> dict[str, str]:
    settings = choices.data_settings[choices.data]
    return {"data": choices.data} | {f"data.{name}": _exact(value) for name, value in settings.items()}


@dataclass
class CompareState(Session):
    choices: Setup = field(default_factory=Setup)
    opened: dict[str, Run] = field(default_factory=dict)
    """The picked runs that have been read from the store."""
    trainings: dict[str, tuple[Request, Job[Run] | None]] = field(default_factory=dict)
    """The picked runs that this page has to train. One has no job while the visitor's others fill her limit."""
    neighbourhoods: dict[str, Question | Record] = field(default_factory=dict)
    """By run id, for the seeds of the pair on show."""
    followed: tuple[dict[str, str], str] = field(default_factory=lambda: ({}, ""))
    """The data's address and the run's id that Explore showed when this page last looked."""
    sent_to_explore: str = ""
    newest: str = ""
    """The run that came from Explore last, which the first is compared with."""
    is_fresh: bool = True
    """Whether nothing has been picked on this data yet, so that the page may choose."""
    paper: str = ""
    """The method that an address asks to see beside its paper's settings."""
    start_now: bool = False
    seeded: set[str] = field(default_factory=set)
    """The further seeds that the page has asked for by itself. It asks once, so that Stop holds."""

    def key(self, name: str) -> str:
        return f"compare{self.edition}:{name}"

    def remembered(self, name: str, make: Callable[[], Kept], *values: Any) -> Kept:
        """make(), made again when the data or a value changes."""
        return self.kept(name, lambda *_: make(), self.data, sys.intern(repr(values)))

    def compare(self, run_ids: list[str]) -> None:
        self.choices.mode, self.choices.runs, self.is_fresh = "runs", run_ids[: len(LETTERS)], False
        self.edition += 1

    def follow(self, data: dict[str, str], run_id: str) -> None:
        """Take up what has changed in Explore since the last visit. A run that this page opened there is no news."""
        (old_data, old_run), self.followed, setup = self.followed, (data, run_id), self.choices
        if run_id and run_id == self.sent_to_explore:
            return
        has_new_run = run_id not in ("", old_run)
        if (data != old_data or has_new_run) and data != data_address(setup):
            theirs = Choices.from_address(data)[0]
            setup.data, setup.data_settings[theirs.data] = theirs.data, theirs.data_settings[theirs.data]
            self.edition += 1
        if has_new_run and run_id not in setup.runs:
            if setup.runs:
                setup.runs, self.newest = [*setup.runs[1 - len(LETTERS) :], run_id], run_id
            else:
                self.is_fresh = True

"""Everything that a person has chosen, and its form in the page's address. Free of Streamlit."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.datasets.catalog import entries
from nrl_core.errors import InputError
from nrl_core.evaluation.links import MOST_SUGGESTIONS
from nrl_core.parameters import Parameters, Value, number
from nrl_core.runs.identity import DATA_PREFIX
from nrl_core.runs.request import Request

Values = dict[str, Value]


class Amounts(Parameters):
    k: int = number(0, 0, 5_000, "Clusters; 0 is the run's own number.")
    links: int = number(-1, -1, MOST_SUGGESTIONS, "Links to draw; -1 suits the number to the graph.")
    reconstruction: int = number(-1, -1, MOST_SUGGESTIONS, "Least likely edges to draw; -1 suits the graph.")


VIEW = {
    "colour": "",
    "scorer": "",
    "ranking": "combined",
    "link_set": "new",
    "size": "",
    "coordinates": "",
    "groups": "",
    "tab": "",
    "demo": "",
}
"""The choices that the address holds as text, with their defaults. Each is checked where it is used."""


def _prefixed(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {prefix + name: value for name, value in values.items()}


def _under(prefix: str, values: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(prefix): value for name, value in values.items() if name.startswith(prefix)}


def _text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


@dataclass
class Choices:
    data: str = "karate"
    algorithm: str = "node2vec"
    projection: str = "pca"
    dimensions: int = 2
    colour: str = ""
    scorer: str = ""
    """The link scorer on show, where it is not the run's own."""
    ranking: str = VIEW["ranking"]
    link_set: str = VIEW["link_set"]
    """Whether new or held-out links are shown."""
    size: str = ""
    """What the points are sized by; by default, degree."""
    coordinates: str = ""
    """The data's own columns that place the nodes in the drawing, if any."""
    groups: str = ""
    """Set where the Clusters tab shows Leiden communities in place of k-means."""
    tab: str = ""
    demo: str = ""
    """The parameter whose demonstration is open."""
    amounts: Values = field(default_factory=lambda: Amounts().model_dump())
    options: Values = field(default_factory=lambda: RunOptions().model_dump())
    # Each data set, algorithm and projection keeps its own settings while another is chosen.
    data_settings: dict[str, Values] = field(default_factory=lambda: defaultdict(dict))
    settings: dict[str, Values] = field(default_factory=lambda: defaultdict(dict))
    projection_settings: dict[str, Values] = field(default_factory=lambda: defaultdict(dict))
    data_defaults: dict[str, Values] = field(default_factory=dict)
    """For each algorithm, the data's defaults that its settings were last fitted to."""

    def suit_data(self, data: Dataset) -> bool:
        """Move the settings that are still at a default to those that suit the data and the other settings.

        Returns whether any default changed.
        """
        kind, settings = catalog.algorithms()[self.algorithm], self.settings[self.algorithm]
        usual, before = kind().model_dump(), self.data_defaults.get(self.algorithm)
        # Settings from an address or a saved run have not been fitted before, and all of them were meant.
        old = {} if before is None else usual | before
        chosen = {name: value for name, value in settings.items() if value != old.get(name)}
        new = self.data_defaults[self.algorithm] = catalog.data_defaults(kind, data, chosen)
        settings.update(usual | new | chosen)
        return new != before

    @property
    def training(self) -> Values:
        """All that decides a run on the chosen data."""
        method = catalog.algorithm(self.algorithm, self.settings[self.algorithm])
        return {"algorithm": self.algorithm, **method.model_dump(), **self.options}

    def request(self, data: Dataset) -> Request:
        return Request.checked(data, self.algorithm, self.settings[self.algorithm], RunOptions.parse(self.options))

    def address(self, training: Values) -> dict[str, str]:
        """The query that gives the picture on show, whose training may lag behind the widgets."""
        usual = RunOptions().model_dump()
        training = {name: value for name, value in training.items() if name == "seed" or usual.get(name, ...) != value}
        view = {"dimensions": self.dimensions, **{name: getattr(self, name) for name in VIEW}, **self.amounts}
        plain = {"dimensions": 2, **VIEW, **Amounts().model_dump()}
        view = {name: value for name, value in view.items() if value != plain[name]}
        view |= self.projection_settings[self.projection]
        query = {"data": self.data, **_prefixed("data.", self.data_settings[self.data]), **training}
        query |= {"view": self.projection, **_prefixed("view.", view)}
        return {name: _text(value) for name, value in query.items()}

    @classmethod
    def from_address(cls, query: Mapping[str, str]) -> tuple[Self, list[str]]:
        """The choices, and a sentence for each part of the address that could not be used."""
        choices, problems = cls(), []

        def usable(kind: type[Parameters], given: Mapping[str, str]) -> Values:
            values: Values = {}
            for name in given.keys() & kind.declared().keys():
                try:
                    values[name] = getattr(kind.parse({name: given[name]}), name)
                except InputError as error:
                    problems.append(str(error))
            return values

        def named(key: str, known: Mapping[str, Any], default: str) -> str:
            name = query.get(key, default)
            if name in known or (key == "data" and name.startswith(DATA_PREFIX)):
                return name
            problems.append(f"There is no {key} called {name[:60]!r}.")
            return default

        choices.data = named("data", entries(), choices.data)
        entry = entries().get(choices.data)
        if entry and entry.options:
            choices.data_settings[choices.data] = usable(entry.options, _under("data.", query))
        choices.algorithm = named("algorithm", catalog.algorithms(), catalog.USUAL[entry.level if entry else "node"])
        method = catalog.algorithms()[choices.algorithm]
        choices.settings[choices.algorithm] = {
            **method.info.presets.get(query.get("preset", ""), {}),
            **usable(method, query),
        }
        choices.options |= usable(RunOptions, query)

        view = _under("view.", query)
        choices.projection = named("view", catalog.projections(), choices.projection)
        settings = usable(catalog.projections()[choices.projection], view)
        choices.dimensions = int(settings.pop("dimensions", 2))
        choices.projection_settings[choices.projection] = settings
        choices.amounts |= usable(Amounts, view)
        for name, default in VIEW.items():
            setattr(choices, name, view.get(name, default))
        return choices, problems

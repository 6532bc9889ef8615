"""Writes docs/algorithms.md from the methods' declarations: `python -m nrl_core.commands.reference`."""

import inspect
from collections.abc import Iterator, Mapping
from itertools import groupby

from nrl_core import catalog
from nrl_core.method import Departure, Method, Projection
from nrl_core.parameters import Value

INTRODUCTION = """# Algorithm reference

`make docs` generates this page from the declarations in `nrl_core/algorithms/` and `nrl_core/projections/`.

Give a parameter as `--set name=value`, as a keyword in Python, or in the page's address. `preset=NAME` fills in a
named group of them. **Uses** lists what a method takes into account where the data has it; it ignores the rest.
The preset `paper` turns off every difference from the paper that a setting can turn off.
"""


def _facts(kind: type[Method]) -> Iterator[str]:
    info = kind.info
    yield (
        f"- **Gives** a vector per {info.level}"
        + (", and trains on labels by default" if kind().supervised else "")
        + "."
    )
    yield f"- **Uses** {', '.join(sorted(info.uses)) or 'only which nodes are linked'}."
    limits = [f"{limit:,} {unit}" for limit, unit in ((info.max_nodes, "nodes"), (info.max_graphs, "graphs")) if limit]
    if limits:
        yield f"- **Limit:** {' and '.join(limits)}."
    for name, values in info.presets.items():
        yield f"- **Preset** `{name}`: {_settings(values)}."


def _settings(values: Mapping[str, Value]) -> str:
    return ", ".join(f"`{name}={value}`" for name, value in values.items())


def _departure(departure: Departure) -> str:
    return f"- {departure.text}" + (f" Off with {_settings(departure.off)}." if departure.off else "")


def _section(name: str, kind: type[Method] | type[Projection]) -> Iterator[str]:
    info = kind.info
    yield f"### {info.title} (`{name}`)"
    yield info.idea + (f" {info.paper.removesuffix('.')}." if info.paper else "")
    if info.when:
        yield f"**When to use it.** {info.when}"
    if info.equation:
        yield f"```math\n{info.equation}\n```"
    yield inspect.cleandoc(kind.__doc__ or "")
    if issubclass(kind, Method):
        yield "\n".join(_facts(kind))
    if info.departures:
        yield "**Where it differs from the paper**"
        yield "\n".join(map(_departure, info.departures))
    rows = [f"| `{each.name}` | {each.default} | {each.allowed} | {each.help} |" for each in kind.declared().values()]
    yield "\n".join(["| Parameter | Default | Allowed | Meaning |", "|---|---|---|---|", *rows])


def markdown() -> str:
    blocks = [INTRODUCTION.rstrip()]
    for family, names in groupby(catalog.algorithms(), catalog.family_of):
        blocks += [f"## {family}", *(block for name in names for block in _section(name, catalog.algorithms()[name]))]
    blocks += ["## Projections", *(block for each in catalog.projections().items() for block in _section(*each))]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    import sys

    sys.stdout.buffer.write(markdown().encode())

"""Saved runs as the rows of a table. Free of Streamlit."""

from collections.abc import Mapping
from datetime import datetime

import pandas as pd

from nrl_core import catalog
from nrl_core.base.record import Record
from nrl_core.export.recipe import changed_settings
from nrl_core.runs.imported import method_title

SCORES = ("accuracy", "purity", "nmi", "modularity", "link_auc")
TEXTS = ("name", "data", "algorithm", "settings")
TEXT_PIXELS, LETTER_PIXELS, PADDING_PIXELS = 720, 7, 20
"""The room beside the scores at 1366 pixels, and what a cell takes."""


def title(record: Record) -> str:
    facts = record.facts
    return facts.get("name") or f"{method_title(facts['algorithm'])} on {facts['data_title']}"


def _settings(record: Record) -> str:
    facts = record.facts
    if facts["algorithm"] not in catalog.algorithms():
        return str(facts["parameters"].get("file", ""))
    changed = {name: value for name, value in changed_settings(facts).items() if (name, value) != ("seed", 0)}
    declared = catalog.algorithms()[facts["algorithm"]].declared()
    # The column is cut short, so the main settings go first.
    changed = dict(sorted(changed.items(), key=lambda each: not (each[0] in declared and declared[each[0]].main)))
    words = (f"{value:g}" if isinstance(value, float) else str(value) for value in changed.values())
    return ", ".join(f"{name} = {word}" for name, word in zip(changed, words, strict=True)) or "defaults"


def frame(runs: Mapping[str, Record], data_titles: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Indexed by run id. A score that no run has is left out. `data_titles` tell apart uploads of one name."""
    rows = [
        {
            "name": record.facts.get("name") or record.facts.get("opened_from", ""),
            "data": (data_titles or {}).get(record.facts["data"], record.facts["data_title"]),
            "algorithm": method_title(record.facts["algorithm"]),
            "settings": _settings(record),
            **{name: record.scores.get(name) for name in SCORES},
            "seconds": record.facts["seconds"],
            "created": datetime.fromisoformat(record.facts["created"]).astimezone().replace(tzinfo=None),
        }
        for record in runs.values()
    ]
    table = pd.DataFrame(rows, index=list(runs)).dropna(axis="columns", how="all")
    return table if table["name"].any() else table.drop(columns="name")


def text_widths(table: pd.DataFrame) -> dict[str, int]:
    """In pixels. Each column of text gets what its longest entry needs; where room is short, the longest share it.

    Left to itself, the grid sizes a column by its usual entry, which cuts the few runs that have a name.
    """
    needs = {
        name: LETTER_PIXELS * max(len(name), int(table[name].str.len().max())) + PADDING_PIXELS
        for name in TEXTS
        if name in table
    }
    widths, room = {}, TEXT_PIXELS
    for place, name in enumerate(sorted(needs, key=needs.__getitem__)):
        widths[name] = min(needs[name], room // (len(needs) - place))
        room -= widths[name]
    return widths

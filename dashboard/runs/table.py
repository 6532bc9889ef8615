"""Saved runs as the rows of a table. Free of Streamlit."""

from collections.abc import Mapping
from datetime import datetime

import pandas as pd

from nrl_core import catalog
from nrl_core.base.record import Record
from nrl_core.export.recipe import changed_settings
from nrl_core.runs.imported import method_title

SCORES = ("accuracy", "purity", "nmi", "modularity", "link_auc")


def title(record: Record) -> str:
    facts = record.facts
    return facts.get("name") or f"{method_title(facts['algorithm'])} on {facts['data_title']}"


def _settings(record: Record) -> str:
    facts = record.facts
    if facts["algorithm"] not in catalog.algorithms():
        return str(facts["parameters"].get("file", ""))
    changed = {name: value for name, value in changed_settings(facts).items() if (name, value) != ("seed", 0)}
    words = (f"{value:g}" if isinstance(value, float) else str(value) for value in changed.values())
    return ", ".join(f"{name} = {word}" for name, word in zip(changed, words, strict=True)) or "defaults"


def frame(runs: Mapping[str, Record]) -> pd.DataFrame:
    """Indexed by run id. A score that no run has is left out."""
    rows = [
        {
            "name": record.facts.get("name") or record.facts.get("opened_from", ""),
            "data": record.facts["data_title"],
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

"""The few words that introduce a data set. Free of NumPy, so that the catalog lists at once."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["node", "graph"]


@dataclass(frozen=True)
class Card:
    """What a data set is, in a few words each."""

    title: str
    nodes: str = ""
    edges: str = ""
    labels: str = ""
    features: str = ""
    credit: str = ""

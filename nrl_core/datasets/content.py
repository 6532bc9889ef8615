"""What every format is parsed into, before any choice about columns is made."""

from dataclasses import dataclass, field
from typing import Any

from nrl_core.base.dataset import Labels, Split
from nrl_core.base.graph import Matrix
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.sides import Sides
from nrl_core.datasets.table import Table

GRAPH_FILE = {"source_column": "source", "target_column": "target"}


@dataclass(frozen=True, eq=False)
class Content:
    name: str
    edges: Table | None
    """None for a table of vectors, which has only nodes."""
    nodes: Table | None = None
    """Where there are edges too, its column `id` holds what they refer to."""
    stated: dict[str, Any] = field(default_factory=dict)
    """The ReadOptions that the file itself settles."""
    notes: Notes = field(default_factory=Notes)
    is_matrix: bool = False
    features: Matrix | None = None
    """With `labels` and `split`, for formats that hold whole arrays: in the order of `nodes`."""
    labels: Labels | None = None
    split: Split | None = None
    sides: Sides | None = None
    """Where the format names two sides. A matrix then lists its nodes with a column `side`."""
    encoding: str = ""
    title: str = ""
    """What to call the graph, if not `name`."""

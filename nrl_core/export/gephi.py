"""The graph with its findings, colours and drawing, as GraphML and GEXF.

Written as text, line by line: a NetworkX copy of a large graph would take gigabytes.
"""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np
from scipy import sparse

from nrl_core.analysis.columns import free_name
from nrl_core.base.escaping import as_xml
from nrl_core.export.outcome import Outcome
from nrl_core.export.tables import row_table

PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>'
ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
# Gephi reserves these names for what it shows and where.
RENAMED = {"label": "class", "predicted_label": "predicted_class", "x": "map_x", "y": "map_y", "z": "map_z"}
RESERVED = ("r", "g", "b", "size", "weight")
NODE_SIZE = 10


def _escaped(texts: np.ndarray) -> list[str]:
    return [escape(text, ENTITIES) for text in as_xml(texts)]


class Attribute(NamedTuple):
    title: str
    kind: str
    texts: list[str]
    """Empty where a row has no value."""


def _attribute(title: str, values: np.ndarray) -> Attribute:
    title = _escaped(np.array([title], dtype=object))[0]
    if values.dtype == object:
        return Attribute(title, "string", _escaped(values))
    kind = {"float32": "float", "float64": "double"}.get(values.dtype.name, "long")
    return Attribute(title, kind, np.where(np.isnan(values), "", values.astype(str)).tolist())


class Annotated:
    """The pieces that both formats hold, as XML text."""

    def __init__(self, outcome: Outcome) -> None:
        assert outcome.drawing is not None
        data, colouring = outcome.data, outcome.colourings[0]
        self.graph, self.ids, self.labels = data.graph, _escaped(data.ids), _escaped(data.display_names)
        self.direction = "directed" if data.graph.directed else "undirected"
        self.spots = (outcome.drawing * 2 * NODE_SIZE * np.sqrt(len(self.ids))).round(2).astype(str)
        self.colours = np.round(255 * colouring.rgb).astype(int)[colouring.codes].tolist()
        self.columns: dict[str, Attribute] = {}
        """By key, which XML allows few characters in."""
        titles = [*RESERVED, *RENAMED.values()]
        for name, values in row_table(outcome).items():
            if name not in ("id", "name", "layout_x", "layout_y"):
                titles.append(title := RENAMED.get(name) or free_name(name, titles))
                key = title if re.fullmatch(r"[a-z_]+", title) else f"column{len(self.columns)}"
                self.columns[key] = _attribute(title, values)

    def values(self, row: int) -> Iterator[tuple[str, str]]:
        return ((key, column.texts[row]) for key, column in self.columns.items() if column.texts[row])

    def edges(self) -> Iterator[tuple[str, str]]:
        """Each edge's ends as attributes, and its weight."""
        adjacency = self.graph.adjacency
        listed = adjacency.tocoo() if self.graph.directed else sparse.triu(adjacency, format="coo")
        for source, target, weight in zip(listed.row.tolist(), listed.col.tolist(), listed.data, strict=True):
            yield f'source="{self.ids[source]}" target="{self.ids[target]}"', str(weight)


def _graphml(parts: Annotated) -> Iterator[str]:
    kinds = {"label": "string", "x": "float", "y": "float", "r": "int", "g": "int", "b": "int"}
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for key, column in ({name: Attribute(name, kind, []) for name, kind in kinds.items()} | parts.columns).items():
        yield f'<key id="{key}" for="node" attr.name="{column.title}" attr.type="{column.kind}"/>'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>'
    yield f'<graph edgedefault="{parts.direction}">'
    for row, node in enumerate(parts.ids):
        shown = zip(kinds, (parts.labels[row], *parts.spots[row], *parts.colours[row]), strict=True)
        values = "".join(f'<data key="{name}">{value}</data>' for name, value in (*shown, *parts.values(row)))
        yield f'<node id="{node}">{values}</node>'
    for ends, weight in parts.edges():
        yield f'<edge {ends}><data key="weight">{weight}</data></edge>'
    yield "</graph></graphml>"


def _gexf(parts: Annotated) -> Iterator[str]:
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">'
    yield f'<graph defaultedgetype="{parts.direction}" mode="static"><attributes class="node">'
    for key, column in parts.columns.items():
        yield f'<attribute id="{key}" title="{column.title}" type="{column.kind}"/>'
    yield "</attributes><nodes>"
    for row, node in enumerate(parts.ids):
        values = "".join(f'<attvalue for="{name}" value="{value}"/>' for name, value in parts.values(row))
        look = '<viz:color r="{}" g="{}" b="{}"/><viz:position x="{}" y="{}" z="0"/><viz:size value="{}"/>'
        look = look.format(*parts.colours[row], *parts.spots[row], NODE_SIZE)
        yield f'<node id="{node}" label="{parts.labels[row]}"><attvalues>{values}</attvalues>{look}</node>'
    yield "</nodes><edges>"
    for number, (ends, weight) in enumerate(parts.edges()):
        yield f'<edge id="{number}" {ends} weight="{weight}"/>'
    yield "</edges></graph></gexf>"


def _document(lines: Iterator[str]) -> bytes:
    buffer = io.BytesIO()
    buffer.writelines(f"{line}\n".encode() for line in chain([PROLOGUE], lines))
    return buffer.getvalue()


def as_graphml(outcome: Outcome) -> bytes:
    return _document(_graphml(Annotated(outcome)))


def as_gexf(outcome: Outcome) -> bytes:
    return _document(_gexf(Annotated(outcome)))

"""The graph with its findings, colours and drawing, as GraphML and GEXF.

Written as text, line by line: a NetworkX copy of a large graph would take gigabytes.
"""

import io
from collections.abc import Iterator
from itertools import chain
from xml.sax.saxutils import escape

import numpy as np
from scipy import sparse

from nrl_core.base.escaping import as_xml
from nrl_core.export.outcome import Outcome
from nrl_core.export.tables import row_table

PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>'
ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
# Gephi reserves these names for what it shows and where.
RENAMED = {"label": "class", "predicted_label": "predicted_class", "x": "map_x", "y": "map_y", "z": "map_z"}
NODE_SIZE = 10


def _escaped(texts: np.ndarray) -> list[str]:
    return [escape(text, ENTITIES) for text in as_xml(texts)]


class Annotated:
    """The pieces that both formats hold, as XML text."""

    def __init__(self, outcome: Outcome) -> None:
        assert outcome.drawing is not None
        data, colouring = outcome.data, outcome.colourings[0]
        self.graph, self.ids, self.labels = data.graph, _escaped(data.ids), _escaped(data.display_names)
        self.direction = "directed" if data.graph.directed else "undirected"
        self.spots = (outcome.drawing * 2 * NODE_SIZE * np.sqrt(len(self.ids))).round(2).astype(str)
        self.colours = np.round(255 * colouring.rgb).astype(int)[colouring.codes].tolist()
        self.columns: dict[str, tuple[str, list[str]]] = {}
        for name, values in row_table(outcome).items():
            if name not in ("id", "name", "layout_x", "layout_y"):
                kind = {"O": "string", "f": "float"}.get(values.dtype.kind, "long")
                texts = _escaped(values) if kind == "string" else values.astype(str).tolist()
                self.columns[RENAMED.get(name, name)] = (kind, texts)

    def values(self, row: int) -> Iterator[tuple[str, str]]:
        return ((name, texts[row]) for name, (_, texts) in self.columns.items() if texts[row])

    def edges(self) -> Iterator[tuple[str, str]]:
        """Each edge's ends as attributes, and its weight."""
        adjacency = self.graph.adjacency
        listed = adjacency.tocoo() if self.graph.directed else sparse.triu(adjacency, format="coo")
        for source, target, weight in zip(listed.row.tolist(), listed.col.tolist(), listed.data, strict=True):
            yield f'source="{self.ids[source]}" target="{self.ids[target]}"', str(weight)


def _graphml(parts: Annotated) -> Iterator[str]:
    kinds = {"label": "string", "x": "float", "y": "float", "r": "int", "g": "int", "b": "int"}
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for name, kind in (kinds | {name: kind for name, (kind, _) in parts.columns.items()}).items():
        yield f'<key id="{name}" for="node" attr.name="{name}" attr.type="{kind}"/>'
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
    for name, (kind, _) in parts.columns.items():
        yield f'<attribute id="{name}" title="{name}" type="{kind}"/>'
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

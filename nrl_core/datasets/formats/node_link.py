"""Graphs given as records of nodes and edges: node-link JSON, GML and NetworkX objects."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.content import GRAPH_FILE, Content
from nrl_core.datasets.files import File, reading_as
from nrl_core.datasets.table import cell_text, from_records
from nrl_core.errors import InputError

_GML_NUMBER = re.compile(r'("[^"]*")|(?<=\s)([-+]?\d+)([eE][-+]?\d+)\b|(?<=[ \t])(?:NaN|-?Inf)(?=[ \t]*(?:\n|]))')
_IS_JGF = "JSON Graph Format"
Records = Sequence[Mapping[Any, Any]]


def records_content(name: str, nodes: Records, edges: Records, directed: bool | None) -> Content:
    stated = GRAPH_FILE | ({} if directed is None else {"directed": directed})
    edge_table = from_records(name, "edge", edges, ("source", "target"))
    return Content(name, edge_table, from_records(name, "node", nodes, ("id",)), stated)


def networkx_content(name: str, graph: Any, directed: bool) -> Content:
    nodes = [{**attributes, "id": cell_text(node)} for node, attributes in graph.nodes(data=True)]
    edges = [{**more, "source": cell_text(u), "target": cell_text(v)} for u, v, more in graph.edges(data=True)]
    return records_content(name, nodes, edges, directed)


def read_gml(file: File) -> Content:
    import networkx

    head = re.split(r"\b(?:node|edge)\s*\[", file.text, maxsplit=1)[0]
    # Parsed as a directed multigraph, so that every edge arrives as listed and is merged by the common rules.
    text = re.sub(r"\bgraph\s*\[", r"\g<0> directed 1 multigraph 1 ", file.text, count=1)
    # igraph writes 1e-05 and NaN, which NetworkX knows only as 1.0e-05 and NAN.
    text = _GML_NUMBER.sub(
        lambda found: found[1] or (f"{found[2]}.0{found[3]}" if found[2] else found[0].upper()), text
    )
    with reading_as(file.name, "GML"):
        graph = networkx.parse_gml(text, label=None)
    for attributes in graph.nodes.values():
        if isinstance(drawn := attributes.get("graphics"), dict):
            attributes.update({axis: drawn[axis] for axis in "xy" if axis in drawn and axis not in attributes})
    for _, attributes in (*graph.nodes.items(), *graph.edges.items()):
        attributes.pop("graphics", None)
        attributes.pop("LabelGraphics", None)
    return networkx_content(file.name, graph, re.search(r"\bdirected\s+1", head) is not None)


def read_json(file: File) -> Content:
    """The dialects of D3, NetworkX, Cytoscape, vis.js, G6, Graphology and the JSON Graph Format."""
    with reading_as(file.name, "JSON"):
        top = json.loads(file.text)
        graph = _graph_part(top)
        edges = [_unwrapped(edge) for edge in graph.get("links", graph.get("edges")) or _adjacent(graph)]
        listed = graph.get("nodes") or ()
        if isinstance(listed, dict):
            listed = [{**more, "id": key} for key, more in listed.items()]
        nodes = [_unwrapped(node) if isinstance(node, dict) else {"id": node} for node in listed]
        nodes = [node | {"id": _end(node["id"])} if "id" in node else node for node in nodes]
        ends = known.find_ends(list(edges[0])) if edges else ("source", "target")
        if ends is None or not (nodes or edges):
            raise InputError(f"{file.name} is JSON, but has no list of links or edges with a source and a target.")
        edges = [edge | {"source": _end(edge.get(ends[0])), "target": _end(edge.get(ends[1]))} for edge in edges]
        _identify(file.name, nodes, edges)
        directed = graph.get("directed") is True or graph.get("options", {}).get("type") == "directed"
        # In the JSON Graph Format, an edge may have a direction of its own.
        ways = [edge.pop("directed", directed) for edge in edges] if graph.get(_IS_JGF) else []
        is_mixed = any(way != directed for way in ways)
        for edge, is_one_way in zip(edges, ways if is_mixed else (), strict=False):
            edge["direction"] = "directed" if is_one_way else "undirected"
        content = records_content(file.name, nodes, edges, None if is_mixed else directed)
        further = len(graph.get("graphs") or [None]) - 1
        content.notes.count_of(further, "further graph", f"Read the first graph of {file.name}, and left out {{}}.")
        return content


def _adjacent(graph: dict[str, Any]) -> list[dict[str, Any]]:
    """The edges in NetworkX's `adjacency_data`, which lists each node's neighbours."""
    return [
        {key: value for key, value in other.items() if key != "id"} | {"source": node["id"], "target": other["id"]}
        for node, others in zip(graph.get("nodes") or (), graph.get("adjacency") or (), strict=False)
        for other in others
    ]


def _graph_part(top: Any) -> dict[str, Any]:
    if isinstance(top, list):
        items = [_unwrapped(item) for item in top if isinstance(item, dict | list)]
        is_edge = [known.find_ends(list(item)) is not None for item in items]
        return {
            "nodes": [item for item, edge in zip(items, is_edge, strict=True) if not edge and any(is_edge)],
            "edges": [item for item, edge in zip(items, is_edge, strict=True) if edge],
        }
    top = {key.lower(): value for key, value in top.items()}
    if top.keys() & {"links", "edges", "adjacency"}:
        return top
    inner = top.get("graph") or next(iter(top.get("graphs") or ()), None)
    if isinstance(inner, dict) and "edges" in inner:
        # The JSON Graph Format is directed unless it says not.
        return {"directed": True, _IS_JGF: True} | top | _graph_part(inner)
    wrapped = top.get("elements") or inner or top.get("data")
    return top | _graph_part(wrapped) if wrapped else top


def _unwrapped(record: Any) -> dict[str, Any]:
    if isinstance(record, list):
        return dict(zip(("source", "target", "weight"), record, strict=False))
    return record["data"] | record if isinstance(record.get("data"), dict) else record


def _end(value: Any) -> Any:
    """A running D3 layout replaces the ends of a link with the nodes themselves. A list was a Python tuple."""
    if isinstance(value, list):
        return str(tuple(value))
    return value.get("id", value.get("index")) if isinstance(value, dict) else value


def _identify(name: str, nodes: list[dict[str, Any]], edges: list[dict[str, Any]]) -> None:
    """Give every node an id. Links that are numbers but not ids count positions in the list of nodes."""
    if not nodes:
        return
    keys = known.find(nodes[0], ("id", "key", "name", "label"))
    ids = [cell_text(node.get(keys[0])) if keys else "" for node in nodes]
    known_ids = set(ids)
    has_ids = all(ids) and (known.plain(keys[0]) == "id" or len(known_ids) == len(ids))
    ends = [cell_text(edge[end]) for edge in edges for end in ("source", "target")]
    named = [end in known_ids for end in ends]
    by_id = has_ids and (any(named) if known.plain(keys[0]) == "id" else all(named))
    by_position = all(map(str.isdecimal, ends)) and not by_id
    for position, node in enumerate(nodes):
        node["id"] = ids[position] if has_ids or not by_position else str(position)
    for number, edge in enumerate(edges if by_position else (), 1):
        for end in ("source", "target"):
            if int(edge[end]) >= len(nodes):
                raise InputError(f"{name}, edge {number}: there is no node {edge[end]}.")
            edge[end] = nodes[int(edge[end])]["id"]

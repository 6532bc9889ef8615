"""GraphML and GEXF, under any namespace and version."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from nrl_core.datasets.content import Content
from nrl_core.datasets.files import File
from nrl_core.datasets.formats.node_link import records_content
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.notes import Notes
from nrl_core.errors import InputError

CHUNK = 1 << 16
_DIRECTIONS = {"true": "directed", "1": "directed", "false": "undirected", "0": "undirected", "mutual": "undirected"}


def read_xml(file: File) -> Content:
    if "<!ENTITY" in file.text:
        raise InputError(f"{file.name} defines XML entities, which a graph file does not need and which are refused.")
    records: dict[str, list[dict[str, Any]]] = {"node": [], "edge": []}
    titles: dict[tuple[str, str], str] = {}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    seen: Counter[str] = Counter()
    for element, parents in _elements(file):
        if element.tag in ("key", "attribute"):
            owner = element.get("for") or parents[-1].get("class", "all")
            key = element.get("id", "")
            title = element.get("attr.name") or element.get("title") or key
            for kind in records.keys() & {owner} or (records if owner == "all" else ()):
                titles[kind, key] = title
                if default := element.findtext("default"):
                    defaults[kind][title] = default.strip()
        elif element.tag == "graph":
            seen["graph" if len(parents) == 1 else "nested graph"] += 1
        elif seen["graph"]:
            continue
        elif element.tag in records:
            record = defaults[element.tag] | _record(element, titles, seen)
            if element.tag == "edge":
                record["direction"] = _direction(element, parents)
            records[element.tag].append(record)
            element.clear()
        else:
            seen[element.tag] += 1
    notes = Notes()
    notes.count_of(
        max(seen["graph"] - 1, 0), "further graph", f"Read the first graph of {file.name}, and left out {{}}."
    )
    notes.count_of(seen["nested graph"], "nested graph", "Put the nodes of {} beside the node that held them.")
    notes.count_of(seen["hyperedge"], "hyperedge", "Left out {}: an edge has two ends.")
    notes.count_of(seen["changing value"], "value", "Kept the latest of {} given for several times.")
    return replace(records_content(file.name, records["node"], records["edge"], None), notes=notes)


def _direction(edge: Element, parents: list[Element]) -> str:
    """The edge's own, or else the default of the nearest graph around it."""
    usual = (each.get("edgedefault") or each.get("defaultedgetype") for each in reversed(parents))
    word = edge.get("directed") or edge.get("type") or next(filter(None, usual), "undirected")
    return _DIRECTIONS.get(word.strip().lower(), word)


def _record(element: Element, titles: dict[tuple[str, str], str], seen: Counter[str]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    values = sorted((*element.findall("data"), *element.findall("attvalues/attvalue")), key=_start)
    keys = [value.get("key") or value.get("for") or value.get("id", "") for value in values]
    for key, value in zip(keys, values, strict=True):
        if not len(value):
            record[titles.get((element.tag, key), key)] = value.get("value", value.text or "").strip()
        elif drawn := (value.findtext(".//NodeLabel") or "").strip():  # yEd keeps names among its graphics.
            record.setdefault("label", drawn)
    if len(set(keys)) < len(keys):
        seen["changing value"] += sum(count > 1 for count in Counter(keys).values())
    if element.tag == "node":
        if (position := element.find("position")) is not None:
            record = {axis: position.get(axis) for axis in "xy"} | record
        return {key: value for key, value in element.items() if key == "label"} | record | {"id": element.get("id")}
    own = {key: value for key, value in element.items() if key in ("source", "target", "weight", "label", "kind")}
    # In GEXF, an attribute called weight varies with time, and overrides the edge's static weight.
    varying = next((record.pop(name) for name in list(record) if name.lower() == "weight"), None)
    return record | own | ({} if varying is None else {"weight": varying})


def _start(value: Element) -> tuple[float, str]:
    """When a value of a dynamic GEXF graph begins to hold, as a key to sort by: a number, or an ISO date."""
    text = value.get("start") or value.get("startopen") or value.get("timestamp") or ""
    return (float(text), "") if re.fullmatch(r"-?\d+(\.\d*)?([eE][-+]?\d+)?", text) else (-math.inf, text)


def _elements(file: File) -> Iterator[tuple[Element, list[Element]]]:
    """Each element once it is complete, with those around it, and with namespaces removed."""
    parser: Any = XMLPullParser(["start", "end"])
    parents: list[Element] = []
    text = file.text.lstrip()
    try:
        for start in range(0, len(text), CHUNK):
            parser.feed(text[start : start + CHUNK])
            for event, element in parser.read_events():
                if event == "end":
                    yield parents.pop(), parents
                    continue
                element.tag = element.tag.rpartition("}")[2]
                if not parents and element.tag not in ("graphml", "gexf"):
                    raise InputError(f"{file.name} is a web page or other XML, not GraphML or GEXF.")
                parents.append(element)
                check_limit(file.name, "levels of nesting", len(parents))
        parser.close()
    except ParseError as error:
        line = error.position[0] + file.text.count("\n", 0, len(file.text) - len(text))
        cause = str(error).partition(":")[0]
        raise InputError(f"{file.name}, line {line}: the XML is cut off or damaged ({cause}).") from None

"""Pajek's networks, and its project files, which add partitions and vectors."""

import re
from dataclasses import dataclass, field, replace

from nrl_core.datasets.content import Content
from nrl_core.datasets.files import File
from nrl_core.datasets.formats.line_graphs import listed_content, numbered_lines
from nrl_core.datasets.header_signs import is_number
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.table import as_text
from nrl_core.errors import InputError

_WORD = re.compile(r'"([^"]*)"|(\S+)')
OBJECTS = ("*network", "*partition", "*vector", "*permutation", "*cluster", "*hierarchy")


@dataclass
class _Section:
    """A line that starts with a star, and the numbered lines of words below it."""

    kind: str
    words: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


@dataclass
class _Network:
    file_name: str
    names: list[str] = field(default_factory=list)
    first_side: int = 0
    """In a two-mode network, how many vertices the first side has."""
    positions: dict[int, tuple[str, str]] = field(default_factory=dict)
    edges: list[tuple] = field(default_factory=list)
    relations: dict[str, str] = field(default_factory=dict)

    def vertex(self, word: str, line: int) -> int:
        if not (word.isdecimal() and len(word) < 10 and 1 <= int(word) <= len(self.names)):
            count = len(self.names)
            raise InputError(f"{self.file_name}, row {line}: {word!r} is not one of the {count:,} vertex numbers.")
        return int(word) - 1

    def add_vertices(self, section: _Section) -> None:
        count, self.first_side, *_ = [*(int(word[:12]) for word in section.words if word.isdecimal()), 0, 0]
        check_limit(self.file_name, "nodes", count)
        self.names = [str(at + 1) for at in range(count)]
        for line, (number, *rest) in section.rows:
            self.names[self.vertex(number, line)] = rest[0] if rest and rest[0] else number
            if len(rest) > 2 and all(map(is_number, rest[1:3])):
                self.positions[self.vertex(number, line)] = (rest[1], rest[2])

    def add_edges(self, section: _Section) -> None:
        is_directed = section.kind.startswith("*arcs") or (section.kind == "*matrix" and not self.first_side)
        direction, usual = "directed" if is_directed else "undirected", ""
        if section.words and section.words[0].startswith(":"):  # As in: *Arcs :1 "likes"
            usual, *title = " ".join(section.words)[1:].split() or [""]
            self.relations[usual] = " ".join(title) or usual
        for row, (line, words) in enumerate(section.rows, 1):
            relation = usual
            if words[0].endswith(":") and len(words) > 1:
                relation, words = words[0][:-1], words[1:]
            if section.kind == "*matrix":
                cells = enumerate(words, 1 + self.first_side)
                source, ends = str(row), [(str(at), cell) for at, cell in cells if cell.strip("0.")]
            elif section.kind.endswith("list"):
                source, ends = words[0], [(word, "") for word in words[1:]]
            else:
                weight = words[2] if len(words) > 2 and not words[2].isalpha() else ""
                source, ends = words[0], [("".join(words[1:2]), weight)]
            for target, weight in ends:
                self.edges.append(
                    (line, self.vertex(source, line), self.vertex(target, line), weight, direction, relation)
                )


def _objects(file: File) -> list[list[_Section]]:
    """The sections of each network, partition and vector."""
    objects: list[list[_Section]] = []
    for number, line in numbered_lines(file):
        words = [quoted or bare for quoted, bare in _WORD.findall(line)]
        if line[0] == "*":
            section = _Section(words[0].lower(), words[1:])
            is_second_list = section.kind == "*vertices" and objects and objects[-1][-1].kind not in OBJECTS
            if section.kind in OBJECTS or is_second_list or not objects:
                objects.append([])
            objects[-1].append(section)
        elif line[0] not in "%#" and objects:
            objects[-1][-1].rows.append((number, words))
    return objects


def read_pajek(file: File) -> Content:
    """Edges refer to vertices by number. The vertices' names become the ids, where they are distinct."""
    first, *others = _objects(file)
    network = _Network(file.name)
    for section in first:
        if section.kind == "*vertices":
            network.add_vertices(section)
        elif section.kind in ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"):
            network.add_edges(section)
    names, count = network.names, len(network.names)
    ids = names if len(set(names)) == count else [str(at + 1) for at in range(count)]
    edges = [
        (line, ids[source], ids[target], weight, direction, network.relations.get(relation, relation))
        for line, source, target, weight, direction, relation in network.edges
    ]
    content = listed_content(file.name, ids, edges, ("weight", "direction", "relation"))
    columns = {} if ids is names else {"name": names}
    if len(set(network.positions.values())) > 1:
        columns["x"], columns["y"] = map(
            list, zip(*(network.positions.get(at, ("", "")) for at in range(count)), strict=True)
        )
    if network.first_side:
        columns["bipartite"] = [str(int(at >= network.first_side)) for at in range(count)]
    partitions, unread = [], []
    for head, *sections in others:
        title = " ".join(head.words) if head.kind in OBJECTS and head.words else head.kind[1:]
        values = [words[0] for section in sections for _, words in section.rows]
        if head.kind not in ("*partition", "*vector") or len(values) != count:
            unread.append(title)
            continue
        title = f"{title} ({len(columns) + 1})" if title in ("id", *columns) else title
        columns[title] = values
        if head.kind == "*partition":
            partitions.append(title)
    content.notes.count_of(len(unread), "other object", f"Left {{}} of {file.name} unread: {', '.join(unread[:12])}.")
    assert content.nodes is not None
    cells = content.nodes.cells.assign(**{title: as_text(values) for title, values in columns.items()})
    stated = {"edge_label": "relation"} if len({edge[-1] for edge in edges}) > 1 else {}
    nodes = replace(content.nodes, cells=cells, categories=tuple(partitions))
    return replace(content, nodes=nodes, stated=content.stated | stated)

"""Graphs made to order, each built so that one idea shows."""

from itertools import combinations

import numpy as np

from nrl_core.base.card import Card
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.graph import Graph
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.datasets.friends_and_rivals import friends_and_rivals  # noqa: F401 (the catalog finds it here)
from nrl_core.datasets.sliders import Communities, Hierarchies, MirroredRoles, Rings, TwoTruths
from nrl_core.datasets.table import numbered_ids

FEATURES = 16
ROLES = ("Hub", "Bridge", "Clique gate", "Clique member", "Star centre", "Leaf")
Pairs = list[tuple[int, int]]


def communities(card: Card, settings: Communities) -> Dataset:
    """A planted partition in which every node starts at least one edge, so that none is isolated."""
    rng, size, count = np.random.default_rng(settings.data_seed), settings.size, settings.communities
    group = np.arange(size) * count // size
    members = np.bincount(group)
    starts = np.cumsum(members) - members
    sources = np.append(np.arange(size), rng.integers(size, size=size * (settings.degree - 2) // 2))
    own = group[sources]
    other = (own + rng.integers(1, count, len(own))) % count
    inside = starts[own] + (sources - starts[own] + rng.integers(1, members[own])) % members[own]
    outside = starts[other] + rng.integers(members[other])
    targets = np.where(rng.random(len(own)) < settings.mixing, outside, inside)
    features = settings.signal * rng.standard_normal((count, FEATURES))[group] + rng.standard_normal((size, FEATURES))
    graph = Graph(simple_adjacency(np.column_stack([sources, targets]), size), features=features.astype(np.float32))
    return Dataset(graph, numbered_ids(size), card, Labels(_counted("Community", count), group))


def mirrored_roles(card: Card, settings: MirroredRoles) -> Dataset:
    """A ring of identical neighbourhoods: a hub with a clique, a star, and a bridge of two nodes to the next hub."""
    size, copies = settings.group_size, settings.copies
    roles = np.repeat(np.arange(len(ROLES)), [1, 2, 1, size - 1, 1, size - 1])
    gate, centre, span = 3, 3 + size, len(roles)
    one = [(0, 1), (1, 2), (2, span), (0, gate), (0, centre), *_clique(gate, size), *_star(centre, size)]
    nodes = span * copies
    pairs = np.concatenate([np.array(one) + copy * span for copy in range(copies)]) % nodes
    pairs = _with_noise(pairs, nodes, settings.noise, np.random.default_rng(settings.data_seed))
    return Dataset(
        Graph(simple_adjacency(pairs, nodes)),
        numbered_ids(nodes),
        card,
        Labels(ROLES, np.tile(roles, copies)),
        columns={"copy": Labels(_counted("Copy", copies), np.arange(nodes) // span)},
    )


def two_truths(card: Card, settings: TwoTruths) -> Dataset:
    """Two independent groupings of four: circles, whose edges close triangles, and markets, whose edges close none.

    A high q favours the steps that close a triangle, so it keeps a walk in its circle, and a low q in its market. In
    both groupings, 1 is nearer to 2 and 4 than to 3, so that two principal components can show all four groups.
    """
    rng, cell_size = np.random.default_rng(settings.data_seed), 10
    cells = np.arange(16 * cell_size).reshape(4, 4, cell_size)
    circle, market, _ = np.indices(cells.shape).reshape(3, -1)
    # A market is bipartite: its members from odd circles are linked to those from even ones.
    blocks = [np.argwhere((market[:, None] == market) & (circle[:, None] % 2 < circle % 2))]
    for members in cells:
        for one, another in combinations(range(4), 2):
            links = settings.circle_links // 2 if another - one == 2 else settings.circle_links
            left, right = rng.permuted(members[[one, another]], axis=1)
            blocks += [np.column_stack([left, np.roll(right, shift)]) for shift in range(links)]
    pairs = _with_noise(np.concatenate(blocks), cells.size, settings.noise, rng)
    return Dataset(
        Graph(simple_adjacency(pairs, cells.size)),
        numbered_ids(cells.size),
        card,
        Labels(_counted("Circle", 4), circle),
        columns={"other": Labels(_counted("Market", 4), market)},
    )


def rings(card: Card, settings: Rings) -> Dataset:
    """Long rings, each joined to the next by one edge. A walk gets round one only if it seldom turns back."""
    size, nodes = settings.ring_size, settings.ring_size * settings.rings
    firsts = range(0, nodes, size)
    pairs = [pair for first in firsts for pair in _ring(first, size)]
    pairs += [(first, (first + size + size // 2) % nodes) for first in firsts]
    edges = _with_noise(np.array(pairs), nodes, settings.noise, np.random.default_rng(settings.data_seed))
    labels = Labels(_counted("Ring", settings.rings), np.arange(nodes) // size)
    return Dataset(Graph(simple_adjacency(edges, nodes)), numbered_ids(nodes), card, labels)


def _clique(first: int, size: int) -> Pairs:
    return list(combinations(range(first, first + size), 2))


def _ring(first: int, size: int) -> Pairs:
    return [(first + step, first + (step + 1) % size) for step in range(size)]


def _star(first: int, size: int) -> Pairs:
    return [(first, first + step) for step in range(1, size)]


MOTIFS = (_clique, _ring, _star)
ARRANGEMENTS = {
    "Sorted branches": ((0, 0, 0), (1, 1, 1), (2, 2, 2)),
    "Partly sorted branches": ((0, 0, 1), (1, 1, 2), (2, 2, 0)),
    "Mixed branches": ((0, 1, 2), (0, 1, 2), (0, 1, 2)),
}


def hierarchies(card: Card, settings: Hierarchies) -> Dataset:
    """A root, three branches, and three motifs on each: always three cliques, three rings and three stars.

    The class is which motifs share a branch, so sizes and degrees have the same distribution in every class.
    """
    rng = np.random.default_rng(settings.data_seed)
    classes, arrangements = np.arange(settings.graphs) % len(ARRANGEMENTS), list(ARRANGEMENTS.values())
    blocks = []
    sizes: list[int] = []
    for kind in classes:
        pairs, nodes = [], 1
        for motifs in arrangements[kind]:
            branch, nodes = nodes, nodes + 1
            pairs.append((0, branch))
            for motif in motifs:
                size = settings.motif_size + int(rng.integers(-1, 2))
                pairs += [(branch, nodes), *MOTIFS[motif](nodes, size)]
                nodes += size
        blocks.append(_with_noise(np.array(pairs), nodes, settings.noise, rng) + sum(sizes))
        sizes.append(nodes)
    index = np.repeat(np.arange(len(sizes)), sizes)
    graph = Graph(simple_adjacency(np.concatenate(blocks), len(index)), graph_index=index)
    return Dataset(graph, numbered_ids(len(sizes)), card, Labels(tuple(ARRANGEMENTS), classes))


def _with_noise(pairs: np.ndarray, nodes: int, share: float, rng: np.random.Generator) -> np.ndarray:
    sources = rng.integers(nodes, size=round(share * len(pairs)))
    targets = (sources + rng.integers(1, nodes, len(sources))) % nodes
    return np.concatenate([pairs, np.column_stack([sources, targets])])


def _counted(word: str, count: int) -> tuple[str, ...]:
    return tuple(f"{word} {number}" for number in range(1, count + 1))

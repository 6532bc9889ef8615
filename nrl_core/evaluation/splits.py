"""The one splitter: labelled rows into three parts or into folds, and unordered pairs for link prediction."""

from dataclasses import dataclass, replace

import numpy as np

from nrl_core.base.dataset import Labels, Split
from nrl_core.base.graph import Graph, as_csr
from nrl_core.errors import NotApplicableError

VALIDATION_SHARE = 0.2
"""Of the labelled share, the part kept for choosing epochs and settings."""
FOLD_VALIDATION_SHARE = 0.1
TEST_EDGES, VALIDATION_EDGES = 0.10, 0.05


def _shuffled_classes(labels: Labels, rows: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    strata = labels.primary[rows]
    order = np.lexsort((random.random(len(rows)), strata))
    return np.split(rows[order], np.flatnonzero(np.diff(strata[order])) + 1)


def _set_aside(
    labels: Labels, rows: np.ndarray, share: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """(kept, set aside), with the share taken from each class and each class keeping at least one row."""
    classes = _shuffled_classes(labels, rows, random)
    sizes = np.array([len(members) for members in classes])
    # Rounding the running total keeps the overall share right when classes are small.
    counts = np.minimum(np.diff(np.ceil(np.cumsum(sizes) * share - 1e-9), prepend=0), sizes - 1).astype(int)
    if not counts.any() and sizes.max() > 1:
        counts[sizes.argmax()] = 1
    aside = np.concatenate([members[:count] for members, count in zip(classes, counts, strict=True)])
    return np.sort(np.setdiff1d(rows, aside, assume_unique=True)), np.sort(aside)


def split_labels(labels: Labels, labelled_share: float, seed: int) -> Split:
    """A stratified split whose training and validation parts together hold the labelled share."""
    random = np.random.default_rng(seed)
    seen, test = _set_aside(labels, labels.known, 1 - labelled_share, random)
    return Split(*_set_aside(labels, seen, VALIDATION_SHARE, random), test)


def split_folds(labels: Labels, folds: int, seed: int) -> list[Split]:
    """Stratified folds. Each labelled row is tested once, and validation rows come out of the training folds."""
    if folds > len(labels.known):
        raise NotApplicableError(
            f"{folds} folds need at least {folds} labelled rows, and there are {len(labels.known)}."
        )
    random = np.random.default_rng(seed)
    dealt = np.concatenate(_shuffled_classes(labels, labels.known, random))
    tests = [np.sort(dealt[fold::folds]) for fold in range(folds)]
    return [
        Split(*_set_aside(labels, np.setdiff1d(dealt, test), FOLD_VALIDATION_SHARE, random), test) for test in tests
    ]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Linked pairs and unlinked ones, as rows (u, v) with u < v."""

    linked: np.ndarray
    unlinked: np.ndarray

    @property
    def both(self) -> np.ndarray:
        return np.concatenate([self.linked, self.unlinked])

    @property
    def truth(self) -> np.ndarray:
        return np.arange(len(self.linked) + len(self.unlinked)) < len(self.linked)


@dataclass(frozen=True, eq=False)
class LinkSplit:
    graph: Graph
    """The graph to train on: it lacks the validation and test pairs in both directions."""
    train: Pairs
    validation: Pairs
    test: Pairs
    by_time: bool = False
    """Whether the held-out edges are the latest ones."""


def pair_keys(pairs: np.ndarray, nodes: int) -> np.ndarray:
    """One integer per unordered pair."""
    return np.minimum(*pairs.T).astype(np.int64) * nodes + np.maximum(*pairs.T)


def _possible_pairs(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that have edges, the first side first, and for each the place from which it can pair with the rest."""
    nodes = np.flatnonzero(graph.degrees)
    if graph.sides is None:
        return nodes, np.arange(1, len(nodes) + 1)
    nodes = nodes[np.argsort(graph.sides[nodes], kind="stable")]
    is_second = graph.sides[nodes]
    return nodes, np.where(is_second, len(nodes), np.count_nonzero(~is_second))


def unlinked_count(graph: Graph) -> int:
    """The pairs that could have been edges and are not: both nodes have edges, and they join any two sides."""
    nodes, first_partner = _possible_pairs(graph)
    return int(np.sum(len(nodes) - first_partner, dtype=np.int64)) - len(graph.pairs)


def sample_unlinked(graph: Graph, count: int, random: np.random.Generator) -> np.ndarray:
    """Distinct pairs of those that `unlinked_count` counts, uniformly and in random order; fewer if it has no more."""
    # Number the pairs row by row, draw among the numbers that edges leave free, then step over the edges.
    nodes, first_partner = _possible_pairs(graph)
    row_sizes = len(nodes) - first_partner.astype(np.int64)
    first_of_row = np.cumsum(row_sizes) - row_sizes
    places = np.zeros(graph.nodes, dtype=np.int64)
    places[nodes] = np.arange(len(nodes))
    low, high = np.sort(places[graph.pairs], axis=1).T
    taken = np.sort(first_of_row[low] + high - first_partner[low])
    available = unlinked_count(graph)
    free = random.choice(available, min(count, available), replace=False)
    order = np.argsort(free)  # Searches in rising order stay in the cache.
    numbers = free[order] + np.searchsorted(taken - np.arange(len(taken)), free[order], side="right")
    rows = np.searchsorted(first_of_row, numbers, side="right") - 1
    pairs = np.empty((len(free), 2), np.int32)
    pairs[order] = nodes[np.column_stack([rows, numbers - first_of_row[rows] + first_partner[rows]])]
    return np.sort(pairs, axis=1)


def why_no_links(graph: Graph) -> str | None:
    if graph.is_collection:
        return "Links are predicted within one graph, and this is a collection."
    if len(graph.pairs) < 3:
        return "Link prediction needs at least three edges, so that some can be held out."
    if unlinked_count(graph) < 3:
        return "Link prediction needs at least three unlinked pairs, and this graph is complete or nearly so."
    return None


def without_pairs(graph: Graph, pairs: np.ndarray) -> Graph:
    """The graph less these edges, in both directions."""
    entries = graph.adjacency.tocoo(copy=True)
    entries.data[np.isin(pair_keys(np.column_stack(entries.coords), graph.nodes), pair_keys(pairs, graph.nodes))] = 0
    return replace(graph, adjacency=as_csr(entries))


def split_links(graph: Graph, seed: int, times: np.ndarray | None = None) -> LinkSplit:
    """Hold out whole unordered pairs, each part with as many unlinked pairs as the graph allows.

    Given a time per row of `graph.pairs`, the latest are the test and those before them validate. NaN counts as early.
    """
    if reason := why_no_links(graph):
        raise NotApplicableError(reason)
    random = np.random.default_rng(seed)
    order = random.permutation(len(graph.pairs))
    if times is not None:
        order = order[np.argsort(-times[order], kind="stable")]
    linked = _three_parts(graph.pairs[order])
    held_out = np.concatenate(linked[:2])
    remaining = without_pairs(graph, held_out)
    unlinked = _stranded_alike(sample_unlinked(graph, len(order), random), held_out, remaining, random)
    test, validation, train = map(Pairs, linked, _three_parts(unlinked))
    return LinkSplit(remaining, train, validation, test, by_time=times is not None)


def _stranded_alike(
    unlinked: np.ndarray, held_out: np.ndarray, remaining: Graph, random: np.random.Generator
) -> np.ndarray:
    """Reorders unlinked pairs so that the first of them have nodes left without edges as often as held-out edges do.

    Such a node must have a held-out edge, so its untrained vector would otherwise give the answer away.
    """
    ours, theirs = ((remaining.degrees[pairs] == 0).sum(axis=1) for pairs in (unlinked, held_out))
    # Each kind of pair, with 0, 1 or 2 such nodes, is dealt at its rate among the held-out edges, until it runs out.
    rates = np.bincount(theirs, minlength=3) + 1e-9
    turns = np.empty(len(unlinked))
    for kind, rate in enumerate(rates):
        turns[ours == kind] = (np.arange(np.count_nonzero(ours == kind)) + 0.5) / rate
    first, rest = np.split(unlinked[np.argsort(turns, kind="stable")], [len(held_out)])
    return np.concatenate([part[random.permutation(len(part))] for part in (first, rest)])


def _three_parts(pairs: np.ndarray) -> list[np.ndarray]:
    sizes = [max(1, round(len(pairs) * share)) for share in (TEST_EDGES, VALIDATION_EDGES)]
    return np.split(pairs, np.cumsum(sizes))

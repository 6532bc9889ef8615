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
    return np.setdiff1d(rows, aside), np.sort(aside)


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


def pair_keys(pairs: np.ndarray, nodes: int) -> np.ndarray:
    """One integer per unordered pair."""
    return np.minimum(*pairs.T).astype(np.int64) * nodes + np.maximum(*pairs.T)


def unlinked_count(graph: Graph) -> int:
    return graph.nodes * (graph.nodes - 1) // 2 - len(graph.pairs)


def sample_unlinked(graph: Graph, count: int, random: np.random.Generator) -> np.ndarray:
    """Distinct unlinked pairs, uniformly and in random order; fewer if the graph has no more."""
    # Number the pairs row by row, draw among the numbers that edges leave free, then step over the edges.
    row_sizes = np.arange(graph.nodes - 1, -1, -1, dtype=np.int64)
    first_of_row = np.cumsum(row_sizes) - row_sizes
    low, high = graph.pairs.T
    taken = first_of_row[low] + (high - low - 1)
    free = random.choice(unlinked_count(graph), min(count, unlinked_count(graph)), replace=False)
    numbers = free + np.searchsorted(taken - np.arange(len(taken)), free, side="right")
    rows = np.searchsorted(first_of_row, numbers, side="right") - 1
    return np.column_stack([rows, numbers - first_of_row[rows] + rows + 1]).astype(np.int32)


def why_no_links(graph: Graph) -> str | None:
    if graph.is_collection:
        return "Links are predicted within one graph, and this is a collection."
    if len(graph.pairs) < 3:
        return "Link prediction needs at least three edges, so that some can be held out."
    if unlinked_count(graph) < 3:
        return "Link prediction needs at least three unlinked pairs, and this graph is complete or nearly so."
    return None


def split_links(graph: Graph, seed: int) -> LinkSplit:
    """Hold out whole unordered pairs, each part with as many unlinked pairs as the graph allows."""
    if reason := why_no_links(graph):
        raise NotApplicableError(reason)
    random = np.random.default_rng(seed)
    linked = graph.pairs[random.permutation(len(graph.pairs))]
    unlinked = sample_unlinked(graph, len(linked), random)
    test, validation, train = map(Pairs, _three_parts(linked), _three_parts(unlinked))
    entries = graph.adjacency.tocoo(copy=True)
    held_out = pair_keys(np.concatenate([test.linked, validation.linked]), graph.nodes)
    entries.data[np.isin(pair_keys(np.column_stack(entries.coords), graph.nodes), held_out)] = 0
    return LinkSplit(replace(graph, adjacency=as_csr(entries)), train, validation, test)


def _three_parts(pairs: np.ndarray) -> list[np.ndarray]:
    sizes = [max(1, round(len(pairs) * share)) for share in (TEST_EDGES, VALIDATION_EDGES)]
    return np.split(pairs, np.cumsum(sizes))

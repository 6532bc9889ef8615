"""Finds the pairs whose vectors score best, a block at a time, so that no n × n matrix is ever built."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from math import isqrt
from operator import itemgetter
from typing import TypeVar

import numpy as np

from nrl_core.backends.linalg import in_blocks, principal_components, sample_rows, unit_rows
from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Graph
from nrl_core.evaluation.links.scorers import Scorer, log_degrees
from nrl_core.evaluation.splits import pair_keys

BLOCK_CELLS = 2_000_000
LEAST_HEIGHT, MOST_HEIGHT = 32, 512
"""A lower block would spend its time reading the columns' vectors."""
FIRST_BLOCKS, BLOCKS_PER_PIECE = 10, 24
MOST_EXACT_NODES = 20_000
REGION_NODES = 4_096
AXIS_NODES = 1_000
FEW_TARGETS = 12
"""For this many, counting the rivals of each is quicker than sorting them."""
REGION_NOTE = (
    f"Above {MOST_EXACT_NODES:,} nodes, similar vectors are sought only within regions of the embedding "
    f"of up to {REGION_NODES:,} nodes, and among the best-linked nodes."
)

Found = tuple[np.ndarray, np.ndarray]
"""Pairs and their scores."""
Result = TypeVar("Result")


def regions(graph: Graph, vectors: np.ndarray) -> list[np.ndarray]:
    """The groups within which pairs are tried, each by falling degree: all nodes with edges, unless they are many."""
    nodes = _by_degree(graph, np.flatnonzero(graph.degrees))
    if len(nodes) <= MOST_EXACT_NODES:
        return [nodes]
    found = [nodes]
    while len(found[0]) > REGION_NODES:
        found = [half for halves in side_by_side(partial(_halves, vectors), found) for half in halves]
    return [nodes[:REGION_NODES], *(_by_degree(graph, region) for region in found)]


def _by_degree(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    return nodes[np.argsort(-graph.degrees[nodes], kind="stable")]


def _halves(vectors: np.ndarray, nodes: np.ndarray) -> list[np.ndarray]:
    """Cut across the axis along which the nodes' directions differ most."""
    axis = principal_components(unit_rows(vectors[nodes[sample_rows(len(nodes), AXIS_NODES)]]), 1)[2][:, 0]
    along = in_blocks(lambda some: unit_rows(vectors[some]) @ axis, nodes)
    return [np.sort(half) for half in np.array_split(nodes[np.argsort(along)], 2)]


def _row_blocks(rows: int, columns: int, first_height: int = MOST_HEIGHT) -> list[slice]:
    """Each is twice as high as the one before, up to a limit."""
    limit = int(np.clip(BLOCK_CELLS // max(columns, 1), LEAST_HEIGHT, MOST_HEIGHT))
    blocks, first, height = [], 0, min(first_height, limit)
    while first < rows:
        blocks.append(slice(first, first + height))
        first, height = first + height, min(2 * height, limit)
    return blocks


def _exclude_edges(block: np.ndarray, graph: Graph, rows: np.ndarray, columns: np.ndarray) -> None:
    own, others = graph.simple[rows].nonzero()
    order = np.argsort(columns)
    places = order[np.searchsorted(columns[order], others).clip(max=len(columns) - 1)]
    is_there = columns[places] == others
    block[own[is_there], places[is_there]] = -np.inf


def _top(found: Sequence[Found], count: int, nodes: int) -> Found:
    pairs, scores = map(np.concatenate, zip(*found, strict=True))
    distinct = np.unique(pair_keys(pairs, nodes), return_index=True)[1]
    best = distinct[np.argsort(-scores[distinct], kind="stable")[:count]]
    return pairs[best], scores[best]


def best_pairs(
    scorer: Scorer,
    graph: Graph,
    groups: list[np.ndarray],
    count: int,
    degree_weights: Sequence[float] = (0,),
    *,
    with_edges: bool = False,
) -> list[Found]:
    """For each weight, the top unlinked pairs by score + weight × (log degree + log degree), best first."""
    logs, sides = log_degrees(graph), graph.sides
    ends = [(nodes, nodes) if sides is None else (nodes[~sides[nodes]], nodes[sides[nodes]]) for nodes in groups]

    def improve(best: list[Found], block: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> list[Found]:
        cutoffs = [scores[-1] if len(scores) == count else -np.inf for _, scores in best]
        # The rows are of like degree, so one comparison sets aside nearly all that no weight could lift to the top.
        most_bonus = np.outer(degree_weights, logs[rows].max() + logs[columns])
        least = np.min(np.array(cutoffs)[:, None] - most_bonus, axis=0).astype(np.float32)
        down, across = np.divmod(np.flatnonzero(block > least), len(columns))
        values, bonus, improved = block[down, across], logs[rows[down]] + logs[columns[across]], []
        for weight, cutoff, found in zip(degree_weights, cutoffs, best, strict=True):
            scores = values + np.float32(weight) * bonus
            kept = np.flatnonzero(scores > cutoff)
            if len(kept) > count:
                kept = kept[np.argpartition(-scores[kept], count)[:count]]
            new = np.column_stack([rows[down[kept]], columns[across[kept]]]), scores[kept]
            improved.append(_top([found, new], count, graph.nodes) if len(kept) else found)
        return improved

    def search(best: list[Found], blocks: list[tuple[int, slice]]) -> list[Found]:
        for group, parts in groupby(blocks, itemgetter(0)):
            all_rows, all_columns = ends[group]
            score = scorer.against(all_columns)
            for _, part in parts:
                first = part.start if sides is None else 0
                rows, columns = all_rows[part], all_columns[first:]
                block = score(rows, first)
                if sides is None:
                    np.copyto(block[:, : len(rows)], -np.inf, where=np.tri(len(rows), dtype=bool))
                if not with_edges:
                    _exclude_edges(block, graph, rows, columns)
                best = improve(best, block, rows, columns)
        return best

    blocks = [
        (group, part)
        for group, (rows, columns) in enumerate(ends)
        for part in _row_blocks(len(rows), len(columns), MOST_HEIGHT if group else LEAST_HEIGHT)
        if len(columns)
    ]
    # The first piece starts with low blocks and sets the cutoffs from which the others start.
    nothing = [(np.empty((0, 2), np.int64), np.empty(0, np.float32)) for _ in degree_weights]
    start = search(nothing, blocks[:FIRST_BLOCKS])
    pieces = [blocks[first : first + BLOCKS_PER_PIECE] for first in range(FIRST_BLOCKS, len(blocks), BLOCKS_PER_PIECE)]
    results = side_by_side(partial(search, start), pieces)
    return [_top(found, count, graph.nodes) for found in zip(start, *results, strict=True)]


def _against_all(
    scorer: Scorer, graph: Graph, nodes: np.ndarray, use: Callable[[np.ndarray, np.ndarray], Result]
) -> list[Result]:
    """`use(rows, block)` for each block of the nodes' scores. Partners that could not be have minus infinity."""
    score, alone = scorer.against(np.arange(graph.nodes)), np.flatnonzero(graph.degrees == 0)

    def work(part: slice) -> Result:
        block = score(rows := nodes[part], 0)
        block[np.arange(len(rows)), rows] = block[:, alone] = -np.inf
        if graph.sides is not None:
            np.copyto(block, -np.inf, where=graph.sides[rows, None] == graph.sides)
        return use(rows, block)

    return side_by_side(work, _row_blocks(len(nodes), graph.nodes))


def _highest(block: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's highest entries, in no order."""
    count = min(count, block.shape[1])
    return np.argpartition(block, -count, axis=1)[:, -count:]


def best_partners(scorer: Scorer, graph: Graph, nodes: np.ndarray, count: int, degree_weight: float = 0) -> np.ndarray:
    """Rows (node, partner), in no order: each node's top unlinked partners by score + weight × log degree."""
    bonus, width = np.float32(degree_weight) * log_degrees(graph), isqrt(graph.nodes // count) + 1

    def choose(rows: np.ndarray, block: np.ndarray) -> np.ndarray:
        block += bonus
        block[graph.simple[rows].nonzero()] = -np.inf
        # A row's best entries lie in the runs of columns that have the highest peaks, so only those are sorted.
        runs = _highest(np.maximum.reduceat(block, np.arange(0, graph.nodes, width), axis=1), count)
        columns = (runs[:, :, None] * width + np.arange(width)).reshape(len(rows), -1)
        scores = np.where(columns < graph.nodes, np.take_along_axis(block, columns % graph.nodes, 1), -np.inf)
        best = _highest(scores, count)
        down, across = np.nonzero(np.take_along_axis(scores, best, 1) > -np.inf)
        return np.column_stack([rows[down], columns[down, best[down, across]]])

    return np.concatenate(_against_all(scorer, graph, nodes, choose))


def neighbour_ranks(scorer: Scorer, graph: Graph, most_nodes: int) -> list[np.ndarray]:
    """For a seeded sample of the nodes that have edges: their neighbours' ranks among all partners, from 1, sorted.

    A neighbour stands in the middle of the nodes that it ties with, so equal scores earn nothing.
    """
    sample = np.random.default_rng(0).permutation(np.flatnonzero(graph.degrees))[:most_nodes]

    def rank(rows: np.ndarray, block: np.ndarray) -> list[np.ndarray]:
        return list(map(_ranks, block, map(graph.neighbours, rows)))

    return [ranks for some in _against_all(scorer, graph, sample, rank) for ranks in some]


def _ranks(scores: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    own = np.sort(scores[wanted])[::-1]
    scores[wanted] = -np.inf
    if len(own) <= FEW_TARGETS:
        ahead = np.array([np.count_nonzero(scores > each) + np.count_nonzero(scores >= each) for each in own])
    else:
        rivals = np.sort(-scores[scores >= own[-1]])
        ahead = np.searchsorted(rivals, -own, "left") + np.searchsorted(rivals, -own, "right")
    return ahead / 2 + np.arange(1, len(own) + 1)

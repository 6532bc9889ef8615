"""Finds the best-scoring pairs a block at a time, so that no n × n matrix is ever built."""

from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np
from scipy import sparse

from nrl_core.backends.linalg import in_blocks, principal_components, sample_rows, unit_rows
from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Graph
from nrl_core.evaluation.link_scorers import Scorer

BLOCK_CELLS = 2_000_000
LEAST_HEIGHT, MOST_HEIGHT = 32, 512
"""A lower block would spend its time reading the columns' vectors."""
BLOCKS_PER_PIECE = 48
MOST_EXACT_NODES = 20_000
REGION_NODES = 4_096
AXIS_NODES = 1_000
FEW_TARGETS = 12
"""For this many, counting the rivals of each is quicker than sorting them."""
REGION_NOTE = (
    f"Above {MOST_EXACT_NODES:,} nodes, top pairs are sought only within regions of the embedding "
    f"of up to {REGION_NODES:,} nodes."
)

Found = tuple[np.ndarray, np.ndarray]
"""Pairs and their scores."""


def regions(vectors: np.ndarray) -> list[np.ndarray]:
    """The groups of nodes within which pairs are tried: all of them together, unless the graph is large."""
    found = [np.arange(len(vectors))]
    while len(vectors) > MOST_EXACT_NODES and len(found[0]) > REGION_NODES:
        found = [half for halves in side_by_side(partial(_halves, vectors), found) for half in halves]
    return found


def _halves(vectors: np.ndarray, nodes: np.ndarray) -> list[np.ndarray]:
    """Cut across the axis along which the nodes' directions differ most."""
    axis = principal_components(unit_rows(vectors[nodes[sample_rows(len(nodes), AXIS_NODES)]]), 1)[2][:, 0]
    along = in_blocks(lambda some: unit_rows(vectors[some]) @ axis, nodes)
    return [np.sort(half) for half in np.array_split(nodes[np.argsort(along)], 2)]


def _row_blocks(rows: int, columns: int) -> list[slice]:
    height = int(np.clip(BLOCK_CELLS // columns, LEAST_HEIGHT, MOST_HEIGHT))
    return [slice(first, first + height) for first in range(0, rows, height)]


def _exclude(scores: np.ndarray, rows: np.ndarray, columns: np.ndarray, excluded: sparse.csr_array | None) -> None:
    """The columns must ascend."""
    if excluded is not None:
        own, others = excluded[rows].nonzero()
        places = np.searchsorted(columns, others).clip(max=len(columns) - 1)
        there = columns[places] == others
        scores[own[there], places[there]] = -np.inf


def _top(found: list[Found], count: int) -> Found:
    pairs, scores = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(-scores, kind="stable")[:count]
    return pairs[order].astype(np.int32), scores[order]


def best_pairs(
    scorer: Scorer, graph: Graph, groups: list[np.ndarray], count: int, excluded: sparse.csr_array | None = None
) -> Found:
    """The top unordered pairs outside `excluded` and their scores, best first. Ties go to the lower numbers.

    Two nodes that both lack edges are never paired: their vectors are alike only because neither was trained.
    """
    alone = graph.degrees == 0

    def search(blocks: list[tuple[int, slice]]) -> Found:
        pairs, scores = np.empty((0, 2), dtype=np.int32), np.empty(0, dtype=np.float32)
        for group, parts in groupby(blocks, itemgetter(0)):
            score = scorer.against(nodes := groups[group])
            for _, part in parts:
                rows, columns = nodes[part], nodes[part.start :]
                block = score(rows, part.start)
                _exclude(block, rows, columns, excluded)
                np.copyto(block[:, : len(rows)], -np.inf, where=np.tri(len(rows), dtype=bool))
                block[np.ix_(alone[rows], alone[columns])] = -np.inf
                least = scores[-1] if len(scores) == count else _surely_beaten(block, count)
                down, across = np.divmod(np.flatnonzero(block > least), len(columns))
                values = block[down, across]
                kept = values >= (np.partition(values, -count)[-count] if len(values) > count else -np.inf)
                found = np.column_stack([rows[down[kept]], columns[across[kept]]]), values[kept]
                pairs, scores = _top([(pairs, scores), found], count)
        return pairs, scores

    blocks = [(group, part) for group, nodes in enumerate(groups) for part in _row_blocks(len(nodes), len(nodes))]
    pieces = [blocks[first : first + BLOCKS_PER_PIECE] for first in range(0, len(blocks), BLOCKS_PER_PIECE)]
    return _top(side_by_side(search, pieces), count)


def _surely_beaten(block: np.ndarray, count: int) -> np.float32:
    """A score that at least `count` of the block's exceed, or else minus infinity."""
    peaks = np.concatenate([block.max(axis=0), np.full(count, -np.inf, block.dtype)])
    return np.nextafter(np.partition(peaks, -count)[-count], -np.inf)


def target_ranks(
    scorer: Scorer, targets: sparse.csr_array, most_rows: int, excluded: sparse.csr_array | None = None
) -> list[np.ndarray]:
    """For a seeded sample of the nodes that have targets: the targets' ranks among all other nodes, from 1, sorted.

    A target stands in the middle of the nodes that it ties with, so equal scores earn nothing.
    """
    everyone = np.arange(targets.shape[0])
    sample = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(targets.indptr)))[:most_rows]
    score = scorer.against(everyone)

    def rank(part: slice) -> list[np.ndarray]:
        block = score(rows := sample[part], 0)
        _exclude(block, rows, everyone, excluded)
        block[np.arange(len(rows)), rows] = -np.inf
        wanted = targets[rows]
        return list(map(_ranks, block, np.split(wanted.indices, wanted.indptr[1:-1])))

    return [ranks for some in side_by_side(rank, _row_blocks(len(sample), len(everyone))) for ranks in some]


def _ranks(scores: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    own = np.sort(scores[wanted])[::-1]
    scores[wanted] = -np.inf
    if len(own) <= FEW_TARGETS:
        ahead = np.array([np.count_nonzero(scores > each) + np.count_nonzero(scores >= each) for each in own])
    else:
        rivals = np.sort(-scores[scores >= own[-1]])
        ahead = np.searchsorted(rivals, -own, "left") + np.searchsorted(rivals, -own, "right")
    return ahead / 2 + np.arange(1, len(own) + 1)

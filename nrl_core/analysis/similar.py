"""More like these: rows ranked by their likeness to some given ones, with a check of how well that works."""

import numpy as np

from nrl_core.analysis.centrality import walk_with_restart
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.evaluation.geometry import for_metric

MOST_LISTED = 200
MOST_SEEDS = 500
"""A larger selection is stood for by a sample."""
MOST_LEFT_OUT, MOST_CHECKED_ENTRIES = 50, 20_000_000
CHECKED_TOP = 20
NEAREST_SEEDS = 3
BLOCK_ROWS = 8_192


def _closeness(vectors: np.ndarray, seeds: np.ndarray, metric: str) -> np.ndarray:
    """Rows × seeds: the cosine, or the negated distance."""
    products = vectors @ seeds.T
    if metric == "cosine":
        return np.asarray(products)
    squares = np.einsum("ij,ij->i", vectors, vectors)[:, None] + np.einsum("ij,ij->i", seeds, seeds) - 2 * products
    return np.asarray(-np.sqrt(np.maximum(squares, 0)))


def likeness(vectors: np.ndarray, metric: str, seeds: np.ndarray, left_out: int) -> np.ndarray:
    """Each row's mean closeness to its nearest few seeds, which also suits a selection of several clumps.

    Column 0 uses every seed, and column i leaves out seed i - 1.
    """
    vectors = for_metric(vectors, metric)
    vectors = vectors if metric == "cosine" else vectors - vectors.mean(axis=0)
    scores = np.empty((len(vectors), 1 + left_out), np.float32)
    count = min(NEAREST_SEEDS, len(seeds) - 1)
    for first in range(0, len(vectors), BLOCK_ROWS):
        block = _closeness(vectors[first : first + BLOCK_ROWS], vectors[seeds], metric)
        top, out = -np.sort(-block, axis=1)[:, : count + 1], scores[first : first + BLOCK_ROWS]
        out[:, 0] = top[:, :NEAREST_SEEDS].mean(axis=1)
        if left_out:
            # Without a seed that was among the nearest, the next nearest moves up.
            out[:, 1:] = (top.sum(axis=1, keepdims=True) - np.maximum(block[:, :left_out], top[:, -1:])) / count
    return scores


def _walk_scores(graph: Graph, seeds: np.ndarray, left_out: int) -> np.ndarray:
    restart = np.zeros((graph.nodes, left_out), np.float32)
    restart[seeds] = 1 / (len(seeds) - 1)
    restart[seeds[:left_out], np.arange(left_out)] = 0
    return walk_with_restart(graph.simple, restart, 1e-3)


def _places(scores: np.ndarray, seeds: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Where each seed that was left out ranks among the other rows, from 1. Ties count half."""
    own, rivals = scores[seeds[: scores.shape[1]], np.arange(scores.shape[1])], scores[others]
    return np.asarray(1 + (rivals > own).sum(axis=0) + (rivals == own).sum(axis=0) / 2)


def similar(graph: Graph, vectors: np.ndarray, metric: str, rows: np.ndarray, k: int = MOST_LISTED) -> Record:
    """The k likest other rows; and the median place and the recall of the given rows when each is left out."""
    seeds = np.random.default_rng(0).permutation(np.sort(rows))[:MOST_SEEDS]
    others = np.delete(np.arange(len(vectors)), rows)
    affordable = max(MOST_CHECKED_ENTRIES // (graph.nodes + graph.edges), 5)
    left_out = min(len(seeds), MOST_LEFT_OUT, affordable) if len(seeds) > 1 and len(others) else 0
    found = likeness(vectors, metric, seeds, left_out)
    best = others[np.argsort(-found[others, 0], kind="stable")[:k]]
    top, scores = max(1, min(CHECKED_TOP, len(others) // 5)), dict[str, float]()
    if left_out:
        rankings = {"vectors": found[:, 1:]}
        if not graph.is_collection:
            rankings["walk"] = _walk_scores(graph, seeds, left_out)
        for name, ranking in rankings.items():
            places = _places(ranking, seeds, others)
            scores |= {f"{name}_place": float(np.median(places)), f"{name}_found": float((places <= top).sum())}
        scores |= {"guessing_place": 1 + len(others) / 2, "guessing_found": left_out * top / (len(others) + 1)}
    facts = {"left_out": left_out, "top": top, "candidates": len(others)}
    return Record(scores, facts, {"rows": best, "likeness": found[best, 0]})

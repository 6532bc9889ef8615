"""Input features for neural methods: the graph's own on a common scale, or ones made from its structure."""

import numpy as np
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

from nrl_core.backends.linalg import BLOCK_ROWS, in_blocks, unit_rows
from nrl_core.base.cores import side_by_side
from nrl_core.base.graph import Graph, Matrix, as_csr

WIDTH = 64
"""The most eigenvectors among the structural features."""
SWEEPS = 8
WORDS = 32
"""A table with at least this many columns, three quarters empty, is taken for a bag of words."""


def node_features(graph: Graph, seed: int, *, with_structure: bool = False) -> Matrix:
    """A float32 row of length about 1 for each node. Features that are the same for all nodes count as none."""
    if graph.features is None or not has_features(graph):
        return structural(graph.simple, seed)
    own = scaled(graph.features)
    return beside(own, structural(graph.simple, seed)) if with_structure else own


def beside(own: Matrix, made: np.ndarray) -> Matrix:
    return np.hstack([own, made]) if isinstance(own, np.ndarray) else as_csr(sparse.hstack([own, made]))


def inductive_features(graph: Graph, seen: np.ndarray, seed: int, *, with_structure: bool = False) -> Matrix:
    """Features for every node, where those of the seen nodes owe nothing to the others.

    Without features of its own, an unseen node takes after its seen neighbours.
    """
    own = scaled(graph.features, seen) if graph.features is not None and has_features(graph) else None
    if own is not None and not with_structure:
        return own
    to_seen = graph.simple[:, seen]
    known = structural(to_seen[seen], seed)
    features = unit_rows(to_seen @ known)
    features[seen] = known
    return features if own is None else beside(own, features)


def has_features(graph: Graph) -> bool:
    features = graph.features
    return features is not None and features.size > 0 and bool((features.max(axis=0) != features.min(axis=0)).sum())


def scaled(features: Matrix, known: np.ndarray | slice = slice(None)) -> Matrix:
    """Free the columns of their units, as measured on the known rows. A bag of words stays sparse."""
    rows, columns = features[known].shape
    if columns >= WORDS and (features[known] != 0).sum() <= rows * columns / 4:
        words = sparse.csr_array(features, dtype=np.float64)
        return unit_rows(words @ sparse.diags_array(_inverse(abs(words[known]).max(axis=0).toarray())))
    table = (features if isinstance(features, np.ndarray) else features.toarray()).astype(np.float64)
    spread = table[known].std(axis=0)
    standard = ((table - table[known].mean(axis=0)) * _inverse(spread)).clip(-6, 6)
    return (standard / np.sqrt(np.count_nonzero(spread) or 1)).astype(np.float32)


def structural(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Where each node lies in a symmetric graph, and in the last column how many neighbours it has."""
    with threadpool_limits(1):
        return np.hstack([unit_rows(_positions(adjacency, seed)), degree_column(adjacency) / 4])


def degree_column(adjacency: sparse.csr_array) -> np.ndarray:
    return scaled(np.log1p(np.diff(adjacency.indptr))[:, None])


def _positions(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """The leading eigenvectors of the regularised, normalised adjacency (Qin and Rohe, 2013), by subspace iteration.

    Each is weighted by its eigenvalue's lead over the last one's, which mutes those that are only noise.
    """
    nodes = adjacency.shape[0]
    strengths = adjacency.sum(axis=1, dtype=np.float64)
    scale = sparse.diags_array(_inverse(np.sqrt(strengths + strengths.mean())))
    operator = as_csr(scale @ adjacency @ scale)
    basis = np.random.default_rng(seed).standard_normal((nodes, min(WIDTH, nodes // 2 + 2, nodes)), dtype=np.float32)
    blocks = [(rows, operator[rows]) for rows in _row_blocks(nodes)]

    def shifted_product(given: np.ndarray) -> np.ndarray:
        """The shift favours positive eigenvalues, which mark communities."""
        given, result = np.ascontiguousarray(given), np.empty(given.shape, np.float32)
        side_by_side(lambda block: np.add(block[1] @ given, given[block[0]] / 2, out=result[block[0]]), blocks)
        return result

    for _ in range(SWEEPS):
        for _ in range(4):
            basis = shifted_product(basis)
        basis = _orthonormal(basis)
    values, rotation = np.linalg.eigh(basis.T @ (operator @ basis))
    positions = basis @ rotation * (values - values[0])
    return np.where(strengths[:, None] > 0, positions, 0)


def _row_blocks(rows: int) -> list[slice]:
    return [slice(first, first + BLOCK_ROWS) for first in range(0, rows, BLOCK_ROWS)]


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """Cholesky QR is far quicker, but needs independent columns, which only a large graph is sure to give."""
    if len(columns) <= BLOCK_ROWS:
        return linalg.qr(columns, mode="economic", check_finite=False)[0]

    def gram(rows: slice) -> np.ndarray:
        block = columns[rows].astype(np.float64)
        return block.T @ block

    factor = linalg.cholesky(np.sum(side_by_side(gram, _row_blocks(len(columns))), axis=0))
    inverse = linalg.inv(factor).astype(np.float32)
    return in_blocks(lambda block: block @ inverse, columns)


def _inverse(values: np.ndarray) -> np.ndarray:
    return np.divide(1, values, out=np.zeros(values.shape), where=values > 0)

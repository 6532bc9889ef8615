"""A target matrix beside its reconstruction, ordered by cluster and small enough to draw."""

from functools import partial

import numpy as np
from scipy import sparse

from nrl_core.backends.linalg import sample_rows
from nrl_core.base.record import Record
from nrl_core.inside.nodes import surroundings
from nrl_core.inside.targets import Reconstruction, Rows, reconstruction
from nrl_core.method import Method, Trained
from nrl_core.runs.questions import QUICK_ROWS, Question
from nrl_core.runs.replay import Report
from nrl_core.runs.request import content_key
from nrl_core.runs.run import Run

MOST_CELLS = 100
"""Along each side. A larger matrix is averaged in blocks, or cut to a node's surroundings."""
AROUND = 50
MOST_ENTRIES, CHUNK_ENTRIES = 30_000_000, 2_000_000
PARTNERS = 12


def _averaging(order: np.ndarray, size: int) -> sparse.csc_array:
    """Blocks × size: each block is the mean of a stretch of `order`."""
    blocks = np.arange(len(order)) * min(len(order), MOST_CELLS) // len(order)
    return sparse.csc_array((1 / np.bincount(blocks)[blocks], (blocks, order)), (blocks[-1] + 1, size))


def _blocks(rows_of: Rows, rows: np.ndarray, columns: np.ndarray, width: int) -> np.ndarray:
    across = _averaging(columns, width).T
    chunks = np.array_split(rows, min(len(rows), -(-len(rows) * width // CHUNK_ENTRIES)))
    narrowed = np.vstack([rows_of(chunk) @ across for chunk in chunks])
    return (_averaging(np.arange(len(rows)), len(rows)) @ narrowed).astype(np.float32)


def _feature_order(fit: Reconstruction, rows: np.ndarray, clusters: np.ndarray, most: int) -> np.ndarray:
    """The features that vary most between the clusters, each with the cluster in which it is highest."""
    groups = [rows[clusters[rows] == each] for each in np.unique(clusters[rows])]
    means = np.array([fit.target(group[sample_rows(len(group), 200)]).mean(axis=0) for group in groups])
    kept = np.argsort(-np.ptp(means, axis=0) - 1e-3 * np.abs(means).max(axis=0), kind="stable")[:most]
    return kept[np.argsort(means[:, kept].argmax(axis=0), kind="stable")]


def _compare(
    method: Method | None, trained: Trained, clusters: np.ndarray, node: int, is_local: bool, part: int, report: Report
) -> Record:
    fit, own = reconstruction(method, trained, part), np.array([node])
    width = fit.target(own).shape[1]
    rows = np.sort(surroundings(trained.graph, node, AROUND)) if is_local else np.arange(len(clusters))
    rows = rows[np.argsort(clusters[rows], kind="stable")]
    columns = (
        rows if fit.columns == "nodes" else _feature_order(fit, rows, clusters, AROUND if is_local else MOST_CELLS)
    )
    used = rows[sample_rows(len(rows), max(MOST_ENTRIES // width, MOST_CELLS))]
    arrays = {name: _blocks(getattr(fit, name), used, columns, width) for name in ("target", "rebuilt")}
    cells = len(arrays["target"])
    arrays |= {"rows": used[-(-np.arange(cells) * len(used) // cells)], "columns": columns}
    if fit.columns == "nodes":
        values = fit.rebuilt(own)[0]
        partners = np.setdiff1d(np.flatnonzero(values > 1e-6 * np.abs(values).max()), own)
        partners = partners[np.argsort(-values[partners], kind="stable")[:PARTNERS]]
        arrays |= {"partners": partners, "partner_values": values[partners]}
    facts = {"names": [fit.target_name, fit.rebuilt_name], "columns": fit.columns, "block": len(rows) / cells}
    return Record(facts=facts, arrays=arrays)


def side_by_side(
    run: Run, method: Method | None, clusters: np.ndarray, node: int, *, is_local: bool, part: int = 0
) -> Question:
    """Both matrices, the first node of each row of cells, and the node's strongest partners in the reconstruction."""
    factors = {name: array for name, array in run.inside.items() if name.endswith("_factor")}
    trained = Trained(run.data.graph, run.vectors, factors, run.options.seed)
    key = content_key(run.id, "matrix part", int(clusters.max()), node, is_local, part)
    return Question(
        key, partial(_compare, method, trained, clusters, node, is_local, part), len(clusters) <= QUICK_ROWS
    )


def memberships(vectors: np.ndarray) -> np.ndarray:
    """Each row's share in each factor. A row that no factor explains has none."""
    amounts = vectors.clip(min=0)
    sums = amounts.sum(axis=1, keepdims=True)
    return amounts / np.where(sums > 0, sums, 1)

"""Adjacency matrices: Matrix Market, and the named arrays of MATLAB and NumPy files."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import io as scipy_io
from scipy import sparse

from nrl_core.base.dataset import UNLABELLED, Labels, Split
from nrl_core.base.graph import Matrix, as_csr
from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.content import GRAPH_FILE, Content
from nrl_core.datasets.files import File, reading_as
from nrl_core.datasets.formats.matlab import check_structure
from nrl_core.datasets.limits import check_limit
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.sides import Sides
from nrl_core.datasets.table import Table, as_text
from nrl_core.errors import InputError

ADJACENCY = ("network", "adjacency", "adj", "adjmatrix", "a", "w", "graph", "matrix")
EDGE_LISTS = ("edgeindex", "edges")
FEATURES = ("features", "nodefeatures", "attributes", "attr", "attrmatrix", "attrb", "x", "fea", "feat")
CLASSES = ("group", "labels", "label", "nodelabels", "y", "gnd", "class")
MASKS = tuple(
    tuple(form.format(word) for word in words for form in ("{}mask", "{}masks", "{}idx", "idx{}", "{}index"))
    for words in (("train",), ("val", "valid", "validation"), ("test",))
)
ALL_MASKS = tuple(name for names in MASKS for name in names)


def matrix_content(
    name: str,
    matrix: Any,
    ids: Sequence[str] | None = None,
    column_ids: Sequence[str] | None = None,
    row_numbers: pd.Index | None = None,
    first: int = 0,
) -> Content:
    """A square matrix is directed unless it is symmetric. Any other links its rows to its columns."""
    height, width = matrix.shape
    check_limit(name, "nodes", max(height, width))
    check_limit(name, "edges", matrix.nnz if sparse.issparse(matrix) else int(np.count_nonzero(matrix)))
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name} holds a matrix whose entries are not real numbers.")
    entries = sparse.coo_array(matrix, dtype=np.float64)
    sources = as_text(np.arange(height) + first) if ids is None else as_text(list(ids))
    targets = as_text(np.arange(width) + first) if column_ids is None else as_text(list(column_ids))
    is_square = sources.equals(targets)
    cells = {"source": sources.array.take(entries.row), "target": targets.array.take(entries.col)}
    index = entries.row + 1 if row_numbers is None else row_numbers[entries.row]
    edges = Table(name, pd.DataFrame(cells | {"weight": entries.data}, index=index))
    directed = is_square and bool((entries.tocsr() != entries.T.tocsr()).nnz)
    stated = GRAPH_FILE | {"directed": directed}
    if is_square:
        return Content(name, edges, Table(name, pd.DataFrame({"id": sources})), stated, is_matrix=True)
    return two_sided(Content(name, edges, None, stated, is_matrix=True), sources, targets)


def two_sided(content: Content, rows: pd.Series, columns: pd.Series) -> Content:
    """A matrix whose rows and columns are two kinds of node."""
    listed = {"id": pd.concat([rows, columns], ignore_index=True), "side": np.repeat([0, 1], [len(rows), len(columns)])}
    return replace(
        content,
        nodes=Table(content.name, pd.DataFrame(listed)),
        stated=content.stated | {"two_mode": True, "directed": False},
        sides=Sides(("row", "column"), ("row ", "column ")),
    )


def as_wanted(content: Content, two_mode: bool | None) -> Content:
    """On request, a square matrix links rows to columns too. A symmetric one already lists both sides in each."""
    is_bare = content.is_matrix and content.features is None and content.labels is None
    if not (two_mode and is_bare and content.stated["directed"] and content.nodes):
        return content
    return two_sided(content, content.nodes.text("id"), content.nodes.text("id"))


def read_matrix_market(file: File) -> Content:
    # Network Repository writes the banner with one per cent sign.
    content = re.sub(r"^%+", "%%", file.text.strip(), count=1).encode() + b"\n"
    with reading_as(file.name, "Matrix Market"):
        height, width, entries, *_ = scipy_io.mminfo(io.BytesIO(content))
        check_limit(file.name, "nodes", max(height, width))
        check_limit(file.name, "edges", entries)
        return matrix_content(file.name, scipy_io.mmread(io.BytesIO(content), spmatrix=False), first=1)


def read_mat(file: File) -> Content:
    if file.content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{file.name} is in MATLAB's 7.3 format; save it again with the option -v7.")
    with reading_as(file.name, "a MATLAB file"):
        check_structure(file.name, file.content)
        arrays = scipy_io.loadmat(io.BytesIO(file.content), simplify_cells=True, spmatrix=False)
        # The SuiteSparse collection keeps its matrix inside a struct.
        inner = {key: part for value in arrays.values() if isinstance(value, dict) for key, part in value.items()}
        return arrays_content(file.name, inner | arrays)


def read_npy(file: File) -> np.ndarray:
    with reading_as(file.name, "a NumPy array"):
        return np.load(io.BytesIO(file.content), allow_pickle=False)


def read_npz(file: File) -> Content:
    """SciPy's own files, named arrays, and CSR matrices spread over `adj_data`, `adj_indices` and so on."""
    with reading_as(file.name, "a NumPy archive"), np.load(io.BytesIO(file.content), allow_pickle=False) as archive:
        if "format" in archive:
            return arrays_content(file.name, {"matrix": sparse.load_npz(io.BytesIO(file.content))})
        arrays = {}
        for key in archive.files:
            if key.endswith("indptr") and (stem := key.removesuffix("indptr")) + "shape" in archive:
                parts = tuple(archive[stem + part] for part in ("data", "indices", "indptr"))
                arrays[stem or "matrix"] = sparse.csr_array(parts, shape=tuple(archive[stem + "shape"]))
            elif known.plain(key) in (*ADJACENCY, *EDGE_LISTS, *FEATURES, *CLASSES, *ALL_MASKS, "edgeweight", "arr0"):
                arrays[key] = archive[key]
        return arrays_content(file.name, arrays)


def arrays_content(name: str, found: Mapping[str, Any], nodes: int = 0) -> Content:
    """A graph from arrays with the usual names for an adjacency matrix or edge index, features, labels and masks."""
    arrays = {key: value for key, value in found.items() if isinstance(value, np.ndarray) or sparse.issparse(value)}
    for value in arrays.values():
        if hasattr(value, "check_format"):
            value.check_format()

    def first(names: Sequence[str]) -> Any:
        return next((arrays[key] for key in known.find(arrays, names)), None)

    features, classes, pairs = first(FEATURES), first(CLASSES), first(EDGE_LISTS)
    squares = [key for key, value in arrays.items() if value.ndim == 2 and value.shape[0] == value.shape[1]]
    if pairs is not None:
        sizes = [nodes, *(part.shape[0] for part in (features, classes) if part is not None and part.ndim)]
        matrix = _from_pairs(name, pairs, first(("edgeweight",)), max(sizes))
    elif squares or len(arrays) == 1:
        matrix = arrays[[*known.find(squares, ADJACENCY), *squares, *arrays][0]]
    else:
        raise InputError(f"{name} holds no square matrix or edge index to read as a graph.")
    content, count = matrix_content(name, matrix), matrix.shape[0]
    features = None if features is None or features is matrix else as_features(name, features, count)
    labels = None if classes is None or classes is matrix else as_classes(name, classes, count)
    split = _split(name, [first(names) for names in MASKS], count, content.notes)
    return replace(content, features=features, labels=labels, split=split)


def _split(name: str, parts: list[Any], count: int, notes: Notes) -> Split | None:
    """From three masks or lists of rows. Of several splits, stacked either way, the first."""
    if all(part is None for part in parts):
        return None
    rows = [None if part is None else _chosen_rows(part, count) for part in parts]
    found = [each for each in rows if each is not None and len(each)]
    if len(found) < 3 or np.bincount(np.concatenate(found)).max() > 1:
        notes.append(f"Left the split in {name} unused: it needs separate training, validation and test nodes.")
        return None
    if (splits := parts[0].size // count) > 1:
        notes.append(f"Used the first of the {splits} splits in {name}.")
    return Split(*found)


def _chosen_rows(part: np.ndarray, count: int) -> np.ndarray | None:
    if part.ndim == 2 and count in part.shape:
        part = part[:, 0] if len(part) == count else part[0]
    if part.shape == (count,):
        return np.flatnonzero(part)
    is_list = part.ndim == 1 and part.dtype.kind in "iu" and ((part >= 0) & (part < count)).all()
    return np.unique(part).astype(np.int64) if is_list else None


def _from_pairs(name: str, pairs: np.ndarray, weights: np.ndarray | None, nodes: int) -> sparse.coo_array:
    sources, targets = (pairs if len(pairs) == 2 else pairs.T).astype(np.int64)
    nodes = max(nodes, int(pairs.max(initial=-1)) + 1)
    check_limit(name, "nodes", nodes)
    values = np.ones(len(sources), dtype=bool) if weights is None else weights.ravel()
    matrix = sparse.coo_array((values, (sources, targets)), shape=(nodes, nodes))
    matrix.sum_duplicates()
    return matrix


def as_features(name: str, values: Any, count: int) -> Matrix:
    values = values.reshape(-1, 1) if values.ndim == 1 else values
    if values.ndim != 2 or values.shape[0] != count:
        raise InputError(f"{name} has {count:,} nodes, but its features have the shape {values.shape}.")
    with np.errstate(over="ignore"):
        features = as_csr(values) if sparse.issparse(values) else np.array(values, dtype=np.float32)
    if not np.isfinite(features if isinstance(features, np.ndarray) else features.data).all():
        raise InputError(f"{name} has features that are not finite numbers.")
    return features


def as_classes(name: str, values: Any, count: int) -> Labels:
    """From a code or a word per row, where NaN and negative codes beside 0 mean none, or from a column per class."""
    if values.shape[:1] != (count,):
        raise InputError(f"{name} needs {count:,} labels, but they have the shape {values.shape}.")
    check_limit(name, "cells", int(np.prod(values.shape, dtype=float)))
    values = (values.toarray() if sparse.issparse(values) else values).reshape(count, -1)
    if values.shape[1] > 1:
        names, member = tuple(f"Class {code}" for code in range(values.shape[1])), values > 0
        if member.sum(axis=1).max() > 1:
            return Labels(names, member)
        return Labels(names, np.where(member.any(axis=1), member.argmax(axis=1), UNLABELLED))
    column = values[:, 0]
    if column.dtype.kind not in "biuf":
        codes, words = pd.factorize(column, sort=True)
        return Labels(tuple(map(str, words)), codes)
    column = column.astype(np.float64)
    codes, distinct = pd.factorize(np.where((column < 0) & (column == 0).any(), np.nan, column), sort=True)
    return Labels(tuple(f"Class {code:.15g}" for code in distinct), codes)

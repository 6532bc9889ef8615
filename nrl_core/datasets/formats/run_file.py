"""The one file that holds a saved run and its data. It may come from anyone, so its data is checked throughout."""

import io
import zipfile
from collections.abc import Container, Iterable

import numpy as np
from scipy import sparse

from nrl_core.base.dataset import UNLABELLED, Dataset, Labels
from nrl_core.base.graph import Graph, Matrix
from nrl_core.base.record import MANIFEST, Record
from nrl_core.datasets.arrays import from_arrays
from nrl_core.datasets.files import File, open_zip, reading_as
from nrl_core.datasets.limits import check_limit, limit
from nrl_core.errors import DamagedError, InputError, StoreError

RUN, DATA = "run", "data"
KIND = "a saved run"
MOST_MANIFEST_BYTES = 50_000_000


def is_run_file(names: Container[str]) -> bool:
    return all(f"{part}/{MANIFEST}" in names for part in (RUN, DATA))


def read_part(file: File, part: str) -> Record:
    """Read straight from the archive: nothing is unpacked to disk."""
    if not (file.content.startswith(b"PK") and is_run_file(open_zip(file))):
        raise InputError(f"{file.name} is not a run file; download one from the Runs page.")
    with reading_as(file.name, KIND), zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        # Only these two methods stop at the size that the archive declares.
        methods = {member.compress_type for member in archive.infolist()}
        require(methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}, "compression method")
        require(archive.getinfo(f"{part}/{MANIFEST}").file_size <= MOST_MANIFEST_BYTES, "description")
        try:
            return Record.read(zipfile.Path(archive, f"{part}/"))
        except DamagedError:
            raise ValueError("it is damaged") from None
        except StoreError:
            raise ValueError("it comes from a newer release, so upgrade to open it") from None


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"something is wrong with its {what}")


def are_codes(array: np.ndarray, shape: tuple[int, ...], count: int, least: int = 0) -> bool:
    """Whether the array can safely index `count` things."""
    return (
        array.dtype in (np.int32, np.int64)
        and array.shape == shape
        and bool(((array >= least) & (array < count)).all())
    )


def are_numbers(matrix: Matrix, rows: int) -> bool:
    values = matrix.data if sparse.issparse(matrix) else matrix
    is_table = matrix.ndim == 2 and matrix.shape[0] == rows and matrix.shape[1] > 0
    return is_table and matrix.dtype == np.float32 and bool(np.isfinite(values).all())


def are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _check_graph(name: str, graph: Graph, kinds: int) -> None:
    # The types matter too: a digest covers bytes, and results are shared between data sets with one digest.
    adjacency, nodes = graph.adjacency, graph.nodes
    check_limit(name, "nodes", nodes)
    require(are_numbers(adjacency, adjacency.shape[1]) and isinstance(graph.directed, bool), "edges")
    require(adjacency.indices.dtype == np.int32 and adjacency.has_canonical_format, "edges")
    require((adjacency.data > 0).all() and (graph.directed or not (adjacency != adjacency.T).nnz), "edges")
    if graph.features is not None:
        require(are_numbers(graph.features, nodes) and graph.features.shape[1] <= limit("nodes"), "features")
    if (index := graph.graph_index) is not None:
        require(are_codes(index, (nodes,), nodes) and index[0] == 0 and np.isin(np.diff(index), (0, 1)).all(), "graphs")
        require(np.array_equal(*index[np.stack(adjacency.nonzero())]), "graphs")
    require(graph.node_kinds is None or are_codes(graph.node_kinds, (nodes,), kinds or nodes), "kinds of node")
    if (sides := graph.sides) is not None:
        require(sides.dtype == bool and sides.shape == (nodes,) and not graph.is_collection, "sides")
        require(np.not_equal(*sides[np.stack(adjacency.nonzero())]).all(), "sides")


def _check_labels(labels: Labels | None, rows: int) -> None:
    if labels is not None:
        values, count = labels.values, len(labels.names)
        is_matrix = values.dtype == bool and values.shape == (rows, count)
        require(are_texts(labels.names) and (is_matrix or are_codes(values, (rows,), count, UNLABELLED)), "labels")


def read_data(file: File) -> Dataset:
    record = read_part(file, DATA)
    with reading_as(file.name, KIND):
        data = from_arrays(record.facts["dataset"], record.arrays)
        _check_graph(file.name, data.graph, len(data.kind_names))
        rows = data.graph.rows
        spellings = (data.ids, data.source_ids, data.display_names)
        require(all(each.shape == (rows,) and are_texts(each) for each in spellings), "ids")
        require(len(set(data.ids)) == rows, "ids")
        require(are_texts([*vars(data.card).values(), *data.notes, *data.kind_names, *data.columns]), "description")
        require(are_texts([data.how_read, *data.side_names, *data.feature_names]), "description")
        width = 0 if data.graph.features is None else data.graph.features.shape[1]
        require(len(data.feature_names) in (0, width), "features")
        require(len(data.side_names) == (0 if data.graph.sides is None else 2), "sides")
        if (times := data.edge_times) is not None:
            require(times.dtype == np.float64 and times.shape == (len(data.graph.pairs),), "edge times")
        _check_labels(data.labels, rows)
        _check_labels(data.edge_labels, len(data.graph.pairs))
        for column in data.columns.values():
            if isinstance(column, Labels):
                _check_labels(column, rows)
            else:
                require(column.shape == (rows,) and column.dtype.kind in "fi", "columns")
        parts = vars(data.split).values() if data.split else ()
        require(all(are_codes(part, (part.size,), rows) for part in parts), "split")
    return data

"""Python objects: NetworkX, PyTorch Geometric, SciPy, NumPy and pandas. None of the first two is imported."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph
from nrl_core.datasets.content import Content
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.datasets.files import reading_as
from nrl_core.datasets.formats.matrices import arrays_content, as_classes, matrix_content
from nrl_core.datasets.formats.node_link import networkx_content
from nrl_core.datasets.formats.spreadsheets import frame_table
from nrl_core.datasets.formats.tables import table_content
from nrl_core.datasets.formats.tu import collection
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.table import as_labels, as_text
from nrl_core.errors import InputError


def _comes_from(source: Any, package: str, kind: str) -> bool:
    return any(base.__module__.startswith(package) and base.__name__ == kind for base in type(source).__mro__)


def _is_networkx(source: Any) -> bool:
    return _comes_from(source, "networkx", "Graph")


def _is_pyg(source: Any) -> bool:
    return _comes_from(source, "torch_geometric", "Data")


def object_content(source: Any, options: ReadOptions) -> Content | Dataset:
    if _comes_from(source, "torch_geometric", "Batch"):
        source = source.to_data_list()
    elif _comes_from(source, "torch_geometric", "Dataset"):
        source = source[0] if len(source) == 1 else list(source)
    with reading_as(f"The {type(source).__name__}", "a graph"):
        if _is_networkx(source):
            return networkx_content(str(source.name) or "NetworkX graph", source, source.is_directed())
        if _is_pyg(source):
            return arrays_content("PyG graph", _tensors(source), source.num_nodes or 0)
        if sparse.issparse(source):
            return matrix_content("Sparse matrix", source)
        if isinstance(source, np.ndarray):
            return array_content("Array", source, options)
        if isinstance(source, pd.DataFrame):
            return frame_content("DataFrame", source, options)
        if isinstance(source, list | tuple) and source:
            if all(map(_is_networkx, source)) or all(map(_is_pyg, source)):
                return _collection(source, bool(options.directed))
            content = frame_content(
                "List of edges", frame := pd.DataFrame(list(source)), options.filled(read_as="edges")
            )
            return _ends_first(content) if pd.api.types.is_integer_dtype(frame.columns) else content
    raise InputError(f"This {type(source).__name__} cannot be read as a graph; give a name, a path or a graph object.")


def _ends_first(content: Content) -> Content:
    """Tuples are (source, target, weight), whatever they hold."""
    ends = dict(zip(("source_column", "target_column"), content.edges.columns if content.edges else (), strict=False))
    return replace(content, stated=content.stated | ends | {"read_as": "edges"})


def frame_content(name: str, frame: pd.DataFrame, options: ReadOptions) -> Content:
    if frame.empty:
        raise InputError(f"{name} is empty.")
    # Three edges under default column numbers have equal axes too, so such a table is judged by its cells.
    is_matrix = frame.columns.equals(frame.index) and not frame.columns.equals(pd.RangeIndex(len(frame)))
    if is_matrix and options.read_as in (None, "matrix"):
        ids = as_text(list(frame.index)).tolist()
        return matrix_content(name, frame.fillna(0).to_numpy(), ids, ids)
    return table_content(frame_table(name, frame), options, Notes())


def array_content(name: str, array: np.ndarray, options: ReadOptions) -> Content:
    if array.ndim != 2:
        raise InputError(f"{name} has {array.ndim} dimensions, but edges, a matrix or vectors need two.")
    is_edge_index = len(array) == 2 < array.shape[1] and array.dtype.kind in "iu"
    if array.shape[0] == array.shape[1] > 2 and array.dtype.kind in "biuf" and options.read_as in (None, "matrix"):
        return matrix_content(name, array)
    return frame_content(name, pd.DataFrame(array.T if is_edge_index else array), options)


def _tensors(data: Any) -> dict[str, np.ndarray]:
    return {key: value.detach().cpu().to_dense().numpy() for key, value in data.items() if hasattr(value, "to_dense")}


def _collection(graphs: Sequence[Any], directed: bool) -> Dataset:
    """PyG graphs give `x` and `y`. NetworkX graphs give the attribute `label` of their nodes and of themselves."""
    name, kinds, attributes, labels = "Collection", None, None, None
    if _is_pyg(graphs[0]):
        arrays = [_tensors(graph) for graph in graphs]
        sizes, pairs = [graph.num_nodes for graph in graphs], [each["edge_index"].T for each in arrays]
        if "x" in arrays[0]:
            attributes = np.concatenate([each["x"] for each in arrays]).reshape(sum(sizes), -1)
            if np.isin(attributes, (0, 1)).all() and (attributes.sum(axis=1) == 1).all():
                kinds, attributes = attributes.argmax(axis=1), None
        if "y" in arrays[0]:
            labels = as_classes(name, np.stack([each["y"].ravel() for each in arrays]), len(graphs))
    else:
        sizes, pairs = [len(graph) for graph in graphs], []
        for graph in graphs:
            position = {node: at for at, node in enumerate(graph)}
            pairs.append(np.array([(position[u], position[v]) for u, v in graph.edges()], dtype=int).reshape(-1, 2))
        words = as_text([kind for graph in graphs for _, kind in graph.nodes(data="label")])
        kinds = words.to_numpy(object) if (words != "").all() else None
        classes = as_labels(as_text([graph.graph.get("label") for graph in graphs]))
        labels = classes if classes.names else None
    if not all(sizes):
        raise InputError(f"Graph {sizes.index(0)} of the collection has no nodes.")
    starts = np.cumsum([0, *sizes])
    shifted = np.concatenate([part + start for part, start in zip(pairs, starts, strict=False)])
    adjacency = simple_adjacency(shifted, sum(sizes), directed)
    index = np.repeat(np.arange(len(sizes)), sizes)
    return collection(name, Graph(adjacency, directed, graph_index=index), labels, kinds, attributes)

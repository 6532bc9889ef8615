"""A Dataset as JSON and plain arrays, for saving without pickle."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy import sparse

from nrl_core.base.card import Card
from nrl_core.base.dataset import Dataset, Labels, Split
from nrl_core.base.graph import Graph

_GRAPH_PARTS = ("adjacency", "features", "graph_index", "node_kinds", "sides")
_DATASET_PARTS = ("ids", "names", "labels", "edge_labels", "split", "unprefixed_ids", "edge_times")
_SPLIT_PARTS = ("train", "validation", "test")
_CSR_PARTS = ("data", "indices", "indptr")


def to_arrays(dataset: Dataset) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """A description that JSON can hold, and numeric arrays whose keys are safe as file names."""
    arrays: dict[str, np.ndarray] = {}
    parts = {name: getattr(dataset.graph, name) for name in _GRAPH_PARTS}
    parts |= {name: getattr(dataset, name) for name in _DATASET_PARTS}
    parts |= {f"column_{index}": column for index, column in enumerate(dataset.columns.values())}
    meta = {
        "card": asdict(dataset.card),
        "directed": dataset.graph.directed,
        "columns": list(dataset.columns),
        "kind_names": list(dataset.kind_names),
        "notes": list(dataset.notes),
        "how_read": dataset.how_read,
        "feature_names": list(dataset.feature_names),
        "side_names": list(dataset.side_names),
        "parts": {name: _pack(name, part, arrays) for name, part in parts.items() if part is not None},
    }
    return meta, arrays


def from_arrays(meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Dataset:
    """The Dataset that `to_arrays` took apart, with the same digest."""
    parts = {name: _unpack(name, form, arrays) for name, form in meta["parts"].items()}
    columns = {name: parts[f"column_{index}"] for index, name in enumerate(meta["columns"])}
    feature_names = meta["feature_names"] if "feature_names" in meta else _named_by(columns, parts.get("features"))
    return Dataset(
        graph=Graph(directed=meta["directed"], **{name: parts[name] for name in _GRAPH_PARTS if name in parts}),
        card=Card(**meta["card"]),
        columns=columns,
        kind_names=tuple(meta["kind_names"]),
        notes=tuple(meta["notes"]),
        how_read=meta.get("how_read", ""),
        feature_names=tuple(feature_names),
        side_names=tuple(meta.get("side_names", ())),
        **{name: parts[name] for name in _DATASET_PARTS if name in parts},
    )


def _named_by(columns: Mapping[str, Any], features: Any) -> list[str]:
    """Before 0.3.0, features were saved without their names. They are known where each is a column of numbers too."""
    if not isinstance(features, np.ndarray) or features.ndim != 2 or features.shape[1] > len(columns):
        return []

    def gave(column: Any, feature: np.ndarray) -> bool:
        if not isinstance(column, np.ndarray) or column.shape != feature.shape:
            return False
        known = np.isfinite(column)
        return bool(known.any() and np.allclose(column[known], feature[known]))

    names = [next((name for name in columns if gave(columns[name], each)), "") for each in features.T]
    return names if all(names) else []


def _pack(name: str, part: Any, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    if isinstance(part, Labels):
        arrays[name] = part.values
        return {"form": "labels", "names": list(part.names)}
    if isinstance(part, Split):
        arrays.update({f"{name}_{piece}": getattr(part, piece) for piece in _SPLIT_PARTS})
        return {"form": "split"}
    if sparse.issparse(part):
        arrays.update({f"{name}_{piece}": getattr(part, piece) for piece in _CSR_PARTS})
        return {"form": "csr", "shape": [int(size) for size in part.shape]}
    if part.dtype == object:
        # A fixed-width string array would pad every id to the length of the longest.
        arrays[name] = np.frombuffer(json.dumps(part.tolist()).encode(), dtype=np.uint8)
        return {"form": "text"}
    arrays[name] = part
    return {"form": "array"}


def _unpack(name: str, described: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Any:
    match described["form"]:
        case "labels":
            return Labels(tuple(described["names"]), arrays[name])
        case "split":
            return Split(*(arrays[f"{name}_{piece}"] for piece in _SPLIT_PARTS))
        case "csr":
            pieces = tuple(arrays[f"{name}_{piece}"] for piece in _CSR_PARTS)
            matrix = sparse.csr_array(pieces, shape=tuple(described["shape"]))
            # The kernels index without bounds checks, and a saved run may come from anyone.
            matrix.check_format()
            return matrix
        case "text":
            return np.array(json.loads(arrays[name].tobytes()), dtype=object)
    return arrays[name]

"""Collections of graphs, and the TU layout that holds them: NAME_A.txt, NAME_graph_indicator.txt and so on."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd

from nrl_core.base.card import Card
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.base.graph import Graph
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.datasets.files import Folder, reading_as
from nrl_core.datasets.formats.matrices import as_classes, as_features
from nrl_core.datasets.limits import check_limit, check_shape
from nrl_core.datasets.nodes import one_hot
from nrl_core.datasets.options import ReadOptions
from nrl_core.datasets.table import as_text, numbered_ids
from nrl_core.errors import InputError

EDGES = "_A.txt"
FEATURE_SOURCES = ("labels", "attributes")


def tu_prefixes(folder: Folder) -> list[str]:
    return [name.removesuffix(".gz").removesuffix(EDGES) for name in folder if name.removesuffix(".gz").endswith(EDGES)]


def read_tu(folder: Folder, options: ReadOptions) -> Dataset:
    prefix, *others = tu_prefixes(folder)
    name = prefix.rpartition("/")[2]
    if others:
        raise InputError(f"There is more than one collection here ({name}, {others[0]}); give one at a time.")

    def part(suffix: str, rows: int | None = None) -> np.ndarray | None:
        opener = folder.get(f"{prefix}_{suffix}.txt") or folder.get(f"{prefix}_{suffix}.txt.gz")
        if opener is None:
            return None
        file = opener()
        values = _numbers(file.name, file.text)
        if rows not in (None, len(values)):
            raise InputError(f"{file.name} has {len(values):,} rows, but {rows:,} are needed.")
        return values

    indicator, pairs = part("graph_indicator"), part("A")
    if indicator is None or pairs is None:
        raise InputError(f"{name}{EDGES} needs {name}_graph_indicator.txt beside it.")
    check_limit(name, "nodes", len(indicator))
    index, ids = pd.factorize(indicator[:, 0], sort=True)
    _check_pairs(name + EDGES, pairs, index)
    # Each graph's nodes must be consecutive, which the layout does not promise.
    order = np.argsort(index, kind="stable")
    directed = bool(options.directed)
    graph = Graph(simple_adjacency(np.argsort(order)[pairs.astype(np.int64) - 1], len(index), directed), directed)
    classes, kinds = part("graph_labels", len(ids)), part("node_labels", len(index))
    wanted = options.features if options.features is not None else ("attributes" if kinds is None else "labels",)
    if not set(wanted) <= set(FEATURE_SOURCES):
        raise InputError("The features of a collection can be labels, attributes or both.")
    attributes = part("node_attributes", len(index)) if "attributes" in wanted else None
    dataset = collection(
        name,
        replace(graph, graph_index=index[order]),
        None if classes is None else as_classes(name, _codes(classes), len(ids)),
        None if kinds is None or "labels" not in wanted else kinds[order, 0],
        None if attributes is None else attributes[order],
    )
    return replace(dataset, ids=as_text(ids).to_numpy(object))


def _codes(classes: np.ndarray) -> np.ndarray:
    """Every graph here has a class, so -1 beside 0 is one too."""
    return classes if classes.min() >= 0 or (classes != 0).all() else as_text(classes[:, 0]).to_numpy(object)


def collection(
    name: str, graph: Graph, labels: Labels | None, kinds: np.ndarray | None, attributes: np.ndarray | None
) -> Dataset:
    """Give a block-diagonal graph its features: the one-hot kinds of its nodes, then their attributes."""
    parts, codes = [], None
    kind_names: tuple[str, ...] = ()
    if kinds is not None:
        codes, distinct = pd.factorize(kinds, sort=True)
        kind_names = tuple(kind if isinstance(kind, str) else f"Kind {kind:.15g}" for kind in distinct)
        parts.append(one_hot(name, codes, len(distinct)))
    if attributes is not None:
        parts.append(as_features(name, attributes, graph.nodes))
    graph = replace(graph, features=np.hstack(parts) if parts else None, node_kinds=codes)
    return Dataset(graph, numbered_ids(graph.rows), Card(name), labels, kind_names=kind_names)


def _numbers(name: str, text: str) -> np.ndarray:
    check_shape(name, text.count("\n"), text.count(",", 0, text.find("\n")) + 1)
    with reading_as(name, "rows of numbers"):
        cells = pd.read_csv(io.BytesIO(text.encode()), header=None, skipinitialspace=True, low_memory=False)
    values = cells.apply(pd.to_numeric, errors="coerce").to_numpy()
    wrong = ~np.isfinite(values).all(axis=1)
    if wrong.any():
        raise InputError(f"{name}, row {wrong.argmax() + 1}: it holds something other than numbers and commas.")
    return values


def _check_pairs(name: str, pairs: np.ndarray, index: np.ndarray) -> None:
    if pairs.shape[1] != 2:
        raise InputError(f"{name} needs two node numbers in each row, with a comma between them.")
    outside = ((pairs < 1) | (pairs > len(index)) | (pairs != pairs.round())).any(axis=1)
    if outside.any():
        raise InputError(f"{name}, row {outside.argmax() + 1}: nodes are numbered from 1 to {len(index):,}.")
    owners = index[pairs.astype(np.int64) - 1]
    if (across := owners[:, 0] != owners[:, 1]).any():
        raise InputError(f"{name}, row {across.argmax() + 1}: the edge joins two different graphs.")

"""Cora, CiteSeer and PubMed in the layout of Yang et al. (2016), with their split."""

import io
import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from nrl_core.base.card import Card
from nrl_core.base.dataset import UNLABELLED, Dataset, Labels, Split
from nrl_core.base.graph import Graph, as_csr
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.datasets.files import open_file, reading_as
from nrl_core.datasets.table import numbered_ids

VALIDATION_NODES = 500


class _StoredMatrix:
    """Receives the fields of a pickled CSR matrix, so that they are checked before SciPy relies on them."""

    def checked(self) -> sparse.csr_array:
        fields = vars(self)
        matrix = sparse.csr_array((fields["data"], fields["indices"], fields["indptr"]), shape=fields["_shape"])
        matrix.check_format()
        return matrix


def _number_type(*description: Any) -> np.dtype:
    dtype = np.dtype(*description)
    if dtype.kind not in "biuf":
        raise pickle.UnpicklingError("it holds an array of something other than numbers")
    return dtype


_ALLOWED = {
    ("numpy", "_reconstruct"): lambda *_: np.empty(0),
    ("numpy", "ndarray"): None,
    ("numpy", "dtype"): _number_type,
    ("scipy", "csr_matrix"): _StoredMatrix,
    ("collections", "defaultdict"): defaultdict,
    ("__builtin__", "list"): list,
}


class _ArraysOnly(pickle.Unpickler):
    """Builds arrays, lists and dictionaries, and imports nothing that the file names."""

    def find_class(self, module: str, name: str) -> Any:
        key = (module.partition(".")[0], name)
        if key not in _ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not plain data")
        return _ALLOWED[key]


def unpickled(path: Path) -> Any:
    with reading_as(path.name, "Planetoid data"):
        value = _ArraysOnly(io.BytesIO(open_file(path).content), encoding="latin1").load()
        return value.checked() if isinstance(value, _StoredMatrix) else value


def planetoid(card: Card, paths: list[Path]) -> Dataset:
    """The test rows are stored apart, in the order of `test.index`. CiteSeer has 15 nodes with no row at all."""
    features, classes, test_features, test_classes, training_classes, neighbours = map(unpickled, paths[:-1])
    test, count = np.array(open_file(paths[-1]).content.split(), dtype=np.int64), len(neighbours)
    rows = np.concatenate([np.arange(len(classes)), test])
    stored = sparse.vstack([features, test_features]).tocoo()
    placed = sparse.coo_array((stored.data, (rows[stored.row], stored.col)), shape=(count, stored.shape[1]))
    values = np.full(count, UNLABELLED)
    values[rows] = np.vstack([classes, test_classes]).argmax(axis=1)
    pairs = np.array([(node, other) for node, others in neighbours.items() for other in others if other != node])
    trained = len(training_classes)
    return Dataset(
        Graph(simple_adjacency(pairs, count), features=as_csr(placed)),
        numbered_ids(count),
        card,
        Labels(tuple(f"Class {code}" for code in range(classes.shape[1])), values),
        Split(np.arange(trained), np.arange(trained, trained + VALIDATION_NODES), np.sort(test)),
    )

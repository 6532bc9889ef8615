"""A data set as a PyTorch Geometric `Data`, with the split that a run would use."""

import numpy as np
import torch
from torch_geometric.data import Data

from nrl_core.backends.features import node_features
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.runs.request import label_splits

MASKS = {"train": "train_mask", "validation": "val_mask", "test": "test_mask"}


def to_pyg(data: Dataset, options: RunOptions) -> Data:
    graph, edges = data.graph, data.graph.adjacency.tocoo()
    features = node_features(graph, options.seed) if graph.features is None else graph.features
    arrays = {
        "x": features if isinstance(features, np.ndarray) else features.toarray(),
        "edge_index": np.stack([edges.row, edges.col]).astype(np.int64),
    }
    if graph.weighted:
        arrays["edge_weight"] = edges.data
    if graph.graph_index is not None:
        arrays["batch"] = graph.graph_index.astype(np.int64)
    if data.labels:
        arrays["y"] = data.labels.values.astype(np.float32 if data.labels.several else np.int64)
    for split in label_splits(data, options)[:1]:
        arrays |= {mask: np.isin(np.arange(graph.rows), getattr(split, part)) for part, mask in MASKS.items()}
    return Data(**{name: torch.tensor(array) for name, array in arrays.items()})

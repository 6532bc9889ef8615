"""The survey's data: catalog sets, two awkward generated graphs, and a file in each format that the reader takes."""

import gzip
import json
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import io

import nrl_core as nrl
from benchmarks.inputs import GENERATED
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.result import Result
from nrl_core.runs.run import Run

GRAPHS = ("cora", "github", "dblp", "routers", "dense", "star")
COLLECTIONS = ("mutag", "dd")


@lru_cache(maxsize=1)
def dataset(name: str) -> Dataset:
    """A graph without labels gets arbitrary ones, so that the supervised methods are timed on it too."""
    data = nrl.load(pd.DataFrame(GENERATED[name](), columns=["source", "target"]) if name in GENERATED else name)
    classes = np.arange(data.graph.rows, dtype=np.int32) % 4
    return data if data.labels else replace(data, labels=Labels(tuple("abcd"), classes))


@lru_cache(maxsize=1)
def finished_run(name: str) -> Run:
    """Vectors of the usual width, from a method that is quick on any graph."""
    data = dataset(name)
    if data.level == "graph":
        return nrl.run(data, "wl_kernel", tasks=["cluster"])
    return nrl.run(data, "svd", dimensions=128, iterations=2, tasks=["cluster"])


@lru_cache(maxsize=2)
def network_run(name: str) -> Result:
    """A briefly trained network with every usual score, so that there are weights and a link ranker to ask."""
    data = dataset(name)
    return nrl.run(data, "gcn" if data.level == "node" else "gin", epochs=10)


def _edges(data: Dataset) -> pd.DataFrame:
    return pd.DataFrame(data.graph.pairs, columns=["source", "target"])


def _network(data: Dataset) -> nx.Graph:
    return nx.Graph(data.graph.pairs.tolist())


def _tu_folder(data: Dataset, path: Path) -> None:
    """The graph as a collection of two: itself and a lone node."""
    path.mkdir()
    pd.DataFrame(np.argwhere(data.graph.simple) + 1).to_csv(path / "set_A.txt", index=False, header=False)
    (path / "set_graph_indicator.txt").write_text("1\n" * data.graph.nodes + "2\n")


def _vectors(data: Dataset, path: Path) -> None:
    table = np.random.default_rng(0).standard_normal((data.graph.nodes, 16))
    pd.DataFrame(table).add_prefix("dim_").to_csv(path, index_label="id", float_format="%.5f")


def _ratings(data: Dataset, path: Path) -> None:
    """Two kinds of node that share their ids, with weights and dates."""
    table, rows = _edges(data).set_axis(["userId", "movieId"], axis=1), np.arange(data.graph.edges)
    table.assign(rating=1 + rows % 5, date=pd.to_datetime(rows, unit="h", origin="2000")).to_csv(path, index=False)


WRITERS: dict[str, Callable[[Dataset, Path], object]] = {
    "csv": lambda data, path: _edges(data).to_csv(path, index=False),
    "csv.gz": lambda data, path: path.write_bytes(gzip.compress(_edges(data).to_csv(index=False).encode(), 1)),
    "txt": lambda data, path: _edges(data).to_csv(path, sep=" ", index=False, header=False),
    "xlsx": lambda data, path: _edges(data).to_excel(path, index=False),
    "parquet": lambda data, path: _edges(data).to_parquet(path),
    "graphml": lambda data, path: nx.write_graphml(_network(data), path),
    "gexf": lambda data, path: nx.write_gexf(_network(data), path),
    "gml": lambda data, path: nx.write_gml(_network(data), path),
    "json": lambda data, path: path.write_text(json.dumps(nx.node_link_data(_network(data)))),
    "net": lambda data, path: nx.write_pajek(_network(data), path),
    "sif": lambda data, path: path.write_text("".join(f"{u} links {v}\n" for u, v in data.graph.pairs.tolist())),
    "adjlist": lambda data, path: nx.write_adjlist(_network(data), path),
    "mtx": lambda data, path: io.mmwrite(path, data.graph.simple),
    "mat": lambda data, path: io.savemat(path, {"network": data.graph.simple.astype(float)}),
    "npz": lambda data, path: np.savez(path, edge_index=data.graph.pairs.T),
    "two-mode.csv": _ratings,
    "npy": lambda data, path: np.save(path, data.graph.simple[:5000, :5000].toarray()),
    "tu": _tu_folder,
    "vectors.csv": _vectors,
}
"""By the end of the file's name. The dense matrix holds only the first 5,000 nodes."""
